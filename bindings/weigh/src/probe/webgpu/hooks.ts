// Ways to wrap WebGPU's methods, beside pages that wrap them too.

import { wrap } from "../wrap.js";

type Method<Owner, Name extends keyof Owner> = Extract<Owner[Name], (...parameters: never[]) => unknown>;
type Arguments<Owner, Name extends keyof Owner> = Parameters<Method<Owner, Name>>;
type Returned<Owner, Name extends keyof Owner> = ReturnType<Method<Owner, Name>>;

/** Stands in for a method. `proceed` calls what it replaced, on the same object. */
type Interceptor<Owner, Name extends keyof Owner> = (
  self: Owner,
  proceed: (...parameters: Arguments<Owner, Name>) => Returned<Owner, Name>,
  ...parameters: Arguments<Owner, Name>
) => unknown;

export function intercept<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  interceptor: Interceptor<Owner, Name>,
): void {
  wrap(
    owner,
    name,
    (original) =>
      function (...parameters: unknown[]) {
        const proceed = (...given: unknown[]) =>
          Reflect.apply(original as () => unknown, this, given) as Returned<Owner, Name>;
        return interceptor(this, proceed, ...(parameters as Arguments<Owner, Name>));
      },
  );
}

/** Tells `observer` of each call that has succeeded, so that bad arguments get the browser's own errors. */
export function observe<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  observer: (self: Owner, result: Returned<Owner, Name>, ...parameters: Arguments<Owner, Name>) => unknown,
): void {
  intercept(owner, name, (self, proceed, ...parameters) => {
    const result = proceed(...parameters);
    observer(self, result, ...parameters);
    return result;
  });
}

/**
 * Intercepts a method outside the page's own wrappers of it, so that those see what the probe asks for. The page
 * wraps later, so the function that this returns has to be called again from time to time.
 */
export function interceptOutermost<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  interceptor: Interceptor<Owner, Name>,
): () => void {
  let outermost: unknown;
  let inside = false;
  const renew = () => {
    if (owner[name] === outermost || !Object.getOwnPropertyDescriptor(owner, name)?.writable) return;
    intercept(owner, name, (self, proceed, ...parameters) => {
      if (inside) return proceed(...parameters);
      inside = true;
      try {
        return interceptor(self, proceed, ...parameters);
      } finally {
        inside = false;
      }
    });
    outermost = owner[name];
  };
  renew();
  return renew;
}

/** A copy of a descriptor, which the page may change and use again. Its `members` may be inherited, or getters. */
export function copyOf<Descriptor extends object>(
  descriptor: Descriptor,
  members: readonly (keyof Descriptor)[],
): Descriptor {
  const copy = { ...descriptor };
  for (const member of members) if (descriptor[member] !== undefined) copy[member] = descriptor[member];
  return copy;
}
