// Legacy text encodings, for src/svg/wasm/iconv.cc.

const encoder = new TextEncoder();

/** Converts the next part of a stream into `utf8`, which has room. It returns the size, or -1 for invalid bytes. */
type Convert = (part: Uint8Array, utf8: Uint8Array) => number;

/** Null for an encoding that the host does not know. */
export function openDecoder(label: string): Convert | null {
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(label, { fatal: true });
  } catch {
    return null;
  }
  return (part, utf8) => {
    try {
      return encoder.encodeInto(decoder.decode(part, { stream: true }), utf8).written;
    } catch {
      return -1;
    }
  };
}
