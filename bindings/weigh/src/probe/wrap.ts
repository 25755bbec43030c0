// Replacing the browser's methods so that the page cannot tell by their names, lengths or attributes.

type Method = (...parameters: never[]) => unknown;

/** Puts `wrapper(original)` in place of a method. A method that this browser lacks is left lacking. */
export function wrap<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  wrapper: (original: Owner[Name]) => (this: Owner, ...parameters: never[]) => unknown,
): void {
  const original = owner[name];
  if (typeof original !== "function") return;
  const wrapped = wrapper(original);
  Object.defineProperties(wrapped, {
    name: { value: (original as Method).name },
    length: { value: (original as Method).length },
  });
  owner[name] = wrapped as Owner[Name];
}
