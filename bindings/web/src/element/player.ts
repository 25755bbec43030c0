import type { Drawing } from "../index.js";

/** The clock of a drawing's animations. It asks for frames only while they can be seen and have not ended. */
export class Player {
  readonly #onEnded: () => void;
  readonly #onError: (error: unknown) => void;
  #drawing: Drawing | null = null;
  #seconds = 0;
  #playing = false;
  #visible = false;
  #request: number | null = null;
  /** The last frame's timestamp. Null after a stop, so that the time spent stopped is not played. */
  #lastMs: number | null = null;

  constructor(onEnded: () => void, onError: (error: unknown) => void) {
    this.#onEnded = onEnded;
    this.#onError = onError;
  }

  /** Stops, and starts the clock again from zero. */
  reset(drawing: Drawing | null): void {
    this.pause();
    this.#drawing = drawing;
    this.#seconds = 0;
  }

  get playing(): boolean {
    return this.#playing;
  }

  get seconds(): number {
    return this.#seconds;
  }

  seek(seconds: number): void {
    this.#drawing?.seek(seconds);
    this.#seconds = seconds;
  }

  play(): void {
    if (!this.#drawing || (this.#drawing.duration === 0 && !this.#drawing.endless)) return;
    this.seek(this.#seconds < endOf(this.#drawing) ? this.#seconds : 0);
    this.#playing = true;
    this.#schedule();
  }

  pause(): void {
    this.#playing = false;
    this.#schedule();
  }

  setVisible(visible: boolean): void {
    this.#visible = visible;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#playing && this.#visible) {
      this.#request ??= requestAnimationFrame(this.#tick);
      return;
    }
    if (this.#request !== null) cancelAnimationFrame(this.#request);
    this.#request = null;
    this.#lastMs = null;
  }

  readonly #tick = (nowMs: number): void => {
    this.#request = null;
    if (!this.#drawing) return;
    try {
      const end = endOf(this.#drawing);
      this.seek(Math.min(this.#seconds + (nowMs - (this.#lastMs ?? nowMs)) / 1000, end));
      this.#lastMs = nowMs;
      this.#playing = this.#seconds < end;
    } catch (error) {
      this.pause();
      this.#onError(error);
      return;
    }
    this.#schedule();
    if (!this.#playing) this.#onEnded();
  };
}

function endOf(drawing: Drawing): number {
  return drawing.endless ? Infinity : drawing.duration;
}
