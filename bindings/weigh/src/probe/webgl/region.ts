// The viewport and scissor that the page has set, and those that a trial puts in their place for its draws.

import type { Trial } from "../../protocol.js";
import { cut, hasWindow, type Rectangle, scaled } from "../rectangles.js";
import { GL, type Natives } from "./natives.js";
import type { Target } from "./targets.js";

interface State {
  viewport: Rectangle;
  scissor: Rectangle;
  scissorTest: boolean;
}

const NOTHING: Rectangle = [0, 0, 0, 0];

function same(a: Rectangle, b: Rectangle): boolean {
  return a === b || (a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && a[3] === b[3]);
}

export class Region {
  private readonly page: State;
  private readonly actual: State;
  /** What `actual` was last worked out for, unless it or the page's state has changed since. */
  private applied: { trial: Trial; target: Target; points: boolean } | undefined;

  constructor(private readonly native: Natives) {
    const rectangle = (name: number): Rectangle => {
      const [x = 0, y = 0, width = 0, height = 0] = (native.getParameter(name) as Int32Array | null) ?? [];
      return [x, y, width, height];
    };
    this.page = { viewport: rectangle(GL.VIEWPORT), scissor: rectangle(GL.SCISSOR_BOX), scissorTest: false };
    this.actual = { ...this.page };
  }

  /** The page is setting a rectangle. WebGL truncates its numbers, and refuses a negative size. */
  noteRectangle(name: "viewport" | "scissor", x: number, y: number, width: number, height: number): void {
    if ((width | 0) < 0 || (height | 0) < 0) return;
    this.page[name] = this.actual[name] = [x | 0, y | 0, width | 0, height | 0];
    this.applied = undefined;
  }

  noteScissorTest(enabled: boolean): void {
    this.page.scissorTest = this.actual.scissorTest = enabled;
    this.applied = undefined;
  }

  /** Whether the page's scissor lets a clear reach all of the target. */
  covers({ width, height }: Target): boolean {
    const [x, y, scissorWidth, scissorHeight] = this.page.scissor;
    return !this.page.scissorTest || (x <= 0 && y <= 0 && x + scissorWidth >= width && y + scissorHeight >= height);
  }

  /** A point keeps its size in any viewport, so points are cut to the smaller viewport instead of moved into it. */
  applyToDraw(trial: Trial, target: Target, points: boolean): void {
    const { applied, page } = this;
    if (applied?.trial === trial && applied.target === target && applied.points === points) return;
    const { scale, window } = trial;
    const cutsPoints = points && scale < 1;
    const viewport = scaled(page.viewport, scale);
    const unscissored: Rectangle = cutsPoints ? viewport : [0, 0, target.width, target.height];
    let scissor = page.scissorTest ? scaled(page.scissor, scale) : unscissored;
    if (hasWindow(trial)) {
      scissor = cut(scissor, { ...window, top: 1 - window.bottom, bottom: 1 - window.top }, target.width, target.height);
    }
    // With the test on, hiding a repeated draw takes half the calls.
    const scissorTest = page.scissorTest || cutsPoints || hasWindow(trial) || trial.draw_factor > 1;
    this.set(cutsPoints ? page.viewport : viewport, scissorTest ? scissor : this.actual.scissor, scissorTest);
    this.applied = { trial, target, points };
  }

  /** A clear of part of a target follows the draws there. */
  applyToClear(scale: number): void {
    this.set(this.actual.viewport, scaled(this.page.scissor, scale), this.page.scissorTest);
    this.applied = undefined;
  }

  /** Runs `commands` with a scissor that lets through every pixel, the viewport's first, or none. */
  during(pixels: "all" | "one" | "none", commands: () => void): void {
    const { viewport, scissor, scissorTest } = this.actual;
    const first: Rectangle = [Math.max(viewport[0], 0), Math.max(viewport[1], 0), 1, 1];
    this.set(viewport, { all: scissor, one: first, none: NOTHING }[pixels], pixels !== "all");
    commands();
    this.set(viewport, scissor, scissorTest);
  }

  /** Runs `commands` with the page's viewport and scissor, shrunk. */
  duringScale(scale: number, commands: () => void): void {
    const { viewport, scissor, scissorTest } = this.page;
    this.set(scaled(viewport, scale), scaled(scissor, scale), scissorTest);
    commands();
    this.restore();
  }

  restore(): void {
    this.set(this.page.viewport, this.page.scissor, this.page.scissorTest);
    this.applied = undefined;
  }

  private set(viewport: Rectangle, scissor: Rectangle, scissorTest: boolean): void {
    const { actual, native } = this;
    if (!same(actual.viewport, viewport)) native.viewport(...(actual.viewport = viewport));
    if (!same(actual.scissor, scissor)) native.scissor(...(actual.scissor = scissor));
    if (actual.scissorTest !== scissorTest) native[scissorTest ? "enable" : "disable"](GL.SCISSOR_TEST);
    actual.scissorTest = scissorTest;
  }
}
