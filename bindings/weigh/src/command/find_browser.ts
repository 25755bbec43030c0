import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";

import { UsageError } from "./console.js";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "brave-browser", "brave"];

function usualPlaces(): string[] {
  switch (process.platform) {
    case "darwin":
      return ["Chromium", "Google Chrome", "Brave Browser"].flatMap((name) =>
        ["/", homedir()].map((folder) => join(folder, `Applications/${name}.app/Contents/MacOS/${name}`)),
      );
    case "win32":
      return [
        "Chromium/Application/chrome.exe",
        "Google/Chrome/Application/chrome.exe",
        "BraveSoftware/Brave-Browser/Application/brave.exe",
      ].flatMap((path) =>
        ["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"]
          .flatMap((variable) => process.env[variable] ?? [])
          .map((folder) => join(folder, path)),
      );
    default:
      return ["/usr/bin/chromium", "/snap/bin/chromium", "/opt/google/chrome/chrome", "/opt/brave.com/brave/brave"];
  }
}

function onPath(command: string): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => folder !== "");
  return folders.map((folder) => resolve(folder, process.platform === "win32" ? `${command}.exe` : command));
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** `flag` is the value of --browser: a path, or a command's name. */
export function findBrowser(flag: string | undefined): string {
  const named = flag ?? process.env.DRUSE_CHROMIUM;
  if (named) {
    const found = [...(basename(named) === named ? onPath(named) : []), resolve(named)].find(isProgram);
    if (!found) throw new UsageError(`${flag ? "--browser " : "DRUSE_CHROMIUM="}${named}: there is no such program`);
    return found;
  }
  const found = [...COMMANDS.flatMap(onPath), ...usualPlaces()].find(isProgram);
  if (!found) throw new Error("no Chromium, Chrome or Brave was found (install one, or name it with --browser)");
  return found;
}
