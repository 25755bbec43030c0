// The defaults here fit a 32-bit memory, which is at most 4 GiB and often less. docs/limits.md says what each counts.

import { integer, knownKeys } from "./checks.js";
import { DruseError } from "./errors.js";

const MIB = 2 ** 20;

/** Loading or an edit fails with the code "limit" past any of these. Each counts all that a drawing links to. */
export interface LoadLimits {
  /** Of the source, linked files and data URLs, after decompression. */
  bytes: number;
  /** Text made by replacing XML entities. */
  entityBytes: number;
  /** Text made by replacing CSS variables. */
  variableBytes: number;
  /** Each copy that a `use`, marker, clip, mask or pattern makes counts again. */
  elements: number;
  /** Depth of elements, through references too. */
  nesting: number;
  /** Read from path data and lists of points. */
  segments: number;
  dashes: number;
  /** Vertices that get a marker. */
  markers: number;
  /** Tests of an element against part of a CSS selector. */
  selectorSteps: number;
  /** Decoded pixels. */
  imagePixels: number;
  /** Calls of `resolve`. */
  links: number;
}

/** A picture fails with the code "limit" past any of these. */
export interface RenderLimits {
  /** Its width times its height. */
  pixels: number;
  /** Shading a pixel of one shape counts 1, and edges, dashes and layers count in proportion. */
  drawingWork: number;
  /** The samples that its filters read. */
  filterWork: number;
  /** The renderer's working memory. It draws in smaller parts to keep within this, if that is enough. */
  memoryBytes: number;
}

/** The default, and the most that it can be raised to. */
type Ranges<Limits> = Record<keyof Limits, readonly [usual: number, most?: number]>;

const LOAD_RANGES: Ranges<LoadLimits> = {
  bytes: [128 * MIB, 2048 * MIB - 1],
  entityBytes: [32 * MIB],
  variableBytes: [64 * MIB],
  elements: [800_000],
  // WebAssembly recurses on the engine's own stack, whose size no page can choose.
  nesting: [192, 1024],
  segments: [8_000_000],
  dashes: [2_500_000],
  markers: [250_000],
  selectorSteps: [100_000_000],
  imagePixels: [64 * MIB, 512 * MIB - 1],
  links: [1000],
};

const RENDER_RANGES: Ranges<RenderLimits> = {
  pixels: [64 * MIB, 512 * MIB - 1],
  drawingWork: [20_000_000_000],
  filterWork: [20_000_000_000],
  memoryBytes: [1024 * MIB],
};

function withDefaults<Name extends string>(ranges: Ranges<Record<Name, number>>, given: Partial<Record<Name, number>>) {
  const names = Object.keys(ranges) as Name[];
  knownKeys("limits", given, names);
  const limits = {} as Record<Name, number>;
  for (const name of names) {
    const [usual, most = Number.MAX_SAFE_INTEGER] = ranges[name];
    limits[name] = integer(`limits.${name}`, given[name] ?? usual, 0, most);
  }
  return limits;
}

export function loadLimits(given: Partial<LoadLimits> = {}): LoadLimits {
  return withDefaults(LOAD_RANGES, given);
}

export function renderLimits(given: Partial<RenderLimits> = {}): RenderLimits {
  return withDefaults(RENDER_RANGES, given);
}

export function pastLimit<Name extends string>(limits: Record<Name, number>, name: Name, file = ""): DruseError {
  return new DruseError("limit", `past the limit of ${String(limits[name])} ${name} (raise it with limits.${name})`, {
    file,
  });
}
