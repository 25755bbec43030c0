// A pool of TIME_ELAPSED queries (EXT_disjoint_timer_query_webgl2). Only one may be open in a context at a time.
// Every call goes through the context's current methods, so the readings are those that the page would get.

export const TIME_ELAPSED = 0x88bf;
export const GPU_DISJOINT = 0x8fbb;

export class ElapsedQueries {
  private readonly spare: WebGLQuery[] = [];

  private constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Undefined if the context has no timers. */
  static create(gl: WebGL2RenderingContext): ElapsedQueries | undefined {
    return gl.getExtension("EXT_disjoint_timer_query_webgl2") ? new ElapsedQueries(gl) : undefined;
  }

  begin(): WebGLQuery {
    const query = this.spare.pop() ?? this.gl.createQuery();
    this.gl.beginQuery(TIME_ELAPSED, query);
    return query;
  }

  end(): void {
    this.gl.endQuery(TIME_ELAPSED);
  }

  /** In nanoseconds, or undefined until a later task at the earliest. It never waits. */
  poll(query: WebGLQuery): number | undefined {
    const { gl } = this;
    if (!gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)) return undefined;
    return Number(gl.getQueryParameter(query, gl.QUERY_RESULT));
  }

  /** Whether the GPU's clock was disturbed since the last call, which voids every reading taken in between. */
  takeDisjoint(): boolean {
    return Boolean(this.gl.getParameter(GPU_DISJOINT));
  }

  release(query: WebGLQuery): void {
    this.spare.push(query);
  }

  /** Deletes the queries that have been released. */
  destroy(): void {
    for (const query of this.spare.splice(0)) this.gl.deleteQuery(query);
  }
}
