// Starts headless browsers in throwaway profiles, and ends them.

import { setTimeout } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";

import type { Arguments } from "./arguments.js";
import { reasonOf } from "./console.js";
import { DISABLED_FEATURES_FLAG } from "./features.js";
import { SERVER_DOMAIN } from "./file_server.js";
import { findBrowser } from "./find_browser.js";

/** Playwright's own flags already turn off updates, sync and other background networking. */
const COMMON_FLAGS = [
  `--host-resolver-rules=MAP *.${SERVER_DOMAIN} 127.0.0.1`,
  "--disable-domain-reliability",
  DISABLED_FEATURES_FLAG,
  // Timestamps that are not rounded, an adapter's full name, and WebGL's timer queries.
  "--enable-webgpu-developer-features",
  "--enable-webgl-developer-extensions",
];
/** The second keeps Chromium from calling Google at its start. It is Playwright's, whose list this replaces. */
const VULKAN = "--enable-features=Vulkan,SkipListAccountsWithoutGaiaCookies";
const SOFTWARE_FLAGS = [
  VULKAN,
  "--enable-unsafe-webgpu",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  // A loop of frames may take longer than the GPU process is allowed.
  "--disable-gpu-watchdog",
];
/** Headless Chromium draws in software unless told otherwise. */
const GPU_FLAGS = ["--enable-gpu"];
/** On Linux WebGPU needs Vulkan, and so does WebGL with no display. There is no surface to present to. */
const VULKAN_FLAGS = [VULKAN, "--use-angle=vulkan", "--disable-vulkan-surface"];
/** These expose drivers and features that the browser does not trust with the web. */
const UNSAFE_FLAGS = ["--enable-unsafe-webgpu", "--ignore-gpu-blocklist"];

const CLOSE_TIMEOUT_MS = 3000;

/** Chromium does not start as root with its sandbox on. */
export const HAS_SANDBOX = process.getuid?.() !== 0;

/** Runs in a page. */
export const hasWebGl2 = () => new OffscreenCanvas(1, 1).getContext("webgl2") !== null;

/** On Vulkan, a new browser's first request for an adapter gets none, and a page would take that for an answer. */
async function startWebGpu(browser: Browser): Promise<void> {
  const page = await browser.newPage();
  // WebGPU needs a secure origin. The request is answered here, and reaches no server.
  await page.route("**", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`http://${SERVER_DOMAIN}/`);
  await page.evaluate(async () => {
    if ("gpu" in navigator) await navigator.gpu.requestAdapter();
  });
  await page.close();
}

function launchFailure(executable: string, cause: unknown): Error {
  const log = reasonOf(cause);
  const lastWords = [...log.matchAll(/\[err\] (.+)/g)].at(-1)?.[1] ?? log.split("\n", 1).join("");
  const reason = /sandboxing failed|No usable sandbox/.test(log)
    ? "this system does not let it set up its sandbox (allow user namespaces, or install its setuid helper)"
    : `${lastWords} (name Chromium, Chrome or Brave with --browser)`;
  return new Error(`${executable} did not start: ${reason}`, { cause });
}

export class Browsers {
  /** The page is kept from drivers that the browser blocks. */
  readonly guarded: boolean;
  readonly #options: Arguments;
  readonly #executable: string;
  readonly #launches: Promise<Browser>[] = [];
  #triesVulkan: boolean;

  constructor(options: Arguments, isRemote: boolean) {
    this.guarded = isRemote && !options.software && !options["unsafe-gpu"];
    this.#options = options;
    this.#triesVulkan = process.platform === "linux" && !options.software;
    this.#executable = findBrowser(options.browser);
  }

  /** Each has a browser of its own: an emulated ratio does not reach ResizeObserver's devicePixelContentBoxSize. */
  async newPage(pixelRatio: number): Promise<Page> {
    const launch = this.#launch(pixelRatio);
    this.#launches.push(launch);
    const browser = await launch;
    const page = await this.#open(browser, pixelRatio).catch((error: unknown) => {
      throw launchFailure(this.#executable, error);
    });
    const isFirst = this.#launches.length === 1;
    if (!this.#triesVulkan || !isFirst || (await page.evaluate(hasWebGl2))) return page;
    // With no driver for Vulkan, the browser may still have one for OpenGL, or its own in software.
    this.#triesVulkan = false;
    await browser.close();
    return this.newPage(pixelRatio);
  }

  /** Playwright kills what is left, and removes its profile, when the process exits. */
  async close(): Promise<void> {
    const closings = this.#launches.map(async (launch) => (await launch).close());
    await Promise.race([Promise.allSettled(closings), setTimeout(CLOSE_TIMEOUT_MS)]);
  }

  async #open(browser: Browser, pixelRatio: number): Promise<Page> {
    if (this.#triesVulkan) await startWebGpu(browser);
    const { viewport } = this.#options;
    return browser.newPage({ viewport, deviceScaleFactor: pixelRatio, acceptDownloads: false });
  }

  async #launch(pixelRatio: number): Promise<Browser> {
    // It takes longer to load than a wrong flag takes to refuse.
    const { chromium } = await import("playwright-core");
    const drivers = this.#options.software
      ? SOFTWARE_FLAGS
      : [...GPU_FLAGS, ...(this.#triesVulkan ? VULKAN_FLAGS : []), ...(this.guarded ? [] : UNSAFE_FLAGS)];
    try {
      return await chromium.launch({
        executablePath: this.#executable,
        args: [...COMMON_FLAGS, ...drivers, `--force-device-scale-factor=${String(pixelRatio)}`],
        ignoreDefaultArgs: this.guarded ? ["--enable-unsafe-swiftshader"] : [],
        chromiumSandbox: HAS_SANDBOX,
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      });
    } catch (error) {
      throw launchFailure(this.#executable, error);
    }
  }
}
