import { mismatch } from "./checks.js";
import { type Native, Resource } from "./resource.js";

/** A C++ object that derives from `web::Content`, and so can be passed wherever one is taken. */
export interface NativeContent extends Native {
  /** Only for the type's sake. */
  readonly isContent?: true;
}

/** What can be drawn: a `Drawing` or a `Scene`. */
export abstract class Content<Held extends NativeContent = NativeContent> extends Resource<Held> {
  readonly #listeners = new Set<() => void>();

  /** Settles once the fonts and links that edits have asked for are there. */
  get ready(): Promise<void> {
    return this.pending ?? Promise.resolve();
  }

  /**
   * The same, but nothing if there is nothing to wait for.
   * @internal
   */
  get pending(): Promise<void> | undefined {
    return undefined;
  }

  /** Calls `listener` after each edit, and when this is disposed. It returns the function that ends that. */
  subscribe(listener: () => void): () => void {
    if (typeof listener !== "function") throw mismatch("listener", "a function", listener);
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** @internal */
  changed(): void {
    for (const listener of this.#listeners) listener();
  }

  override dispose(): void {
    super.dispose();
    this.changed();
    this.#listeners.clear();
  }
}
