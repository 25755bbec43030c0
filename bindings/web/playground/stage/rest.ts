const REST_MS = 120;

/** Calls back once movement has stopped. A timer alone would also go off between two slow frames. */
export class Rest {
  readonly #rested: () => void;
  #timer = 0;
  #frame = 0;

  constructor(rested: () => void) {
    this.#rested = rested;
  }

  /** Starts to wait afresh. */
  moved(): void {
    this.cancel();
    this.#timer = setTimeout(() => {
      this.#frame = requestAnimationFrame(() => (this.#frame = requestAnimationFrame(this.#rested)));
    }, REST_MS);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#frame);
  }
}
