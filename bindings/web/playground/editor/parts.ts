/** A textarea lays out all that it holds after each key, so it is given no more characters than this. */
export const PART_LENGTH = 100_000;

/** Lines and columns count from 1. A column of 0 is unknown. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

export interface Part extends Place {
  readonly text: string;
}

/** The offset at which each line begins. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** Cuts after a line if it can, and else after a tag. */
export function cut(text: string): string[] {
  const pieces = [];
  let start = 0;
  while (text.length - start > PART_LENGTH) {
    const most = text.slice(start, start + PART_LENGTH);
    const ends = ["\n", ">"].map((last) => most.lastIndexOf(last) + 1);
    const splitsPair = /[\ud800-\udbff]/.test(most.slice(-1));
    const length = ends.find((end) => end > PART_LENGTH / 2) ?? PART_LENGTH - Number(splitsPair);
    pieces.push(most.slice(0, length));
    start += length;
  }
  return [...pieces, text.slice(start)];
}

/** Gives each piece of a text the place at which it begins. */
export function placed(pieces: readonly string[]): Part[] {
  let [line, column] = [1, 1];
  return pieces.map((text) => {
    const part = { text, line, column };
    const starts = lineStarts(text);
    line += starts.length - 1;
    column = (starts.length > 1 ? 1 : column) + text.length - (starts.at(-1) ?? 0);
    return part;
  });
}

export function indexOfPart(parts: readonly Part[], { line, column }: Place): number {
  const begunBy = (part: Part) => part.line < line || (part.line === line && part.column <= Math.max(column, 1));
  return Math.max(0, parts.findLastIndex(begunBy));
}
