// Legacy text encodings, for src/svg/wasm/iconv.cc.

const REPLACEMENT = "\uFFFD";
const encoder = new TextEncoder();

/** Converts a stream to UTF-8. */
class LegacyDecoder {
  readonly #strict: TextDecoder;
  /** It shows where the bytes that the other refuses are. */
  readonly #lenient: TextDecoder;

  constructor(label: string) {
    this.#strict = new TextDecoder(label, { fatal: true });
    this.#lenient = new TextDecoder(label);
  }

  /** `output` has room for all of `input`, or for what comes before its first invalid byte. */
  convert(input: Uint8Array, output: Uint8Array): { written: number; valid: boolean } {
    let text = this.#lenient.decode(input, { stream: true });
    let valid = true;
    try {
      this.#strict.decode(input, { stream: true });
    } catch {
      valid = false;
      text = text.slice(0, Math.max(0, text.indexOf(REPLACEMENT)));
    }
    return { written: encoder.encodeInto(text, output).written, valid };
  }
}

/** Null for an encoding that the host does not know. */
export function openDecoder(label: string): LegacyDecoder | null {
  try {
    return new LegacyDecoder(label);
  } catch {
    return null;
  }
}
