// The command line.

import { parseArgs } from "node:util";

import { reasonOf, UsageError } from "./console.js";

export const HELP = `usage: druse-weigh FILE_OR_URL [FLAG...]

Finds what makes a WebGL2 or WebGPU page slow, without changing the page.

  FILE_OR_URL          An HTML file or a folder with index.html, perhaps with a ?query; or an http or https URL
  --software           Draw on SwiftShader, which needs no GPU
  --json               Print the report as JSON
  --html OUT           Write the report as one page, with a heat map
  --trace OUT          Write the worst and latest frames as a Chrome trace
  --baseline OLD.json  Exit 1 on a regression from this earlier --json output
  --budget-ms MS       Exit 1 if a frame takes significantly longer
  --config FILE        A module that names points to measure, switches, and how to make the page draw
  --seconds S          How long to measure each point; by default 2,000 frames, within 6 to 60 s
  --size WxH           The window, in CSS pixels; 1280x720 by default, and 320x240 with --software
  --root FOLDER        The folder that a file is served from; by default its project's
  --browser PATH       Chromium, Chrome or Brave; by default DRUSE_CHROMIUM, or the first that is found
  --unsafe-gpu         Let a remote page use drivers that the browser blocks, as a local page may
  --timeout S          Give up on a page that takes longer to load or to answer; 120 by default
  --quiet              Print no progress and no warnings
  --version, --help
`;

const FLAGS = {
  software: { type: "boolean", default: false },
  json: { type: "boolean", default: false },
  html: { type: "string" },
  trace: { type: "string" },
  baseline: { type: "string" },
  "budget-ms": { type: "string" },
  config: { type: "string" },
  seconds: { type: "string" },
  size: { type: "string" },
  root: { type: "string" },
  browser: { type: "string" },
  "unsafe-gpu": { type: "boolean", default: false },
  timeout: { type: "string" },
  quiet: { type: "boolean", default: false },
  version: { type: "boolean", default: false },
  help: { type: "boolean", short: "h", default: false },
} as const;

const MOST_SIDE_PX = 8192;

function numberOf(flag: string, text: string | undefined, least: number, most: number): number | undefined {
  if (text === undefined) return undefined;
  const value = Number(text);
  if (text.trim() !== "" && value >= least && value <= most) return value;
  throw new UsageError(`${flag} needs a number from ${String(least)} to ${String(most)}, not "${text}"`);
}

function viewportOf(text: string): { width: number; height: number } {
  const [width = 0, height = 0] = /^(\d+)x(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (Math.min(width, height) >= 1 && Math.max(width, height) <= MOST_SIDE_PX) return { width, height };
  throw new UsageError(`--size needs WxH, with sides from 1 to ${String(MOST_SIDE_PX)}, not "${text}"`);
}

function parse(args: string[]) {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    throw new UsageError(`${reasonOf(error).replace(/\.\s.*/s, "")} (see druse-weigh --help)`);
  }
}

export function readArguments(args: string[]) {
  const { values, positionals } = parse(args);
  const [page = ""] = positionals;
  if (!values.help && !values.version && (page === "" || positionals.length > 1)) {
    throw new UsageError("name one file or URL (see druse-weigh --help)");
  }
  // An unset variable in a script must not turn a check off.
  const [empty] = Object.entries(values).find(([, value]) => value === "") ?? [];
  if (empty) throw new UsageError(`--${empty} needs a value`);
  return {
    ...values,
    page,
    budgetMs: numberOf("--budget-ms", values["budget-ms"], 0, 1e9),
    measureMs: 1000 * (numberOf("--seconds", values.seconds, 0.001, 1e6) ?? 0),
    timeoutMs: 1000 * (numberOf("--timeout", values.timeout, 0.001, 1e6) ?? 120),
    viewport: viewportOf(values.size ?? (values.software ? "320x240" : "1280x720")),
  };
}

export type Arguments = ReturnType<typeof readArguments>;
