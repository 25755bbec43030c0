// Which folders a local page may load files from.

import { existsSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";

const PROJECT_MARKS = ["package.json", "node_modules", ".git"];

/** Nearest first, from the folder itself. */
export function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder))];
}

/**
 * The outermost of the nearest folders with each of a project's marks, or else `folder`. A home or temporary folder
 * holds much that is not the project's, so the search stops below those. It also stops at a hidden one.
 */
export function projectRoot(folder: string): string {
  const personal = [homedir(), tmpdir()].filter(existsSync).map((each) => realpathSync(each));
  const shared = new Set(personal.flatMap(ancestorsOf));
  const candidates: string[] = [];
  for (const each of ancestorsOf(folder)) {
    if (shared.has(each) || dirname(each) === each) break;
    candidates.push(each);
    if (basename(each).startsWith(".") || existsSync(join(each, ".git"))) break;
  }
  const marked = PROJECT_MARKS.map((mark) => candidates.findIndex((each) => existsSync(join(each, mark))));
  return candidates[Math.max(...marked)] ?? folder;
}
