// Loads the user's config module, and turns its functions into expressions for the page.

import { accessSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

import type { Config } from "../config.js";
import { reasonOf, UsageError } from "./console.js";

export interface PageConfig {
  /** An expression whose value, in the page, is the Config. */
  readonly expression: string;
  /** With no points there is one, the page as it loads, whose name is empty. */
  readonly points: readonly string[];
}

const KEYS: Record<keyof Config, "function" | "functions"> = {
  ready: "function",
  points: "functions",
  switches: "functions",
  setIdleSkipping: "function",
  setDynamicResolution: "function",
  frame: "function",
};

type UserFunction = (...parameters: unknown[]) => unknown;

/** Runs in the page. Only there can a variable of the module's be told from a global of the page's. */
function explained(place: string, run: UserFunction): UserFunction {
  const explain = (cause: unknown): never => {
    const advice =
      cause instanceof ReferenceError
        ? " (a config's functions run in the page: they see its globals, but not the variables of the config or of" +
          " the page's modules. If the page sets it late, wait for it in ready())"
        : "";
    throw new Error(`${place}: ${String(cause)}${advice}`, { cause });
  };
  return (...parameters) => {
    try {
      const result = run(...parameters);
      return result instanceof Promise ? result.catch(explain) : result;
    } catch (error) {
      return explain(error);
    }
  };
}

function compiles(expression: string): boolean {
  try {
    new Script(expression);
    return true;
  } catch {
    return false;
  }
}

function functionExpression(place: string, value: unknown): string {
  if (typeof value !== "function") throw new UsageError(`${place} must be a function`);
  // A method's text is an expression only inside an object.
  const expression = [`(${String(value)})`, `Object.values({${String(value)}})[0]`].find(compiles);
  if (!expression) {
    throw new UsageError(`${place} cannot be sent to the page as text (it may not be bound or use import.meta)`);
  }
  return `(${String(explained)})(${JSON.stringify(place)}, ${expression})`;
}

function objectExpression(place: string, value: unknown, member: (key: string, value: unknown) => string): string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new UsageError(`${place} must be an object`);
  }
  const members = Object.entries(value).map(([key, each]) => `[${JSON.stringify(key)}]: ${member(key, each)}`);
  return `({${members.join(",\n")}})`;
}

async function importDefault(file: string): Promise<unknown> {
  try {
    accessSync(file);
    return ((await import(pathToFileURL(file).href)) as { default?: unknown }).default;
  } catch (error) {
    throw new UsageError(`--config ${file}: ${reasonOf(error)}`);
  }
}

export async function loadConfig(file: string | undefined): Promise<PageConfig> {
  if (file === undefined) return { expression: "({})", points: [""] };
  const config = await importDefault(file);
  const expression = objectExpression(`${file}: the default export`, config, (key, value) => {
    const place = `${file}: ${key}`;
    if (!Object.hasOwn(KEYS, key)) {
      throw new UsageError(`${place} is not a setting (they are ${Object.keys(KEYS).join(", ")})`);
    }
    if (KEYS[key as keyof Config] === "function") return functionExpression(place, value);
    return objectExpression(place, value, (name, each) => functionExpression(`${place}.${name}`, each));
  });
  const points = Object.keys((config as Config).points ?? {});
  return { expression, points: points.length > 0 ? points : [""] };
}
