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
/** The probe's own frames have no URL, since it is injected. */
const STACK_LINE = /^\s*at (?:async )?(?:(.*?) \()?((?:https?|file|blob):.*):(\d+):(\d+)\)?$/;
const LIBRARY =
  /\/node_modules\/|\/(three|postprocessing|maplibre-gl|mapbox-gl|@?deck\.gl|@?luma\.gl|babylon|pixi)([/@.]|-(shared|dev)\b)/;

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

const placeOf = ({ url, line, column }: CallSite) => `${url}:${String(line)}:${String(column)}`;

/** The stacks that begin passes. A helper that begins them all says less of one pass than its caller does. */
export class PassStacks {
  private readonly stacks = new Map<string, string[]>();

  /** Returns the current stack's calls in the user's own code. */
  add(): CallSite[] {
    const stack = callStack().filter((site) => !site.inLibrary);
    const places = stack.map(placeOf);
    this.stacks.set(places.join(), places);
    return stack;
  }

  /** The innermost call that no other stack has, or else the innermost. */
  ownSite(stack: CallSite[]): CallSite | undefined {
    const stacks = [...this.stacks.values()];
    return stack.find((site) => stacks.filter((places) => places.includes(placeOf(site))).length === 1) ?? stack[0];
  }

  clear(): void {
    this.stacks.clear();
  }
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

/** The command adds the lines, since it has the page's scripts, also those of other origins. */
export function sourceAt(site: CallSite | undefined): SourceLines | undefined {
  return site && { file: site.url, line: site.line, column: site.column, first_line: 0, lines: [] };
}
