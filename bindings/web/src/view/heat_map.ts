import { choice } from "../checks.js";
import type { Content, NativeContent } from "../content.js";
import { core } from "../core.js";
import type { RenderLimits } from "../limits.js";
import { Picture } from "../picture.js";
import type { ViewSettings } from "./painter.js";

export type HeatFigure = "cost" | "overdraw";

/** Where in a picture the work is. Its figures are counted, not timed, and go row by row. */
export interface HeatMap {
  readonly columns: number;
  readonly rows: number;
  /** The side of a tile, in the canvas's pixels. */
  readonly tileSize: number;
  /** Each tile's share of the frame's work. They add up to 1. */
  readonly cost: Float32Array;
  /** The layers of paint in each tile. One that covers it counts 1, and one with an edge in it ½. */
  readonly overdraw: Float32Array;
  /** A pixel for each tile, from dark blue for nothing to pale yellow for the most, on a square-root scale. */
  picture(figure?: HeatFigure): Picture;
}

type HeatMapRequest = ViewSettings & { width: number; height: number; limits: RenderLimits };

type NativeHeatMap = Pick<HeatMap, "columns" | "rows" | "tileSize"> &
  Record<HeatFigure, { values: number[]; pixels: Uint8Array<ArrayBuffer> }>;

export interface HeatMapCore {
  countHeatMap(content: NativeContent | null, request: HeatMapRequest): NativeHeatMap;
}

export function countHeatMap(content: Content | null, request: HeatMapRequest): HeatMap {
  const counted = core().countHeatMap(content?.native ?? null, request);
  return {
    ...counted,
    cost: Float32Array.from(counted.cost.values),
    overdraw: Float32Array.from(counted.overdraw.values),
    picture(figure = "cost") {
      choice("figure", figure, ["cost", "overdraw"]);
      return new Picture(counted.columns, counted.rows, counted[figure].pixels.slice());
    },
  };
}
