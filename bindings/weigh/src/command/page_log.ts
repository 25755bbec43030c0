// What a page loads, and what goes wrong in it.

import type { Page, Request, Response } from "playwright-core";

import { linesAround } from "../probe/source.js";
import type { SourceLines } from "../protocol.js";
import type { Site } from "./site.js";

const MOST_PROBLEMS = 8;
const PROBLEM_LENGTH = 400;
/** Chromium reports WebGL's and WebGPU's errors as warnings. */
const GRAPHICS_ERROR = /GL_INVALID|WebGL: [A-Z_]+|CONTEXT_LOST|While (calling|validating|encoding)|WGSL/;

export class PageLog {
  /** Each is told once, in the order of their first times. */
  readonly problems = new Set<string>();
  /** A script threw or did not load, so the page may never start. */
  isBroken = false;
  readonly #site: Site;
  readonly #pending = new Set<Request>();
  readonly #scripts = new Map<string, Response>();

  constructor(page: Page, site: Site) {
    this.#site = site;
    page.on("pageerror", (error) => {
      const place = /(https?:\/\/\S+:\d+):\d+/.exec(error.stack ?? "")?.[1];
      this.isBroken = true;
      this.add(`${place ? `${place}: ` : ""}uncaught ${error.name || "exception"}: ${error.message}`);
    });
    page.on("console", (entry) => {
      const text = entry.text();
      const isError = entry.type() === "error" || (entry.type() === "warning" && GRAPHICS_ERROR.test(text));
      if (isError && !text.startsWith("Failed to load resource")) this.add(text);
    });
    page.on("request", (request) => {
      if (!["eventsource", "media"].includes(request.resourceType())) this.#pending.add(request);
    });
    page.on("requestfinished", (request) => this.#pending.delete(request));
    page.on("requestfailed", (request) => {
      this.#pending.delete(request);
      const reason = request.failure()?.errorText ?? "";
      if (reason !== "net::ERR_ABORTED") this.#addFailedLoad(request, reason);
    });
    page.on("response", (response) => {
      const request = response.request();
      if (["script", "document"].includes(request.resourceType())) this.#scripts.set(response.url(), response);
      if (response.status() >= 400) this.#addFailedLoad(request, this.#describeStatus(response));
    });
  }

  get isLoading(): boolean {
    return this.#pending.size > 0;
  }

  add(problem: string): void {
    if (this.problems.size >= MOST_PROBLEMS) return;
    this.problems.add(this.#site.withFileNames(problem).replace(/\s+/g, " ").trim().slice(0, PROBLEM_LENGTH));
  }

  /** The probe gives only the place of a call. The browser's driver has the scripts, of any origin. */
  async addLines(source: SourceLines): Promise<void> {
    if (source.lines.length > 0 || source.line === 0) return;
    const text = await this.#scripts.get(source.file)?.text().catch(() => undefined);
    if (text !== undefined) Object.assign(source, linesAround(source.file, text, source.line, source.column));
  }

  #describeStatus(response: Response): string {
    const { root, url } = this.#site;
    const isOwn = root !== undefined && new URL(response.url()).origin === new URL(url).origin;
    return isOwn ? `it is hidden, or not under ${root} (see --root)` : `status ${String(response.status())}`;
  }

  #addFailedLoad(request: Request, reason: string): void {
    if (request.url().endsWith("/favicon.ico")) return;
    this.isBroken ||= request.resourceType() === "script";
    this.add(`${request.url()} did not load: ${reason}`);
  }
}
