// The page to weigh: a URL as it is, or a file behind a server.

import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

import { reasonOf, UsageError } from "./console.js";
import { FileServer } from "./file_server.js";
import { mediaTypeOf } from "./media_types.js";
import { ancestorsOf, projectRoot } from "./project_folders.js";

export interface Site {
  /** What reports and messages call it. It is the same in every run. */
  readonly name: string;
  readonly url: string;
  /** It is on another machine. */
  readonly isRemote: boolean;
  /** The folder that is served, for a file. */
  readonly root?: string;
  /** The page's file, and those that it has loaded so far. */
  files(): string[];
  withFileNames(text: string): string;
}

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;

function siteAt(text: string): Site {
  if (!URL.canParse(text)) throw new UsageError(`${text} is not a valid URL`);
  const shown = new URL(text);
  shown.username = shown.password = "";
  return {
    name: shown.href === new URL(text).href ? text : shown.href,
    url: text,
    isRemote: !LOOPBACK.test(shown.hostname),
    files: () => [],
    withFileNames: (each) => each,
  };
}

/** A file's own name may hold a ? or a #. */
function splitQuery(text: string): [path: string, query: string] {
  if (existsSync(text)) return [text, ""];
  const marks = [...text.matchAll(/[?#]/g)].map(({ index }) => index);
  const end = marks.find((index) => existsSync(text.slice(0, index))) ?? marks[0] ?? text.length;
  const path = text.slice(0, end);
  return [path.startsWith("file:") ? fileURLToPath(path) : path, text.slice(end)];
}

function findPage(path: string): string {
  let file = path;
  try {
    if (statSync(path).isDirectory()) file = join(path, "index.html");
    accessSync(file, constants.R_OK);
  } catch (cause) {
    const advice = /^[\w.-]+:|^www\./.test(path) ? " (a URL begins with http:// or https://)" : "";
    throw new Error(`${file}: cannot read the file: ${reasonOf(cause)}${advice}`, { cause });
  }
  if (!mediaTypeOf(file)?.includes("html")) throw new Error(`${file}: it is not a page (name an .html file)`);
  return join(realpathSync(dirname(file)), basename(file));
}

function rootOf(page: string, chosen: string | undefined): string {
  if (chosen === undefined) return projectRoot(dirname(page));
  const root = existsSync(chosen) ? realpathSync(chosen) : "";
  if (!ancestorsOf(dirname(page)).includes(root)) throw new UsageError(`--root ${chosen}: the page is not in it`);
  return root;
}

export async function openSite(text: string, chosenRoot: string | undefined): Promise<Site> {
  if (/^https?:\/\//i.test(text)) {
    if (chosenRoot !== undefined) throw new UsageError("--root is for a file, and this is a URL");
    return siteAt(text);
  }
  const [path, query] = splitQuery(text);
  const page = findPage(path);
  const root = rootOf(page, chosenRoot);
  if (`${sep}${relative(root, page)}`.includes(`${sep}.`)) {
    throw new Error(`${path}: hidden files and folders are not served (rename it)`);
  }
  const server = new FileServer(root, page);
  return {
    name: text,
    url: (await server.start()) + query,
    isRemote: false,
    root,
    files: () => [page, ...server.files.values()],
    withFileNames: (each) => server.withFileNames(each),
  };
}
