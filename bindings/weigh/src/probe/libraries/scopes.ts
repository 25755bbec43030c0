// The names that libraries have for what is being drawn. While a survey's frame is drawn, and only then, some of their
// methods are wrapped to say what the draws inside them are for.

import type { CallSite } from "../source.js";

export interface Scope {
  /** It names a pass, or the draws of an element. */
  kind: "pass" | "draw";
  name: string;
  /** It names only the draws made directly in it, and needs no shader's name to do so. */
  complete?: boolean;
  /** Where the user's code made the thing. */
  site?: CallSite | undefined;
}

/** Makes calls of an object's method a scope, for all objects that share the method. */
export type NameCalls = <Owner extends object>(
  object: Owner | undefined,
  method: keyof Owner,
  scopeOf: (self: Owner, ...parameters: never[]) => Scope | undefined,
) => void;

const libraries: ((nameCalls: NameCalls) => void)[] = [];
const open: Scope[] = [];

/** A library's names for its programs. */
export const programNames = new WeakMap<object, string>();

export function addNames(library: (nameCalls: NameCalls) => void): void {
  libraries.push(library);
}

/** Outermost first. A method that calls the one that it overrides counts once. */
export function openScopes(kind: Scope["kind"]): Scope[] {
  return open.filter((scope, i) => scope.kind === kind && scope.name !== open[i - 1]?.name);
}

export async function withNames<Result>(draw: () => Promise<Result>): Promise<Result> {
  const wrappers = new Set<unknown>();
  const undo: (() => void)[] = [];
  const nameCalls: NameCalls = (object, method, scopeOf) => {
    let owner: object | null = object ?? null;
    while (owner && !Object.hasOwn(owner, method)) owner = Reflect.getPrototypeOf(owner);
    const original: unknown = owner && Reflect.get(owner, method);
    if (!owner || typeof original !== "function" || wrappers.has(original)) return;
    function wrapper(this: NonNullable<typeof object>, ...parameters: never[]): unknown {
      const depth = open.length;
      const scope = scopeOf(this, ...parameters);
      if (scope) open.push(scope);
      try {
        return Reflect.apply(original as () => unknown, this, parameters);
      } finally {
        open.length = depth;
      }
    }
    wrappers.add(wrapper);
    Reflect.set(owner, method, wrapper);
    undo.push(() => Reflect.get(owner, method) === wrapper && Reflect.set(owner, method, original));
  };
  for (const library of libraries) library(nameCalls);
  try {
    return await draw();
  } finally {
    for (const restore of undo) restore();
  }
}
