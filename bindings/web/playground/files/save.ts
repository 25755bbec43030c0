import type { Drawing } from "druse";
import { make } from "../dom.js";

/** Safari reads a download's URL some time after the click. */
const URL_LIFE_MS = 30_000;

function download(name: string, extension: string, data: Blob): void {
  const link = make("a", "");
  link.href = URL.createObjectURL(data);
  link.download = name.replace(/(\.\w+)?$/, extension);
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, URL_LIFE_MS);
}

export function saveSvg(name: string, text: string): void {
  // With SVG's own type, the URL would open as a page of this origin, scripts and all.
  download(name, ".svg", new Blob([text], { type: "application/octet-stream" }));
}

/** The whole document, at its own size. */
export async function savePng(name: string, drawing: Drawing | null): Promise<void> {
  if (!drawing) throw new Error("There is no picture to save until the source has no error.");
  const png = await (await drawing.render()).toPng();
  download(name, ".png", new Blob([png], { type: "image/png" }));
}
