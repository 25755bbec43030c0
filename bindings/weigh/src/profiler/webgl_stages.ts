// Draws and times stages on a WebGL2 context.

import { ElapsedQueries } from "../webgl_queries.js";
import type { LostDrawing } from "./lost_drawing.js";
import { enabledOf, type TimerHost, type WebGlStage } from "./stages.js";

interface FrameInFlight {
  readonly labels: string[];
  readonly queries: WebGLQuery[];
}

const FLUSH_POLL_MS = 4;

export class WebGlStages {
  readonly missing = "the browser offers no EXT_disjoint_timer_query_webgl2";
  readonly #gl: WebGL2RenderingContext;
  readonly #host: TimerHost;
  readonly #lostDrawing: LostDrawing;
  #pool: ElapsedQueries | undefined;
  /** Oldest first. */
  readonly #inFlight: FrameInFlight[] = [];
  /** Queries and extensions do not outlive the loss of a context. */
  readonly #restart = () => {
    this.#host.lost.failedReads += this.#inFlight.splice(0).length;
    this.#pool = ElapsedQueries.create(this.#gl);
  };

  constructor(gl: WebGL2RenderingContext, host: TimerHost, lostDrawing: LostDrawing) {
    this.#gl = gl;
    this.#host = host;
    this.#lostDrawing = lostDrawing;
    this.#restart();
    gl.canvas.addEventListener("webglcontextrestored", this.#restart);
  }

  get supported(): boolean {
    return this.#pool !== undefined;
  }

  frame(given: Iterable<WebGlStage>): void {
    const stages = enabledOf(given);
    const { lost, maxPasses, ringFrames } = this.#host;
    this.#collect();
    this.#lostDrawing.beginFrame();
    const full = this.#inFlight.length === ringFrames;
    if (full) lost.ringFull++;
    const pool = full || this.#gl.isContextLost() ? undefined : this.#pool;
    const frame: FrameInFlight = { labels: [], queries: [] };
    if (pool && stages.length > 0) this.#inFlight.push(frame);
    if (pool) lost.untimedPasses += Math.max(stages.length - maxPasses, 0);
    for (const [index, stage] of stages.entries()) {
      const timer = index < maxPasses ? pool : undefined;
      if (timer) {
        frame.labels.push(stage.label);
        frame.queries.push(timer.begin());
      }
      try {
        this.#draw(stage);
      } finally {
        timer?.end();
      }
    }
  }

  async flush(): Promise<void> {
    const last = this.#inFlight.at(-1);
    this.#gl.flush();
    while (last && this.#inFlight.includes(last)) {
      await new Promise((resolve) => setTimeout(resolve, FLUSH_POLL_MS));
      this.#collect();
    }
  }

  dispose(): void {
    this.#gl.canvas.removeEventListener("webglcontextrestored", this.#restart);
    this.#release(this.#inFlight.length);
    this.#pool?.destroy();
    this.#pool = undefined;
  }

  #draw({ label, framebuffer, clear, reads, render }: WebGlStage): void {
    const gl = this.#gl;
    const attachments = framebuffer === undefined ? [] : [{ view: framebuffer, clears: clear !== undefined }];
    this.#lostDrawing.stage(label, attachments, reads);
    if (framebuffer !== undefined) gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    if (clear) gl.clearBufferfv(gl.COLOR, 0, [...clear]);
    render?.(gl);
  }

  /** Takes in the frames that have finished. The flag for a disturbed clock is read last, and voids all in flight. */
  #collect(): void {
    const pool = this.#pool;
    if (!pool) return;
    const finished: { labels: string[]; elapsedNs: number[] }[] = [];
    for (const { labels, queries } of this.#inFlight) {
      const elapsedNs = queries.flatMap((query) => pool.poll(query) ?? []);
      if (elapsedNs.length < queries.length) break;
      finished.push({ labels, elapsedNs });
    }
    if (pool.takeDisjoint() || this.#gl.isContextLost()) {
      this.#host.lost.failedReads += this.#inFlight.length;
      this.#release(this.#inFlight.length);
      return;
    }
    this.#release(finished.length);
    for (const { labels, elapsedNs } of finished) {
      // Durations are laid end to end, from a moment that leaves room for negative ones to be rejected.
      let clock = 1n << 62n;
      this.#host.deliver([labels, elapsedNs.flatMap((each) => [clock, (clock += BigInt(Math.round(each)))])]);
    }
  }

  #release(frames: number): void {
    for (const query of this.#inFlight.splice(0, frames).flatMap(({ queries }) => queries)) this.#pool?.release(query);
  }
}
