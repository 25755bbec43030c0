// Runs codecs.wasm, which reads AVIF and WebP, and writes JPEG and WebP. It is loaded when first needed.

import { integer, knownKeys } from "./checks.js";
import { DruseError, type ErrorCode } from "./errors.js";
import { compileModule } from "./files.js";
import { Lazy } from "./lazy.js";
import type { PictureData } from "./picture.js";
import { want } from "./wanted.js";

/** An instance's memory never shrinks, so one that has grown past this is let go. */
const MOST_KEPT_BYTES = 32 << 20;
/** WASI's error for a bad file descriptor. The libraries can print, and are never asked to. */
const BAD_FILE = 8;

/** What `codecs/module.cc` exports. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  decode(size: number, mostPixels: number): number;
  encode(size: number, width: number, height: number, isJpeg: boolean, quality: number): void;
}

/** What a call gave. `src/image/wasm/codecs_module.cc` reads it too. */
interface Outcome {
  bytes: Uint8Array<ArrayBuffer>;
  width: number;
  height: number;
  spentPixels: number;
  hadCostlySetup: boolean;
  warnings: { message: string; notDrawn: boolean }[];
  /** `number` is the code in C++, if the error is from there. */
  error?: { code: ErrorCode; number?: number; reason: string };
}

function emptyOutcome(): Outcome {
  return { bytes: new Uint8Array(), width: 0, height: 0, spentPixels: 0, hadCostlySetup: false, warnings: [] };
}

class Codecs {
  readonly #exports: Exports;
  #input: Uint8Array = new Uint8Array();
  #outcome = emptyOutcome();

  constructor(module: WebAssembly.Module) {
    const memory = (at: number, size: number) => new Uint8Array(this.#exports.memory.buffer, at, size);
    const text = (at: number, size: number) => new TextDecoder().decode(memory(at, size));
    const druse = {
      takeInput: (at: number) => {
        memory(at, this.#input.length).set(this.#input);
      },
      giveOutput: (at: number, size: number, width: number, height: number, costly: number) => {
        Object.assign(this.#outcome, { bytes: memory(at, size).slice(), width, height, hadCostlySetup: costly !== 0 });
      },
      giveWarning: (at: number, size: number, notDrawn: number) => {
        this.#outcome.warnings.push({ message: text(at, size), notDrawn: notDrawn !== 0 });
      },
      giveError: (number: number, code: number, codeSize: number, reason: number, reasonSize: number) => {
        this.#outcome.error = { number, code: text(code, codeSize) as ErrorCode, reason: text(reason, reasonSize) };
      },
    };
    // Little CMS dates each profile that it opens, and time() would give it whatever lay on the stack.
    const tellEpoch = (_clock: number, _precision: bigint, at: number) => {
      memory(at, BigUint64Array.BYTES_PER_ELEMENT).fill(0);
      return 0;
    };
    const system = new Proxy({}, { get: (_, name) => (name === "clock_time_get" ? tellEpoch : () => BAD_FILE) });
    const imports = { druse, env: system, wasi_snapshot_preview1: system };
    this.#exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.#exports._initialize();
  }

  get isLarge(): boolean {
    return this.#exports.memory.buffer.byteLength > MOST_KEPT_BYTES;
  }

  run(input: Uint8Array, call: (exports: Exports, outcome: Outcome) => void): Outcome {
    const outcome = this.#outcome;
    this.#input = input;
    call(this.#exports, outcome);
    this.#input = new Uint8Array();
    this.#outcome = emptyOutcome();
    return outcome;
  }
}

const compiled = new Lazy(() => compileModule("codecs"));
let idle: Codecs | undefined;

/** It does not throw. An instance that has trapped is not used again. */
function run(module: WebAssembly.Module, ...task: Parameters<Codecs["run"]>): Outcome {
  try {
    const codecs = idle ?? new Codecs(module);
    idle = undefined;
    const outcome = codecs.run(...task);
    if (!codecs.isLarge) idle = codecs;
    return outcome;
  } catch (cause) {
    return { ...emptyOutcome(), error: { code: "io", reason: `codecs.wasm failed: ${String(cause)}` } };
  }
}

/** For C++, which cannot wait for the module. */
export function decodeImage(file: Uint8Array, mostPixels: number): Outcome {
  if (!compiled.value) {
    want(compiled.load());
    return { ...emptyOutcome(), error: { code: "io", reason: "its decoder is not loaded yet" } };
  }
  return run(compiled.value, file, (exports, outcome) => {
    outcome.spentPixels = exports.decode(file.length, mostPixels);
  });
}

export interface EncodeOptions {
  /** From 1 to 100. Without it a JPEG has 90, and a WebP is lossless. */
  quality?: number;
}

async function encode(picture: PictureData, isJpeg: boolean, options: EncodeOptions): Promise<Uint8Array<ArrayBuffer>> {
  knownKeys("options", options, ["quality"]);
  const quality = options.quality === undefined ? 0 : integer("quality", options.quality, 1, 100);
  const { width, height } = picture;
  // The caller may change its pixels while the module loads.
  const pixels = compiled.value ? picture.pixels : picture.pixels.slice();
  const { bytes, error } = run(compiled.value ?? (await compiled.load()), pixels, (exports) => {
    exports.encode(pixels.length, width, height, isJpeg, quality);
  });
  if (error) throw new DruseError(error.code, error.reason);
  return bytes;
}

export function encodeJpeg(picture: PictureData, options: EncodeOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  return encode(picture, true, options);
}

export function encodeWebp(picture: PictureData, options: EncodeOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  return encode(picture, false, options);
}
