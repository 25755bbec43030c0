import type { HeatFigure, HeatMap } from "druse";
import type { DruseView } from "druse/element";
import { attempt, byId, onChoice } from "../dom.js";
import { px } from "../format.js";
import { Rest } from "./rest.js";

/** From no work to the most. It grows lighter all the way, and so reads without its hues. */
const RAMP = ["#08052899", "#5a1480bf", "#c82f62d1", "#fa8b1ee0", "#fffab4eb"];

/** The work in each tile of the view, over Druse's picture. It is counted again when the view comes to rest. */
export class HeatOverlay {
  readonly #view: DruseView;
  readonly #canvas = byId("heat", HTMLCanvasElement);
  readonly #ramp = paintRamp(byId("legend-ramp", HTMLCanvasElement));
  #figure: HeatFigure | null = null;
  readonly #rest = new Rest(() => {
    attempt(this.#survey.bind(this));
  });
  #changes = 0;

  constructor(view: DruseView) {
    this.#view = view;
    onChoice("heat-choice", (value) => {
      this.#figure = value === "off" ? null : (value as HeatFigure);
      this.refresh();
    });
    for (const type of ["viewchange", "backendchange"]) view.addEventListener(type, this.refresh.bind(this));
  }

  /** Hides a map that is no longer true of the picture, and makes another. */
  refresh(): void {
    this.#changes++;
    this.#canvas.hidden = true;
    if (this.#figure && this.#view.drawing) this.#rest.moved();
    else byId("legend").hidden = true;
  }

  async #survey(): Promise<void> {
    const [changes, figure, { canvasView, drawing }] = [this.#changes, this.#figure, this.#view];
    if (!figure || !canvasView || !drawing) return;
    const map = await canvasView.heatMap();
    if (changes === this.#changes) this.#paint(map, figure, canvasView.pixelRatio);
  }

  #paint(map: HeatMap, figure: HeatFigure, pixelRatio: number): void {
    const values = map[figure];
    const most = values.reduce((a, b) => Math.max(a, b), 0);
    const image = new ImageData(map.columns, map.rows);
    new Uint32Array(image.data.buffer).set(
      Uint32Array.from(values, (value) => this.#ramp[Math.round((value / most || 0) * (this.#ramp.length - 1))] ?? 0),
    );
    this.#canvas.width = map.columns;
    this.#canvas.height = map.rows;
    this.#canvas.getContext("2d")?.putImageData(image, 0, 0);
    this.#canvas.style.width = px((map.columns * map.tileSize) / pixelRatio);
    this.#canvas.style.height = px((map.rows * map.tileSize) / pixelRatio);
    this.#canvas.hidden = byId("legend").hidden = false;

    const tile = `${String(map.tileSize)} px tile`;
    byId("legend-title").textContent =
      figure === "cost" ? `Share of the counted work, by ${tile}` : `Layers shaded, by ${tile}`;
    byId("legend-most").textContent = figure === "cost" ? `${(100 * most).toPrecision(2)}%` : most.toLocaleString("en");
  }
}

/** Paints the legend, and gives its pixels, so that the map has the very same colours. */
function paintRamp(canvas: HTMLCanvasElement): Uint32Array {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser has no 2D canvas");
  const gradient = context.createLinearGradient(0, 0, canvas.width, 0);
  for (const [index, colour] of RAMP.entries()) gradient.addColorStop(index / (RAMP.length - 1), colour);
  context.fillStyle = gradient;
  context.fillRect(0, 0, canvas.width, 1);
  return new Uint32Array(context.getImageData(0, 0, canvas.width, 1).data.buffer);
}
