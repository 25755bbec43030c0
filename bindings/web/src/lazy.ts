/** Something that is loaded once, when it is first needed. After a failure the next call tries again. */
export class Lazy<T> {
  readonly #load: () => Promise<T>;
  #loading: Promise<T> | undefined;
  #value: T | undefined;

  constructor(load: () => Promise<T>) {
    this.#load = load;
  }

  /** Nothing until it has arrived. */
  get value(): T | undefined {
    return this.#value;
  }

  load(): Promise<T> {
    return (this.#loading ??= this.#load().then(
      (value) => (this.#value = value),
      (error: unknown) => {
        this.#loading = undefined;
        throw error;
      },
    ));
  }
}
