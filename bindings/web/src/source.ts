// Files, in all the forms in which a caller may hold them.

import { bytesOf, mismatch } from "./checks.js";
import { DruseError } from "./errors.js";

/** A file. A `Response` must be ok. */
export type Bytes = BufferSource | ArrayBufferView | Blob | Response;
/** A file, or its text. */
export type Source = string | Bytes;

// Objects of another realm fail `instanceof`, and in Node the first mention of Response loads all of fetch().
function has(value: unknown, member: string): boolean {
  return typeof value === "object" && value !== null && member in value;
}
const isResponse = (value: unknown): value is Response => has(value, "bodyUsed") && has(value, "ok");
const isBlob = (value: unknown): value is Blob => has(value, "stream") && has(value, "arrayBuffer");

/** Await nothing else before reading a source: that would let the caller change its bytes first. */
export const isPromise = (value: unknown): value is PromiseLike<unknown> => has(value, "then");

/** A `Response`'s URL, or a `File`'s name. */
export function nameOf(source: unknown): string | undefined {
  const name = isResponse(source) ? source.url : isBlob(source) ? (source as Partial<File>).name : undefined;
  return name === "" ? undefined : name;
}

const DECLARES_OTHER_ENCODING = /^<\?xml[^>]*encoding\s*=\s*["'](?!utf-8["'])/i;

/** A byte-order mark outranks a declaration that names the encoding which the text once had. */
function encoded(text: string): Uint8Array {
  return new TextEncoder().encode(DECLARES_OTHER_ENCODING.test(text) ? `\ufeff${text}` : text);
}

function joined(chunks: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/** A body may never end, whatever its Content-Length says. */
async function readBody(response: Response, count: (bytes: number) => void): Promise<Uint8Array> {
  const reader = response.body?.getReader();
  try {
    if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
    const chunks: Uint8Array[] = [];
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      count(next.value.length);
      chunks.push(next.value);
    }
    return joined(chunks);
  } finally {
    reader?.cancel().catch(() => undefined);
  }
}

/** Gives what a caller's promise, stream or function threw as an error about `file`. */
export function asReadError(cause: unknown, file: string): DruseError {
  if (cause instanceof DruseError) return cause;
  const isAborted = cause instanceof Error && cause.name === "AbortError";
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new DruseError(isAborted ? "cancelled" : "io", reason, { file }, { cause });
}

/** Hears of bytes before they are kept, and throws to refuse them. */
type Count = (bytes: number) => void;

/** `name` is the argument's, and `forms` are those that it may have. The caller's own bytes are copied at once. */
async function readBytes(name: string, forms: string, source: unknown, count: Count): Promise<Uint8Array> {
  if (isResponse(source)) return readBody(source, count);
  if (isBlob(source)) {
    count(source.size);
    return new Uint8Array(await source.arrayBuffer());
  }
  if (!has(source, "byteLength")) throw mismatch(name, forms, source);
  const bytes = bytesOf(name, source);
  count(bytes.length);
  return bytes.slice();
}

/** The same, where text will do too. */
export async function readSource(name: string, source: unknown, count: Count): Promise<Uint8Array> {
  if (typeof source !== "string") return readBytes(name, "a string, bytes, a Blob or a Response", source, count);
  const bytes = encoded(source);
  count(bytes.length);
  return bytes;
}

export interface NamedBytes {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** A font or an image, which may be on its way. One too long for the module's memory is refused. */
export async function readFile(name: string, file: Bytes | Promise<Bytes>): Promise<NamedBytes> {
  const MOST_BYTES = 2 ** 30;
  let known = name;
  let length = 0;
  try {
    const source = isPromise(file) ? await file : file;
    known = nameOf(source) ?? name;
    const bytes = await readBytes(name, "bytes, a Blob or a Response", source, (more) => {
      length += more;
      if (length > MOST_BYTES) throw new DruseError("limit", "it is longer than 1 GiB", { file: known });
    });
    return { name: known, bytes };
  } catch (error) {
    throw asReadError(error, known);
  }
}
