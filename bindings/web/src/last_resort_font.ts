import { readLastResortFont } from "./files.js";
import { wantAsFallback } from "./wanted.js";

let arrived: Uint8Array | undefined;
let loading: Promise<void> | undefined;

async function load(): Promise<void> {
  try {
    arrived = await readLastResortFont();
  } finally {
    loading = undefined;
  }
}

/** C++ calls this for text that no other font can draw. A linked font that is on its way may yet do so. */
export function lastResortFont(): Uint8Array | undefined {
  if (!arrived) wantAsFallback(() => (loading ??= load()));
  return arrived;
}
