import { DruseError } from "../errors.js";
import { type Drawing, type LoadOptions, parse } from "../index.js";

/** One load of the element's `src`. It owns the drawing. */
export class Source {
  readonly #abandoned = new AbortController();
  #drawing: Drawing | null = null;
  /** Null if this was disposed first: an abandoned load neither succeeds nor fails. */
  readonly loaded: Promise<Drawing | null>;

  constructor(url: string, options: LoadOptions) {
    this.loaded = this.#load(url, options);
  }

  dispose(): void {
    this.#abandoned.abort();
    this.#drawing?.dispose();
  }

  async #load(url: string, options: LoadOptions): Promise<Drawing | null> {
    const { signal } = this.#abandoned;
    const name = url.startsWith("data:") ? "<data>" : url;
    try {
      const response = await fetch(url, { signal }).catch((cause: unknown) => {
        throw new DruseError("io", `cannot be fetched: ${String(cause)}`, { file: name }, { cause });
      });
      this.#drawing = await parse(response, { name, ...options });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    if (!signal.aborted) return this.#drawing;
    this.#drawing?.dispose();
    return null;
  }
}
