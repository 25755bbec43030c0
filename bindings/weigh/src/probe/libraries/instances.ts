// Finds a library's objects in a page that exposes none. Minifiers rename classes and variables but not properties,
// so an object is known by a property that its constructor assigns.

/** Calls `found` with each object that is first assigned `property`, while it is being constructed. */
export function watchConstruction(property: string, found: (instance: object) => void): void {
  Object.defineProperty(Object.prototype, property, {
    configurable: true,
    get: () => undefined,
    set(this: object, value: unknown) {
      const attributes = { value, writable: true, enumerable: true, configurable: true };
      if (Reflect.defineProperty(this, property, attributes)) found(this);
    },
  });
}
