// The probe of one document: its surveys and trials, for whichever graphics APIs the page draws with.

import type { Hooks, PageProbe, Stamps, Survey, Timing, Trial, TrialResult } from "../protocol.js";
import type { ApiSurvey, GraphicsApi } from "./api.js";
import { realNow } from "./clock.js";
import { Driver } from "./driver.js";
import { Frame, UNCHANGED } from "./frame.js";
import { idleError, throwIfLost } from "./idle.js";
import { Layout } from "./layout.js";
import { onDemandLibraries } from "./libraries/on_demand.js";
import { effectSwitches } from "./libraries/three.js";
import { stalledMs } from "./stalls.js";
import { steadyFrames } from "./steady.js";

/** A trial waits this long for a frame, and some times as long as the survey's slowest. */
const PATIENCE_MS = 3000;
const PATIENCE_FRAMES = 4;

interface Surveyed {
  layout: Layout;
  canvas: ApiSurvey["canvas"];
  switches: [name: string, set: (on: boolean) => unknown][];
  patienceMs: number;
}

function hookError(name: string, error: unknown): Error {
  return new Error(`the config's ${name} failed: ${error instanceof Error ? error.message : String(error)}`);
}

/** The readings of several APIs are on several clocks, so they are laid end to end. */
function joined(lists: Stamps[][], timing: Timing): Stamps[] {
  const [first = [], ...others] = lists.filter((list) => list.length > 0);
  const stamps = [...first];
  for (const list of others) {
    const shift = Math.max(...stamps.map((each) => each.end_ticks)) - Math.min(...list.map((each) => each.begin_ticks));
    for (const { index, begin_ticks, end_ticks } of list) {
      stamps.push({ index, begin_ticks: begin_ticks + shift, end_ticks: end_ticks + shift });
    }
  }
  const [head, last] = [stamps[0], stamps.at(-1)];
  return timing.kind === "passes" || !head || !last ? stamps : [{ ...head, end_ticks: last.end_ticks }];
}

function area({ canvas }: ApiSurvey): number {
  return canvas ? canvas.width * canvas.height : 0;
}

export class DocumentProbe implements PageProbe {
  private readonly driver: Driver;
  private hooks: Hooks = {};
  private surveyed: Surveyed | undefined;

  constructor(private readonly apis: readonly GraphicsApi[]) {
    this.driver = new Driver(apis);
  }

  configure(hooks: Hooks): void {
    this.hooks = hooks;
  }

  pause(): void {
    this.driver.schedule.hold();
  }

  resume(): void {
    this.driver.schedule.release();
  }

  usesGpu(): boolean {
    return this.apis.some((api) => api.used);
  }

  async survey(): Promise<Survey> {
    const { hooks } = this;
    this.surveyed = undefined;
    await this.callHook("setIdleSkipping()", () => hooks.setIdleSkipping?.(false));
    await this.callHook("setDynamicResolution()", () => hooks.setDynamicResolution?.(false));
    const steady = await steadyFrames(this.driver, hooks.frame !== undefined, () => {
      this.choosePrompt();
    });
    throwIfLost(this.apis);

    const layout = new Layout(steady.frames);
    const surveys = this.apis.flatMap((api) => api.survey() ?? []).sort((a, b) => area(b) - area(a));
    const canvas = surveys[0]?.canvas;
    const switches = [...Object.entries(hooks.switches ?? {}), ...effectSwitches()];
    this.surveyed = { layout, canvas, switches, patienceMs: PATIENCE_MS + PATIENCE_FRAMES * steady.slowestMs };
    if (surveys.some((survey) => survey.countsLayersInFrames)) await this.countLayers(layout, steady.frames.length);
    const described = layout.describe();
    const occasional = described.passes.filter((_, i) => (layout.passes[i]?.frames ?? 0) < steady.frames.length);
    const woken = hooks.frame ? [] : onDemandLibraries();
    return {
      adapter: surveys[0]?.adapter ?? "",
      width_px: canvas?.width ?? 0,
      height_px: canvas?.height ?? 0,
      ...described,
      switches: switches.map(([name]) => name),
      has_timers: surveys.every((survey) => survey.hasTimers),
      times_elements: surveys.every((survey) => survey.timesElements),
      timer_period_ns: 1,
      warnings: surveys.flatMap((survey) => survey.warnings),
      notes: [
        ...[...new Set(woken.map(({ name }) => name))].map(
          (name) => `${name} draws only on demand, so it was asked to repaint in every frame`,
        ),
        ...occasional.map(({ label }) => `pass "${label}" is drawn in only some frames, and its timer reads only those`),
        ...steady.notes,
        ...surveys.flatMap((survey) => survey.notes),
      ],
    };
  }

  async run(changes: Partial<Trial>): Promise<TrialResult> {
    const trial = { ...UNCHANGED, ...changes };
    const off = this.lastSurvey().switches.filter((_, index) => trial.switches_off.includes(index));
    return this.loopWithout(off, trial);
  }

  async picture(): Promise<string | undefined> {
    const { layout, canvas } = this.lastSurvey();
    await this.draw(new Frame(layout));
    if (!canvas || canvas.width * canvas.height === 0) return undefined;
    // In the frame's own task, since a canvas that has been presented reads as empty.
    const copy = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height });
    copy.getContext("2d")?.drawImage(canvas, 0, 0);
    return copy.toDataURL();
  }

  private lastSurvey(): Surveyed {
    if (!this.surveyed) throw new Error("the page has been reloaded or has navigated while it was being weighed");
    return this.surveyed;
  }

  /** Leaves the page paused. It runs while an asynchronous hook does, which may be waiting for its frames. */
  private async callHook(name: string, hook: () => unknown): Promise<void> {
    try {
      const result = hook();
      if (result instanceof Promise) this.resume();
      await result;
    } catch (error) {
      throw hookError(name, error);
    } finally {
      this.pause();
    }
  }

  private choosePrompt(): void {
    const { frame } = this.hooks;
    const libraries = onDemandLibraries();
    if (frame) {
      this.driver.prompt = async (timeMs) => {
        try {
          await frame(timeMs);
        } catch (error) {
          throw hookError("frame()", error);
        }
      };
    } else if (libraries.length > 0) {
      this.driver.prompt = () => {
        for (const library of libraries) library.repaint();
      };
    } else {
      this.driver.prompt = undefined;
    }
  }

  private async draw(frame: Frame): Promise<void> {
    this.pause();
    if (await this.driver.draw(frame, this.lastSurvey().patienceMs)) return;
    throw idleError(this.apis, { hooked: this.hooks.frame !== undefined, drewUnprompted: frame.passes.length > 0 });
  }

  /** One frame does, unless some passes are drawn in only some. */
  private async countLayers(layout: Layout, mostFrames: number): Promise<void> {
    const uncounted = new Set(layout.passes);
    for (let frames = 0; frames < mostFrames && uncounted.size > 0; frames++) {
      const frame = Object.assign(new Frame(layout), { countsLayersOf: uncounted });
      await this.draw(frame);
      for (const { index, elements } of frame.passes) {
        const pass = layout.passes[index];
        if (!pass || !uncounted.delete(pass)) continue;
        for (const [shader, element] of pass.elements) element.layersPerPixel = elements.get(shader)?.layersPerPixel ?? 0;
      }
    }
  }

  /** Each switch is turned on again, even if another fails. */
  private async loopWithout([first, ...others]: Surveyed["switches"], trial: Trial): Promise<TrialResult> {
    if (!first) return this.loop(trial);
    const [name, set] = first;
    await this.callHook(`switch "${name}"`, () => set(false));
    try {
      return await this.loopWithout(others, trial);
    } finally {
      await this.callHook(`switch "${name}"`, () => set(true));
    }
  }

  private async loop(trial: Trial): Promise<TrialResult> {
    const { layout } = this.lastSurvey();
    const frames = trial.frames.map(({ kind = "off", element = 0 }) => new Frame(layout, trial, { kind, element }));
    const result: TrialResult = { elapsed_ms: 0, frames: [] };
    const waitedMs = () => this.driver.waitedMs + stalledMs();
    let stamps: Stamps[][][];
    throwIfLost(this.apis);
    try {
      await this.draw(new Frame(layout, trial));
      await this.driver.readPixel();
      const startMs = realNow();
      for (const frame of frames) {
        const [beginMs, waitedBeforeMs] = [realNow(), waitedMs()];
        await this.draw(frame);
        // A page that waits for the GPU in each frame would otherwise seem to be bound by its own work.
        const endMs = Math.max(realNow() - (waitedMs() - waitedBeforeMs), beginMs);
        result.frames.push({ cpu_begin_ms: beginMs, cpu_end_ms: endMs, stamps: [], counters: frame.counters });
      }
      await this.driver.readPixel();
      result.elapsed_ms = realNow() - startMs;
    } finally {
      stamps = await Promise.all(this.apis.map((api) => api.takeStamps(frames)));
    }
    throwIfLost(this.apis);
    for (const [i, { timing }] of frames.entries()) {
      const lists = stamps.map((ofApi) => ofApi[i] ?? []);
      result.frames[i]?.stamps.push(...joined(lists, timing));
    }
    return result;
  }
}
