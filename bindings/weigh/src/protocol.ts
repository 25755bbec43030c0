// What the page's probe and the command say to each other. The JSON shapes are those of
// include/druse/profile/probe.h, which says what each member means.

export interface SourceLines {
  file: string;
  line: number;
  /** Only for the command, which keeps that part of a minified line. */
  column?: number;
  first_line: number;
  lines: string[];
}

export interface Survey {
  adapter: string;
  width_px: number;
  height_px: number;
  passes: { label: string; source?: SourceLines }[];
  elements: { label: string; pass: number; draws: number; layers_per_pixel?: number; source?: SourceLines }[];
  switches: string[];
  has_timers: boolean;
  times_elements: boolean;
  /** The command sets it, since only a browser's driver can change the ratio. */
  has_pixel_ratio?: boolean;
  timer_period_ns: number;
  warnings: string[];
  notes: string[];
}

export interface Timing {
  kind: "off" | "passes" | "whole" | "element";
  element: number;
}

export interface TrialWindow {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Trial {
  frames: Partial<Timing>[];
  scale: number;
  density: number;
  draw_factor: number;
  window: TrialWindow;
  passes_off: number[];
  elements_off: number[];
  switches_off: number[];
}

export interface Stamps {
  index: number;
  begin_ticks: number;
  end_ticks: number;
}

/** Those of include/druse/counters.h that a page has. */
export interface Counters {
  submits: number;
  buffer_creates: number;
  texture_creates: number;
  bind_group_creates: number;
  pipeline_creates: number;
  other_creates: number;
  buffer_writes: number;
  buffer_write_bytes: number;
  texture_write_bytes: number;
  draw_calls: number;
  dispatches: number;
  pipeline_switches: number;
}

export interface TrialResult {
  elapsed_ms: number;
  frames: { cpu_begin_ms: number; cpu_end_ms: number; stamps: Stamps[]; counters: Counters }[];
}

/** The functions of a config module. They run in the page, and may return promises. */
export interface Hooks {
  /** Called with false before each survey. */
  setIdleSkipping?: (on: boolean) => unknown;
  /** Called with false before each survey. */
  setDynamicResolution?: (on: boolean) => unknown;
  /** Called at the start of every frame. It draws the frame, or makes the page ask for one. */
  frame?: (timeMs: number) => unknown;
  /** Each is called with false before a trial that is without it, and with true after. */
  switches?: Record<string, (on: boolean) => unknown>;
}

/** `globalThis.__druseWeigh` in each frame of a page. The messages of its errors are worded for the user. */
export interface PageProbe {
  configure(hooks: Hooks): void;
  /** Lets the page run until its frames are steady, and leaves it paused. */
  survey(): Promise<Survey>;
  /** Needs a survey, and leaves the page paused. */
  run(trial: Partial<Trial>): Promise<TrialResult>;
  /** Holds back the page's frames, so that it costs nothing. */
  pause(): void;
  resume(): void;
  /** Draws a frame with no change, and returns the surveyed canvas as a PNG in a data URL, if it can be read. */
  picture(): Promise<string | undefined>;
  /** Whether this document has made a WebGL context or a WebGPU device. It finds the iframe to weigh. */
  usesGpu(): boolean;
}
