import { readLastResortFont } from "./files.js";
import { Lazy } from "./lazy.js";
import { wantAsFallback } from "./wanted.js";

const font = new Lazy(readLastResortFont);

/** C++ calls this for text that no other font can draw. A linked font that is on its way may yet do so. */
export function lastResortFont(): Uint8Array | undefined {
  if (!font.value) wantAsFallback(() => font.load());
  return font.value;
}
