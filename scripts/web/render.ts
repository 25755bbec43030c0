#!/usr/bin/env node
// `druse render` on the staged npm package, through its public API alone, so that what tests the program can test
// the package. It takes the flags below, and exits as the program does: 1 if a file failed, and 2 for wrong usage.
//
//     scripts/web/render.ts render -w 256 --out-dir out map.svg

import { execFileSync } from "node:child_process";
import { mkdir, readdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

import { DruseError, type FontFamilies, Fonts, parse, type Rect, type Resolver } from "#druse";

const TEXT = { type: "string" } as const;
const TEXTS = { type: "string", multiple: true } as const;
const FLAGS = {
  "out-dir": TEXT,
  width: { ...TEXT, short: "w" },
  height: { ...TEXT, short: "h" },
  "view-box": TEXT,
  background: TEXT,
  "allow-dir": TEXTS,
  languages: TEXT,
  "font-size": TEXT,
  "skip-system-fonts": { type: "boolean" },
  "use-fonts-dir": TEXTS,
  "serif-family": TEXT,
  "sans-serif-family": TEXT,
  "cursive-family": TEXT,
  "fantasy-family": TEXT,
  "monospace-family": TEXT,
} as const;
const FONT_FILE = /\.(ttf|otf|ttc|otc|woff2?)$/i;

function readArguments() {
  try {
    const { values, positionals } = parseArgs({ options: FLAGS, allowPositionals: true });
    const [command, ...files] = positionals;
    const outDir = values["out-dir"];
    if (command !== "render" || outDir === undefined) throw new Error("usage: render --out-dir DIR [FLAG...] FILE...");
    return { flags: values, files, outDir };
  } catch (error) {
    console.error((error as Error).message);
    process.exit(2);
  }
}

const { flags, files, outDir } = readArguments();

const numberOf = (text?: string) => (text === undefined ? undefined : Number(text));
const itemsOf = (list?: string) => list?.split(/[ ,]+/).filter(Boolean);

function viewBox(): Rect | undefined {
  const numbers = itemsOf(flags["view-box"])?.map(Number);
  const [x = NaN, y = NaN, width = NaN, height = NaN] = numbers ?? [];
  return numbers && { x, y, width, height };
}

/** The folders' fonts, and then the machine's with its choice of generic families, as Fontconfig has them. */
async function loadFonts(): Promise<Fonts> {
  const ask = (program: string, ...question: string[]) =>
    flags["skip-system-fonts"] ? "" : execFileSync(program, question, { encoding: "utf8" });
  const family = (generic: "serif" | "sans-serif" | "cursive" | "fantasy" | "monospace") =>
    flags[`${generic}-family`] ?? ask("fc-match", "--format=%{family[0]}", generic);
  const families: FontFamilies = {
    serif: family("serif"),
    sansSerif: family("sans-serif"),
    cursive: family("cursive"),
    fantasy: family("fantasy"),
    monospace: family("monospace"),
  };
  const names: string[] = [];
  for (const folder of flags["use-fonts-dir"] ?? []) {
    names.push(...(await readdir(folder, { recursive: true })).map((name) => path.join(folder, name)).sort());
  }
  names.push(...new Set(ask("fc-list", "--format=%{file}\n").split("\n").sort()));
  const fontFiles = names.filter((name) => FONT_FILE.test(name));
  return Fonts.create(
    fontFiles.map(async (name) => new File([await readFile(name)], name)),
    families,
  );
}

/** Reads regular files under the document's folder and the allowed ones, by their real paths. */
function filesAround(document: string): Resolver {
  return async (url) => {
    const file = await realpath(fileURLToPath(new URL(url, pathToFileURL(document))));
    const allowed = [path.dirname(document), ...(flags["allow-dir"] ?? [])];
    const folders = await Promise.all(allowed.map((folder) => realpath(folder)));
    if (!folders.some((folder) => file.startsWith(path.join(folder, path.sep)))) {
      throw new Error("it is outside the document's folder (allow it with --allow-dir)");
    }
    return (await stat(file)).isFile() ? readFile(file) : null;
  };
}

async function render(file: string, fonts: Fonts): Promise<void> {
  const size = { width: numberOf(flags.width), height: numberOf(flags.height) };
  using drawing = await parse(readFile(file), {
    name: file,
    fonts,
    resolve: filesAround(file),
    languages: itemsOf(flags.languages),
    fontSize: numberOf(flags["font-size"]),
    window: size,
  });
  for (const { file: place, line, message } of drawing.warnings) console.error(`${place}:${String(line)}: ${message}`);
  const picture = await drawing.render({ ...size, viewBox: viewBox(), background: flags.background });
  await writeFile(path.join(outDir, `${path.parse(file).name}.png`), await picture.toPng());
}

const fonts = await loadFonts();
await mkdir(outDir, { recursive: true });
for (const file of files) {
  try {
    await render(file, fonts);
  } catch (error) {
    // Anything else is a fault of the package's, which must not pass for a refusal.
    if (!(error instanceof DruseError)) {
      console.error(file, error);
      process.exit(3);
    }
    console.error(error.file ? error.message : `${file}: ${error.message}`);
    process.exitCode = 1;
  }
}
