// Answers the worker's requests, with a copy of the page for each device pixel ratio.

import type { Survey } from "../protocol.js";
import { isSoftware } from "../software.js";
import type { Arguments } from "./arguments.js";
import type { Browsers } from "./browsers.js";
import type { PageConfig } from "./config_module.js";
import { reasonOf } from "./console.js";
import type { Request } from "./job.js";
import type { Site } from "./site.js";
import { Tab } from "./tab.js";

interface Copy {
  readonly tab: Tab;
  /** The reply to a survey at the present point, once there has been one. */
  survey?: string;
}

/** Many pages read devicePixelRatio only as they load. A survey or a trial leaves its copy paused. */
export class Driver {
  readonly #options: Arguments;
  readonly #site: Site;
  readonly #config: PageConfig;
  readonly #browsers: Browsers;
  readonly #copies = new Map<number, Copy>();
  #ratio = 1;
  #point = "";
  #hasDrawn = false;

  constructor(options: Arguments, site: Site, config: PageConfig, browsers: Browsers) {
    this.#options = options;
    this.#site = site;
    this.#config = config;
    this.#browsers = browsers;
  }

  /** The page's own errors, in any copy. */
  problems(): string[] {
    return [...new Set([...this.#copies.values()].flatMap(({ tab }) => [...tab.log.problems]))];
  }

  async answer(request: Request): Promise<string> {
    try {
      return await this.#answer(request);
    } catch (cause) {
      const lines = [
        `${this.#site.name}: ${this.#site.withFileNames(reasonOf(cause))}`,
        ...this.problems().map((problem) => `  page: ${problem}`),
        ...(await this.#adviceOnGraphics()),
      ];
      throw new Error(lines.join("\n"), { cause });
    }
  }

  async #answer(request: Request): Promise<string> {
    if ("point" in request) {
      this.#point = request.point;
      this.#ratio = 1;
      for (const copy of this.#copies.values()) delete copy.survey;
    }
    if ("set_pixel_ratio" in request) this.#ratio = request.set_pixel_ratio;
    const copy = this.#copies.get(this.#ratio) ?? (await this.#open());
    copy.survey ??= await this.#survey(copy.tab);
    if ("run" in request) return copy.tab.run(JSON.stringify(request.run));
    if ("picture" in request) return (await copy.tab.picture()) ?? "";
    return copy.survey;
  }

  async #open(): Promise<Copy> {
    const tab = new Tab(await this.#browsers.newPage(this.#ratio), this.#site, this.#options.timeoutMs);
    const copy = { tab };
    this.#copies.set(this.#ratio, copy);
    await tab.open(this.#config);
    return copy;
  }

  async #survey(tab: Tab): Promise<string> {
    await tab.goTo(this.#point);
    if (!this.#hasDrawn) await tab.trySwitches();
    const survey: Survey = { ...(await tab.survey()), has_pixel_ratio: true };
    this.#hasDrawn = true;
    if (!this.#options.software && isSoftware(survey.adapter)) {
      survey.notes.push("the browser found no GPU that it could use, so these times are a software driver's");
    }
    const [problem] = tab.log.problems;
    if (problem) survey.notes.push(`the page may not have drawn all that it should: ${problem}`);
    // Half of a surrogate pair is not valid in JSON.
    return JSON.stringify(survey, (_key, value: unknown) =>
      typeof value === "string" ? this.#site.withFileNames(value).replace(/\p{Surrogate}/gu, "\ufffd") : value,
    );
  }

  async #adviceOnGraphics(): Promise<string[]> {
    const tab = this.#copies.get(1)?.tab;
    if (!tab || this.#hasDrawn) return [];
    if (this.#site.isRemote && /^http:/i.test(this.#site.url)) return ["  WebGPU needs a page on https or localhost."];
    const missing = this.#options.software ? [] : await tab.missingGraphics();
    if (missing.length === 0) return [];
    const unsafe = this.#browsers.guarded ? ", or --unsafe-gpu if you trust the page" : "";
    return [`  The browser has no GPU for ${missing.join(" or ")}. If the page needs that, try --software${unsafe}.`];
  }
}
