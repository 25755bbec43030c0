// Times stretches of a context's commands. Queries of elapsed time cannot nest, so beginning a stretch ends the one
// before, and in a timed frame a query of the page's own is ended as soon as it has begun.

import { ElapsedQueries, TIME_ELAPSED } from "../../webgl_queries.js";
import { realNow, sleep } from "../clock.js";
import { type Gl, isWebGl2, type Natives } from "./natives.js";

/** The GPU has finished, so readings are late only by a task or two. Those that never come are not waited for twice. */
const FIRST_PATIENCE_MS = 2000;
const LATER_PATIENCE_MS = 50;

export interface Stretch {
  /** Of its pass. A stretch that has none in the end held only a clear. */
  index: number | undefined;
  readonly queries: WebGLQuery[];
  /** Undefined until it has been read, and if its readings were dropped. */
  elapsedNs?: number;
}

export class Timers {
  /** The probe itself is calling the context, so the wrappers are to stand aside. */
  calling = false;
  /** The query that the page believes to be open. */
  pageQuery: WebGLQuery | null = null;
  /** A frame is being timed. */
  active = false;
  /** Asking whether the clock was disturbed resets the answer, and the page may ask first. */
  sawDisjoint = false;

  private pool: ElapsedQueries | undefined;
  private open: Stretch | undefined;
  private readonly unread: Stretch[] = [];
  private patienceMs = FIRST_PATIENCE_MS;

  constructor(
    private readonly gl: Gl,
    private readonly native: Natives,
  ) {}

  /** Whether there are timers. It is asked at each survey, since the page's scripts may have taken them away. */
  find(): boolean {
    const found = isWebGl2(this.gl) ? ElapsedQueries.create(this.gl) : undefined;
    this.pool = found && (this.pool ?? found);
    this.takeDisjoint();
    return this.pool !== undefined;
  }

  beginFrame(): void {
    this.active = this.pool !== undefined;
    if (this.active && this.pageQuery) this.native.endQuery(TIME_ELAPSED);
  }

  endFrame(): void {
    this.end();
    if (this.active && this.pageQuery) this.native.beginQuery(TIME_ELAPSED, this.pageQuery);
    this.active = false;
  }

  begin(index: number | undefined): Stretch {
    this.end();
    const stretch: Stretch = { index, queries: [] };
    this.unread.push(stretch);
    this.resume(stretch);
    return stretch;
  }

  end(): void {
    if (!this.open) return;
    this.open = undefined;
    this.call((pool) => {
      pool.end();
    });
  }

  /** Gives a query of the page's a result, so that the page finds it ready in time as it would have. */
  runEmpty(query: WebGLQuery): void {
    const { open } = this;
    this.end();
    this.native.beginQuery(TIME_ELAPSED, query);
    this.native.endQuery(TIME_ELAPSED);
    if (open) this.resume(open);
  }

  /** Gives each stretch since the last call its time, unless the GPU's clock was disturbed. */
  async read(): Promise<void> {
    const { pool } = this;
    const stretches = this.unread.splice(0);
    if (!pool || stretches.length === 0) return;
    const queries = stretches.flatMap((stretch) => stretch.queries);
    const readings = new Map<WebGLQuery, number>();
    const deadlineMs = realNow() + this.patienceMs;
    do {
      await sleep(0);
      for (const query of queries.slice(readings.size)) {
        const reading = pool.poll(query);
        if (reading === undefined) break;
        readings.set(query, reading);
      }
    } while (readings.size < queries.length && realNow() < deadlineMs && !this.native.isContextLost());
    this.patienceMs = readings.size < queries.length ? LATER_PATIENCE_MS : FIRST_PATIENCE_MS;

    const disjoint = this.takeDisjoint();
    for (const stretch of disjoint ? [] : stretches) {
      const elapsedNs = stretch.queries.reduce<number>((sum, query) => sum + (readings.get(query) ?? NaN), 0);
      if (Number.isFinite(elapsedNs)) stretch.elapsedNs = elapsedNs;
    }
    for (const query of queries) pool.release(query);
  }

  private takeDisjoint(): boolean {
    const disjoint = this.pool?.takeDisjoint() === true || this.sawDisjoint;
    this.sawDisjoint = false;
    return disjoint;
  }

  private resume(stretch: Stretch): void {
    this.open = stretch;
    this.call((pool) => stretch.queries.push(pool.begin()));
  }

  private call(use: (pool: ElapsedQueries) => void): void {
    if (!this.pool) return;
    this.calling = true;
    try {
      use(this.pool);
    } finally {
      this.calling = false;
    }
  }
}
