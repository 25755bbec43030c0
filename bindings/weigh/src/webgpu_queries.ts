// WebGPU's timestamps: one query set, and a ring of buffers that reads it back with one resolve and one map a frame.
// Every call goes through the objects' present methods, so it sees the timers just as the page would.

export const TIMESTAMP_FEATURE = "timestamp-query";
/** A query set holds at most 4,096 queries. */
export const MOST_TIMED_PASSES = 2048;

const STAMP_BYTES = 8;

export class TimestampQueries {
  readonly querySet: GPUQuerySet;
  readonly #device: GPUDevice;
  readonly #resolved: GPUBuffer;
  readonly #ring: GPUBuffer[] = [];
  readonly #free: GPUBuffer[] = [];

  constructor(device: GPUDevice, passes: number) {
    this.#device = device;
    this.querySet = device.createQuerySet({ label: "pass timers", type: "timestamp", count: 2 * passes });
    this.#resolved = device.createBuffer({
      label: "resolved timestamps",
      size: 2 * passes * STAMP_BYTES,
      usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
    });
  }

  /** Grows the ring, so that this many frames may be in flight. */
  reserve(frames: number): void {
    while (this.#ring.length < frames) {
      const buffer = this.#device.createBuffer({
        label: "timestamp readback",
        size: this.#resolved.size,
        usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
      });
      this.#ring.push(buffer);
      this.#free.push(buffer);
    }
  }

  /** Whether all the buffers are in flight. */
  get full(): boolean {
    return this.#free.length === 0;
  }

  /**
   * Records the copying of the first pairs of queries, unless the ring is full. Call what it returns once the encoder
   * is submitted. That gives their nanoseconds, or nothing if the map fails.
   */
  resolve(encoder: GPUCommandEncoder, pairs: number): (() => Promise<BigUint64Array | undefined>) | undefined {
    const buffer = this.#free.at(-1);
    if (!buffer) return undefined;
    const bytes = 2 * pairs * STAMP_BYTES;
    encoder.resolveQuerySet(this.querySet, 0, 2 * pairs, this.#resolved, 0);
    encoder.copyBufferToBuffer(this.#resolved, 0, buffer, 0, bytes);
    // The buffer is taken only now, so a frame that is never submitted loses none.
    return async () => {
      this.#free.splice(this.#free.indexOf(buffer), 1);
      try {
        await buffer.mapAsync(GPUMapMode.READ, 0, bytes);
        return new BigUint64Array(buffer.getMappedRange(0, bytes)).slice();
      } catch {
        return undefined;
      } finally {
        buffer.unmap();
        this.#free.push(buffer);
      }
    };
  }

  dispose(): void {
    for (const object of [this.querySet, this.#resolved, ...this.#ring]) object.destroy();
  }
}
