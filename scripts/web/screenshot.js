// Takes docs/images/playground.png from the staged playground: ./dev run node scripts/web/screenshot.js

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { launch } from "../../tests/web/browser/harness.js";

const OUTPUT = join(import.meta.dirname, "../../docs/images/playground.png");
/** A palette makes the file a third of the size. */
const TO_PALETTE = `
import sys
from PIL import Image
picture = Image.open(sys.stdin.buffer).convert("RGB")
picture.quantize(256, kmeans=8).save(sys.argv[1], optimize=True)
`;

const browser = await launch();
try {
  const page = await browser.open("/playground/", { viewport: { width: 1440, height: 900 }, colorScheme: "dark" });
  await page.waitForSelector("#browser img");
  await page.click("#run");
  await page.getByText("A pan of").waitFor();
  await page.mouse.move(0, 0);
  execFileSync("python", ["-c", TO_PALETTE, OUTPUT], { input: await page.screenshot() });
} finally {
  await browser.close();
}
