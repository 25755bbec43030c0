// Standard output holds only the report. Messages and progress go to standard error.

import { getSystemErrorMap } from "node:util";

/** Wrong usage, or a baseline that cannot be compared. */
export class UsageError extends Error {}

const BAR_WIDTH = 24;
const TERMINAL_PAUSE_MS = 100;
const LOG_PAUSE_MS = 3000;

let barIsShowing = false;

export function eraseBar(): void {
  if (barIsShowing) process.stderr.write("\r\x1b[K");
  barIsShowing = false;
}

/** A page's text must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/(?!\n)\p{Control}/gu, " ");
}

export function message(line: string): void {
  eraseBar();
  process.stderr.write(`${printable(line)}\n`);
}

/** A reader that has left, as `head` does, is no failure. */
export function print(text: string): Promise<void> {
  eraseBar();
  return new Promise((resolve, reject) => {
    process.stdout.once("error", () => undefined);
    process.stdout.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (error && error.code !== "EPIPE") reject(new Error(`cannot write the report: ${reasonOf(error)}`));
      else resolve();
    });
  });
}

/** For an error of the system's it is the cause alone, as from strerror(). */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? error.message;
}

/** A bar on a terminal. Elsewhere, as in a CI log, a line every few seconds. */
export class Ticker {
  #nextMs = 0;

  show(activity: string, shareDone: number): void {
    if (performance.now() < this.#nextMs) return;
    const { isTTY, columns } = process.stderr;
    this.#nextMs = performance.now() + (isTTY ? TERMINAL_PAUSE_MS : LOG_PAUSE_MS);
    const text = `${(100 * shareDone).toFixed(0)}% ${printable(activity).replaceAll("\n", " ")}`;
    if (!isTTY) {
      message(`profiling: ${text}`);
      return;
    }
    eraseBar();
    // A line that wrapped could not be erased.
    const line = `[${"#".repeat(BAR_WIDTH * shareDone).padEnd(BAR_WIDTH, ".")}] ${text}`;
    process.stderr.write(line.slice(0, (columns || 80) - 1));
    barIsShowing = true;
  }
}
