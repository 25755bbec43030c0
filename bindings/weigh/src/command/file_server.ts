// Serves a project's files to the browser that is measured, and to nothing else.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { open, realpath, stat } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, join, relative, sep } from "node:path";
import { pipeline } from "node:stream/promises";

import { mediaTypeOf } from "./media_types.js";
import { ancestorsOf } from "./project_folders.js";

/** Names under "localhost" are secure contexts, which WebGPU needs (https://www.w3.org/TR/secure-contexts/). */
export const SERVER_DOMAIN = "druse-weigh.localhost";

const isHidden = (name: string) => name.startsWith(".");

/** Other processes and sites can reach the port, but they do not know the random name that it answers to. */
export class FileServer {
  /** Those that have been served, by their URLs' paths. */
  readonly files = new Map<string, string>();
  readonly #root: string;
  readonly #page: string;
  /** A path is looked for under the root, and then from the page's folder up, since a site may begin at any. */
  readonly #folders: string[];
  readonly #server = createServer((request, response) => {
    this.#respond(request, response).catch(() => response.destroy());
  });
  #host = "";

  /** `page` lies under `root`, which is a real path. */
  constructor(root: string, page: string) {
    this.#root = root;
    this.#page = page;
    const ancestors = ancestorsOf(dirname(page));
    this.#folders = [root, ...ancestors.slice(0, ancestors.indexOf(root))];
  }

  /** Returns the page's URL. The server lasts as long as the process. */
  async start(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1").unref(), "listening");
    const { port } = this.#server.address() as AddressInfo;
    this.#host = `${randomBytes(16).toString("hex")}.${SERVER_DOMAIN}:${String(port)}`;
    return `http://${this.#host}/${relative(this.#root, this.#page).split(sep).map(encodeURIComponent).join("/")}`;
  }

  /** Puts the names of files in place of this server's URLs, which differ in each run. */
  withFileNames(text: string): string {
    const urls = new RegExp(`http://${this.#host}(/[^\\s?#:]*?)?(?:[?#][^\\s:]*?)?(?=['")]*(?:[\\s:]|$))`, "g");
    return text.replace(urls, (_url, path: string | undefined = "/") => {
      const file = this.files.get(path);
      if (file === undefined) return path;
      return file.startsWith(process.cwd() + sep) ? relative(".", file) : file;
    });
  }

  async #find(path: string): Promise<string | undefined> {
    const names = decodeURIComponent(path.replace(/\/$/, "/index.html")).split(/[/\\]/);
    if (names.some(isHidden)) return undefined;
    for (const folder of this.#folders) {
      const file = join(folder, ...names);
      if (!(await stat(file).catch(() => undefined))?.isFile()) continue;
      // Links are followed, but not to what is hidden. Package managers keep their stores in hidden folders.
      const real = await realpath(file);
      const steps = relative(this.#root, real).split(sep).filter((name) => name !== "..");
      return (steps.includes("node_modules") ? [basename(real)] : steps).some(isHidden) ? undefined : file;
    }
    return undefined;
  }

  async #respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers.host !== this.#host) {
      response.writeHead(403).end();
      return;
    }
    const path = (request.url ?? "/").replace(/\?.*/, "");
    const file = await this.#find(path);
    if (file === undefined) {
      response.writeHead(404).end();
      return;
    }
    const handle = await open(file);
    this.files.set(path, file);
    const type = mediaTypeOf(file) ?? "application/octet-stream";
    response.writeHead(200, {
      "content-type": type.startsWith("text/") ? `${type}; charset=utf-8` : type,
      "content-length": (await handle.stat()).size,
      "cross-origin-resource-policy": "same-origin",
    });
    await pipeline(handle.createReadStream(), response);
  }
}
