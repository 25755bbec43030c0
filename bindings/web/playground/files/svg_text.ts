import { DruseError, parse } from "druse";
import { reasonOf } from "../dom.js";
import { bytes, count } from "../format.js";

/** More would not leave room to parse it, and a small gzip file can hold gigabytes. */
const MOST_BYTES = 128e6;

/** Druse and the browser each parse in one go, while the page stands still. Above this, that waits to be asked for. */
export const MOST_UNASKED_LENGTH = 4e6;

const DECLARED_ENCODING = /^(<\?xml[^>]*?encoding\s*=\s*["'])([\w.:-]+)/;

/** The text of an SVG or SVGZ file. It declares UTF-8, which is how it is parsed and saved from then on. */
export async function readSvgText(file: File): Promise<string> {
  try {
    return await readAsWritten(file).catch(() => readThroughDruse(file));
  } catch (cause) {
    const reason = cause instanceof DruseError && cause.line > 0 ? `line ${count(cause.line)}: ${cause.reason}` : null;
    throw new Error(`${file.name} cannot be read: ${reason ?? reasonOf(cause)}`, { cause });
  }
}

/** This keeps every character, and needs no well-formed XML. */
async function readAsWritten(file: File): Promise<string> {
  const data = await readAll(file);
  return new TextDecoder(encodingOf(data), { fatal: true }).decode(data).replace(DECLARED_ENCODING, "$1UTF-8");
}

/** Druse reads more than browsers do, such as gzip in several members, and tells the line of a byte that is wrong. */
async function readThroughDruse(file: File): Promise<string> {
  const drawing = await parse(file, { limits: { bytes: MOST_BYTES } });
  try {
    return drawing.toSvg();
  } finally {
    drawing.dispose();
  }
}

async function readAll(file: File): Promise<Uint8Array> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isGzip = first === 0x1f && second === 0x8b;
  const reader = (isGzip ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  const chunks = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    length += next.value.length;
    if (length > MOST_BYTES) {
      await reader.cancel();
      throw new Error(`it holds more than ${bytes(MOST_BYTES)}`);
    }
    chunks.push(next.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** https://www.w3.org/TR/xml/#sec-guessing */
function encodingOf(data: Uint8Array): string {
  if (data[0] === 0xff && data[1] === 0xfe) return "utf-16le";
  if (data[0] === 0xfe && data[1] === 0xff) return "utf-16be";
  const declared = DECLARED_ENCODING.exec(String.fromCharCode(...data.subarray(0, 200)))?.[2] ?? "utf-8";
  // A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
  return /^utf/i.test(declared) ? "utf-8" : declared;
}
