// What the frame driver needs of each graphics API. An API wraps its prototypes when it is constructed, before the
// page's scripts run. Outside beginFrame() and endFrame() its wrappers only keep track, and change nothing.

import type { Stamps } from "../protocol.js";
import type { Frame } from "./frame.js";

/** What an API knows of the frames of a survey. */
export interface ApiSurvey {
  adapter: string;
  /** The largest that those frames drew to. */
  canvas: HTMLCanvasElement | OffscreenCanvas | undefined;
  hasTimers: boolean;
  timesElements: boolean;
  /** It counts layers in further frames (FrameElement.countsLayers), and not in its elements' descriptions. */
  countsLayersInFrames?: boolean;
  warnings: string[];
  notes: string[];
}

export interface GraphicsApi {
  /** Whether the page has made a context or a device. */
  readonly used: boolean;
  /** A running total of the page's draws and dispatches, inside frames and outside. */
  readonly draws: number;
  /** A running total of the programs or pipelines that the page has begun to compile. */
  readonly compiles: number;
  /** Whether the page is waiting for any of those. */
  readonly compiling: boolean;
  /** A message for the user, if a context or device that the frames drew with is lost. */
  readonly loss: string | undefined;

  /** Forgets earlier frames. Those that follow, until survey(), have `surveying` set. */
  beginSurvey(): void;
  /** Undefined if those frames drew nothing with this API. */
  survey(): ApiSurvey | undefined;

  /** The page's callbacks run between these two, perhaps over several tasks. */
  beginFrame(frame: Frame): void;
  endFrame(frame: Frame): void;
  /** Reads one pixel, and so waits for all that has been drawn. */
  readPixel(): Promise<void> | undefined;
  /** Called after a trial's last read, even if it failed. Returns each frame's readings, in nanoseconds. */
  takeStamps(frames: readonly Frame[]): Promise<Stamps[][]>;
}
