// One copy of the page, with the probe inside it.

import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Frame, JSHandle, Page } from "playwright-core";

import type { Config } from "../config.js";
import type { PageProbe, Survey } from "../protocol.js";
import { hasWebGl2 } from "./browsers.js";
import type { PageConfig } from "./config_module.js";
import { reasonOf } from "./console.js";
import { PageLog } from "./page_log.js";
import type { Site } from "./site.js";

interface Attachment {
  readonly probe: PageProbe;
  readonly config: Config;
}

const PROBE_SCRIPT = fileURLToPath(new URL("../probe.js", import.meta.url));
const POLL_MS = 100;
/** How many times a page that loads nothing more is asked for its context. Time in its scripts does not count. */
const IDLE_POLLS = 80;
const BROKEN_POLLS = 20;
/** A long poll never ends. */
const LOADING_POLLS = 100;
const ADVICE_TIMEOUT_MS = 3000;

export class Tab {
  readonly log: PageLog;
  readonly #page: Page;
  readonly #site: Site;
  readonly #timeoutMs: number;
  #attachment: JSHandle<Attachment> | undefined;
  /** Why the page is of no more use. */
  #ended: string | undefined;
  #inTrial = false;

  constructor(page: Page, site: Site, timeoutMs: number) {
    this.log = new PageLog(page, site);
    this.#page = page;
    this.#site = site;
    this.#timeoutMs = timeoutMs;
    page.on("crash", () => (this.#ended ??= "the page crashed (if it ran out of memory, try a smaller --size)"));
    page.on("close", () => (this.#ended ??= "the page or its browser was closed"));
    page.on("dialog", (dialog) => {
      const opened = `opened a dialog that says "${dialog.message()}"`;
      if (this.#inTrial) this.#ended ??= `a frame ${opened}, so it cannot be timed`;
      else this.log.add(`it ${opened}, which was dismissed`);
      dialog.dismiss().catch(() => undefined);
    });
  }

  /** Loads the page, and waits until it, or an iframe in it, is ready to draw. */
  async open(config: PageConfig): Promise<void> {
    await this.#page.addInitScript({ path: PROBE_SCRIPT });
    await this.#watched("load", this.#load());
    const frame = await this.#watched("make a WebGL2 context or a WebGPU device", this.#findFrame());
    const attach = `({ probe: globalThis.__druseWeigh, config: ${config.expression} })`;
    this.#attachment = await this.#watched("answer", frame.evaluateHandle<Attachment>(attach));
    await this.#call("satisfy the config's ready()", POLL_MS, async ({ probe, config }, pollMs) => {
      while (config.ready && !(await config.ready())) await new Promise((resolve) => setTimeout(resolve, pollMs));
      probe.configure(config);
    });
  }

  async survey(): Promise<Survey> {
    await this.#finishLoading();
    const survey = await this.#call("draw steady frames", null, ({ probe }) => probe.survey());
    const sources = [...survey.passes, ...survey.elements].flatMap(({ source }) => source ?? []);
    await this.#watched("answer", Promise.all(sources.map((source) => this.log.addLines(source))));
    return survey;
  }

  /** They are measured last, so one that throws is better found now. */
  async trySwitches(): Promise<void> {
    await this.#call("set the config's switches", null, async ({ config }) => {
      for (const set of Object.values(config.switches ?? {})) {
        await set(false);
        await set(true);
      }
    });
  }

  /** The page runs meanwhile, since a point may wait for a flight or for tiles. */
  async goTo(point: string): Promise<void> {
    await this.#call(`reach the point "${point}"`, point, async ({ probe, config }, name) => {
      probe.resume();
      await config.points?.[name]?.();
    });
  }

  /** Takes and returns JSON, which crosses far faster than Playwright's own form of an object. */
  async run(trial: string): Promise<string> {
    this.#inTrial = true;
    try {
      return await this.#call("draw a loop of frames", trial, async ({ probe }, text) =>
        JSON.stringify(await probe.run(JSON.parse(text) as object)),
      );
    } finally {
      this.#inTrial = false;
    }
  }

  /** A PNG in a data URL. */
  picture(): Promise<string | undefined> {
    return this.#call("give a picture", null, ({ probe }) => probe.picture());
  }

  /** What the browser lacks, to explain a page that does not draw. It is empty if the page does not answer. */
  async missingGraphics(): Promise<string[]> {
    if (!this.#page.url().startsWith("http")) return [];
    const hasWebGpu = async () =>
      "gpu" in navigator && (await navigator.gpu.requestAdapter())?.info.isFallbackAdapter === false;
    const asked = Promise.all([this.#page.evaluate(hasWebGl2), this.#page.evaluate(hasWebGpu)]).then((found) =>
      ["WebGL2", "WebGPU"].filter((_api, index) => !found[index]),
    );
    return Promise.race([asked.catch(() => []), sleep(ADVICE_TIMEOUT_MS, [])]);
  }

  async #load(): Promise<void> {
    let status: number | undefined;
    try {
      status = (await this.#page.goto(this.#site.url, { waitUntil: "domcontentloaded", timeout: 0 }))?.status();
    } catch (cause) {
      const reason = /net::\w+/.exec(reasonOf(cause))?.[0] ?? reasonOf(cause).replace(/^page\.goto: |\n.*/gs, "");
      this.log.problems.clear();
      throw new Error(`the page did not load: ${reason}`, { cause });
    }
    if (status === undefined || status < 400) return;
    this.log.problems.clear();
    throw new Error(`the page did not load: its server answered ${String(status)}`);
  }

  /** The probe sees a download only when it ends, and would take the frames before that for steady ones. */
  async #finishLoading(): Promise<void> {
    for (let polls = 0; polls < LOADING_POLLS && this.log.isLoading && !this.#ended; polls++) await sleep(POLL_MS);
  }

  async #findFrame(): Promise<Frame> {
    for (let idlePolls = 0; idlePolls < (this.log.isBroken ? BROKEN_POLLS : IDLE_POLLS) && !this.#ended; ) {
      for (const frame of this.#page.frames()) {
        // A frame that is on its way to another document is asked again.
        if (await frame.evaluate<boolean>("globalThis.__druseWeigh.usesGpu()").catch(() => false)) return frame;
      }
      idlePolls = this.log.isLoading ? 0 : idlePolls + 1;
      await sleep(POLL_MS);
    }
    const workers = this.#page.workers().length > 0 ? ". Drawing in a worker cannot be weighed" : "";
    throw new Error(`the page draws nothing: it made no WebGL2 context and no WebGPU device${workers}`);
  }

  /** `action` crosses into the page as text. */
  async #call<Parameter extends string | number | null, Result>(
    task: string,
    parameter: Parameter,
    action: (attachment: Attachment, parameter: Parameter) => Promise<Result>,
  ): Promise<Result> {
    if (!this.#attachment) throw new Error("the page is not open");
    const untyped = action as (attachment: Attachment, parameter: unknown) => Promise<Result>;
    const call = this.#attachment.evaluate(untyped, parameter).catch((cause: unknown) => {
      const reason = reasonOf(cause).replace(/^\w+\.evaluate: (Error: )?|\n\s+at .*/gs, "");
      const hasLeft = /context was destroyed|Cannot find context|was detached/.test(reason);
      throw new Error(hasLeft ? "the page reloaded or went elsewhere while it was measured" : reason, { cause });
    });
    return this.#watched(task, call);
  }

  async #watched<Result>(task: string, work: Promise<Result>): Promise<Result> {
    const finished = new AbortController();
    const overdue = sleep(this.#timeoutMs, undefined, finished).then(() => {
      const seconds = String(this.#timeoutMs / 1000);
      throw new Error(`the page did not ${task} in ${seconds} s (if it is only slow, raise --timeout)`);
    });
    const [outcome] = await Promise.allSettled([Promise.race([work, overdue])]);
    finished.abort();
    if (this.#ended) throw new Error(this.#ended);
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }
}
