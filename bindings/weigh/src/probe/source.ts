// Where in the page's scripts or shaders something stands.

import type { SourceLines } from "../protocol.js";

export interface CallSite {
  url: string;
  line: number;
  column: number;
  /** Empty for an anonymous function. */
  functionName: string;
  /** It is in a known library, or under node_modules. */
  inLibrary: boolean;
}

const LINES_AROUND = 4;
const LINE_LENGTH = 160;
const STACK_DEPTH = 48;
const FETCH_TIMEOUT_MS = 2000;
/** The probe's own frames have no URL, since it is injected. */
const STACK_LINE = /^\s*at (?:async )?(?:(.*?) \()?((?:https?|file|blob):.*):(\d+):(\d+)\)?$/;
const LIBRARY =
  /\/node_modules\/|\/(three|postprocessing|maplibre-gl|mapbox-gl|@?deck\.gl|@?luma\.gl|babylon|pixi)([/@.]|-(shared|dev)\b)/;

const pageFetch = globalThis.fetch.bind(globalThis);
const scripts = new Map<string, Promise<string | undefined>>();

/** The page's frames of the current stack, innermost first. It takes some tens of microseconds. */
export function callStack(): CallSite[] {
  const errors = Error as { stackTraceLimit?: number };
  const limit = errors.stackTraceLimit;
  errors.stackTraceLimit = STACK_DEPTH;
  const stack: unknown = new Error().stack;
  errors.stackTraceLimit = limit;
  return String(stack)
    .split("\n")
    .flatMap((text) => {
      const [, functionName = "", url, line, column] = STACK_LINE.exec(text) ?? [];
      if (url === undefined) return [];
      const inLibrary = LIBRARY.test(url) && url !== location.href;
      return [{ url, line: Number(line), column: Number(column), functionName, inLibrary }];
    });
}

/** The innermost call that the user's own code made. */
export function callSite(): CallSite | undefined {
  return callStack().find((site) => !site.inLibrary);
}

/** The lines of `text` around one, counted from 1. Of a minified line, the part around `column` is kept. */
export function linesAround(file: string, text: string, line: number, column = 1): SourceLines {
  const firstLine = Math.max(line - LINES_AROUND, 1);
  const lines = text
    .split(/\r?\n/)
    .slice(firstLine - 1, line + LINES_AROUND)
    .map((each, i) => {
      const start = firstLine + i === line && column > LINE_LENGTH ? column - LINE_LENGTH / 2 : 0;
      // Cutting may split a surrogate pair, which JSON parsers refuse.
      const part = each.slice(start, start + LINE_LENGTH).replace(/\p{Surrogate}/gu, "");
      return (start > 0 ? "…" : "") + part + (each.length > start + LINE_LENGTH ? "…" : "");
    });
  return { file, line, first_line: firstLine, lines };
}

/** Reads the script from the browser's cache. One that cannot be read gives its place without lines. */
export async function sourceAt(site: CallSite | undefined): Promise<SourceLines | undefined> {
  if (!site) return undefined;
  const { url, line, column } = site;
  if (!scripts.has(url)) {
    const fetched = pageFetch(url, { cache: "force-cache", signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
    scripts.set(url, fetched.then((response) => (response.ok ? response.text() : undefined)).catch(() => undefined));
  }
  const text = await scripts.get(url);
  return text === undefined ? { file: url, line, first_line: 0, lines: [] } : linesAround(url, text, line, column);
}
