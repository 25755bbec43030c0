// The garbage collector cannot see the module's memory, and frees a drawing only between two tasks. A loop that
// parses and never disposes would so fill that memory, though it keeps nothing.

/** About what a drawing takes for each byte of its source, as the benchmark's scenes do. */
const BYTES_PER_SOURCE_BYTE = 32;
const LEAST_BYTES = 64 << 10;
const MOST_BYTES = 128 << 20;
const BYTES_PER_PAUSE = 16 << 20;

/** Of the ballast that has been taken on, and not dropped, since the last pause. */
let undroppedBytes = 0;

/** Weighs about as much as a drawing, in the collector's eyes. It is never written to, so it takes no real memory. */
export class Ballast {
  #weight: ArrayBuffer | undefined;

  constructor(sourceBytes: number) {
    this.#weight = new ArrayBuffer(Math.min(LEAST_BYTES + BYTES_PER_SOURCE_BYTE * sourceBytes, MOST_BYTES));
    undroppedBytes += this.#weight.byteLength;
  }

  drop(): void {
    undroppedBytes = Math.max(0, undroppedBytes - (this.#weight?.byteLength ?? 0));
    this.#weight = undefined;
  }
}

/** Ends the task, if much may be waiting to be freed. A timer would be slowed in a hidden tab, and stopped in tests. */
export async function pauseForCollector(): Promise<void> {
  if (undroppedBytes < BYTES_PER_PAUSE) return;
  undroppedBytes = 0;
  const { port1, port2 } = new MessageChannel();
  await new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  });
  port1.close();
}
