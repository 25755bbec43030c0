// Waits for the page's frames to become steady: nothing is loading or compiling, and nothing new is being drawn.

import { realNow, realRequestAnimationFrame, sleep } from "./clock.js";
import type { Driver } from "./driver.js";
import { Frame } from "./frame.js";
import { idleError } from "./idle.js";
import { onDemandLibraries } from "./libraries/on_demand.js";
import { withNames } from "./libraries/scopes.js";

/** Frames are steady after this many, and this long, with no change. */
const STEADY_FRAMES = 8;
const STEADY_MS = 500;
/** Frames that still change after this long are taken as they are. */
const UNSTEADY_MS = 10_000;
/** A page is idle after this long with no frame and no sign of starting, or after the second unless it is compiling. */
const IDLE_MS = 3000;
const LONGEST_START_MS = 30_000;
const PATIENCE_MS = 1000;
/** More draws than this times the most so far mean that content is still arriving. */
const DRAW_GROWTH = 1.1;
/** Browsers give no frames to an iframe that is out of sight. */
const LONGEST_REFRESH_MS = 50;

export interface SteadyFrames {
  frames: Frame[];
  slowestMs: number;
  notes: string[];
}

/** Without their queries, so that a page that polls a server is not taken to be loading. */
const loadedUrls = new Set<string>();

export function watchLoading(): void {
  new PerformanceObserver((list) => {
    for (const { name } of list.getEntries()) loadedUrls.add(name.replace(/\?.*/, ""));
  }).observe({ type: "resource" });
}

function isStarting({ apis }: Driver): boolean {
  return (
    document.readyState !== "complete" ||
    apis.some((api) => api.compiling) ||
    onDemandLibraries().some((library) => library.loading)
  );
}

/** Tells whether each frame differs from all before it. */
class Changes {
  private readonly seen = new Set<string>();
  private mostDraws = 0;
  private compiles = 0;
  private resources = loadedUrls.size;

  constructor(private readonly driver: Driver) {}

  /** A page that compiles as much in every frame is steady, so it is the amount that must be new. */
  in(frame: Frame): boolean {
    const { apis } = this.driver;
    const compiles = apis.reduce((sum, api) => sum + api.compiles, 0);
    const traits = [
      `${String(compiles - this.compiles)} compiles`,
      ...apis.map((api) => api.survey()?.canvas).map((canvas) => [canvas?.width, canvas?.height].join("x")),
      ...frame.passes.flatMap((pass) => [...pass.elements.keys()].map((shader) => `${pass.target} ${shader}`)),
    ];
    const draws = frame.counters.draw_calls + frame.counters.dispatches;
    const changed =
      traits.some((trait) => !this.seen.has(trait)) ||
      draws > DRAW_GROWTH * this.mostDraws ||
      loadedUrls.size !== this.resources ||
      isStarting(this.driver);
    for (const trait of traits) this.seen.add(trait);
    this.mostDraws = Math.max(this.mostDraws, draws);
    this.compiles = compiles;
    this.resources = loadedUrls.size;
    return changed;
  }
}

/** Waits for the page's next frame, for as long as it shows signs of starting. */
async function nextFrame(driver: Driver, hooked: boolean, prepare: () => void): Promise<Frame> {
  const { apis } = driver;
  const progress = () => apis.reduce((sum, api) => sum + api.compiles, loadedUrls.size);
  const startMs = realNow();
  let quietSinceMs = startMs;
  for (;;) {
    prepare();
    const before = { progress: progress(), draws: driver.draws };
    const frame = new Frame();
    if (await withNames(() => driver.draw(frame, PATIENCE_MS))) return frame;
    if (isStarting(driver) || progress() > before.progress) quietSinceMs = realNow();
    // Compiling ends, though a software driver may take a minute over it.
    if (apis.some((api) => api.compiling)) continue;
    if (realNow() - quietSinceMs > IDLE_MS || realNow() - startMs > LONGEST_START_MS) {
      throw idleError(apis, { hooked, drewUnprompted: driver.draws > before.draws });
    }
  }
}

/** `prepare` is called before each frame. */
export async function steadyFrames(driver: Driver, hooked: boolean, prepare: () => void): Promise<SteadyFrames> {
  const changes = new Changes(driver);
  let firstMs: number | undefined;
  for (;;) {
    for (const api of driver.apis) api.beginSurvey();
    const frames: Frame[] = [];
    const since = { ms: realNow(), waitedMs: driver.waitedMs };
    const lastChance = firstMs !== undefined && since.ms - firstMs > UNSTEADY_MS;
    let changed = false;
    let slowestMs = 0;
    while (lastChance || !changed) {
      // The browser's own refresh lets the page load, lay out and present as it would.
      await Promise.race([new Promise(realRequestAnimationFrame), sleep(LONGEST_REFRESH_MS)]);
      const startMs = realNow();
      const frame = await nextFrame(driver, hooked, prepare);
      await driver.readPixel();
      firstMs ??= realNow();
      slowestMs = Math.max(slowestMs, realNow() - startMs);
      frames.push(frame);
      changed = changes.in(frame) || changed;
      if ((changed && !lastChance) || frames.length < STEADY_FRAMES || realNow() - since.ms < STEADY_MS) continue;
      return { frames, slowestMs, notes: notesOn(changed, (driver.waitedMs - since.waitedMs) / frames.length) };
    }
  }
}

function notesOn(changed: boolean, waitedMs: number): string[] {
  const notes = [];
  if (changed) {
    notes.push(`the page was still loading, compiling or drawing new things after ${String(UNSTEADY_MS / 1000)} s`);
  }
  if (waitedMs > 0) notes.push("the page's frames wait for other tasks, and the real load includes that waiting");
  return notes;
}
