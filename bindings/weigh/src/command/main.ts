#!/usr/bin/env node
// The command druse-weigh.

import { readFileSync } from "node:fs";
import { constants } from "node:os";

import { loadCore, unwrap } from "../core.js";
import { type Arguments, HELP, readArguments } from "./arguments.js";
import { Browsers, HAS_SANDBOX } from "./browsers.js";
import { loadConfig } from "./config_module.js";
import { eraseBar, message, print, reasonOf, Ticker, UsageError } from "./console.js";
import { Driver } from "./driver.js";
import { type Results, runJob } from "./job.js";
import { checkOutputs, save } from "./outputs.js";
import { openSite } from "./site.js";

const EXIT = { done: 0, failed: 1, usage: 2 };

let browsers: Browsers | undefined;

/** A baseline that cannot be compared is better refused before the measuring than after it. */
async function readBaseline(file: string, points: readonly string[]): Promise<string> {
  const core = await loadCore();
  try {
    const baseline = readFileSync(file, "utf8");
    for (const workload of points) {
      const report = core.emptyReport(workload);
      unwrap(report.compareWithBaseline(baseline));
      report.delete();
    }
    return baseline;
  } catch (error) {
    throw new UsageError(`--baseline ${file}: ${reasonOf(error)}`);
  }
}

/** Returns whether all passed. */
function announce(checks: Results["checks"]): boolean {
  for (const { title, notes, regressions } of checks) {
    for (const note of notes) message(`${title}: ${note}`);
    for (const regression of regressions) message(`${title}: regression: ${regression}`);
  }
  return checks.every(({ regressions }) => regressions.length === 0);
}

async function weighPage(options: Arguments): Promise<number> {
  const warn = (text: string) => {
    if (!options.quiet) message(`warning: ${text}`);
  };
  const site = await openSite(options.page, options.root);
  const protectInputs = () => {
    checkOutputs(options, [...site.files(), ...[options.config, options.baseline].flatMap((file) => file ?? [])]);
  };
  protectInputs();
  const config = await loadConfig(options.config);
  const baseline = options.baseline === undefined ? undefined : await readBaseline(options.baseline, config.points);
  browsers = new Browsers(options, site.isRemote);
  if (site.isRemote && !HAS_SANDBOX) warn("as root the browser has no sandbox, so weigh only pages that you trust");

  const driver = new Driver(options, site, config, browsers);
  const ticker = new Ticker();
  const { json, measureMs, budgetMs } = options;
  const outputs = { json, html: options.html !== undefined, trace: options.trace !== undefined };
  const results = await runJob(
    { name: site.name, points: config.points, measureMs, baseline, budgetMs, ...outputs },
    {
      async answer(request) {
        const reply = await driver.answer(request);
        if ("survey" in request) protectInputs();
        return reply;
      },
      progress(activity, shareDone) {
        if (!options.quiet) ticker.show(activity, shareDone);
      },
    },
  );
  for (const problem of driver.problems()) warn(`page: ${problem}`);
  await print(results.report);
  const passed = announce(results.checks);
  protectInputs();
  if (options.trace && results.trace) save(options.trace, results.trace);
  if (options.html && results.html) save(options.html, results.html);
  return passed ? EXIT.done : EXIT.failed;
}

async function run(): Promise<number> {
  const options = readArguments(process.argv.slice(2));
  if (!options.help && !options.version) return weighPage(options);
  const manifest = readFileSync(new URL("../../package.json", import.meta.url), "utf8");
  await print(options.help ? HELP : `druse-weigh ${(JSON.parse(manifest) as { version: string }).version}\n`);
  return EXIT.done;
}

/** Resolves with the exit status that a shell would give. */
function interruption(): Promise<number> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(signal, () => {
        message("druse-weigh: interrupted");
        resolve(128 + constants.signals[signal]);
      });
    }
  });
}

const status = await Promise.race([interruption(), run()]).catch((error: unknown) => {
  const isUsage = error instanceof UsageError;
  message(`druse-weigh: ${isUsage ? "" : "error: "}${reasonOf(error)}`);
  return isUsage ? EXIT.usage : EXIT.failed;
});
await browsers?.close();
eraseBar();
process.exit(status);
