import type { DrawingElement } from "druse";
import type { DruseView } from "druse/element";
import { byId, onClick } from "../dom.js";
import { count, px } from "../format.js";

/** The controls under the pictures, and the paper behind them. */
export class Toolbar {
  readonly #view: DruseView;

  constructor(view: DruseView) {
    this.#view = view;
    onClick("zoom-in", () => {
      view.zoomBy(2);
    });
    onClick("zoom-out", () => {
      view.zoomBy(1 / 2);
    });
    onClick("fit", view.fit.bind(view));
    onClick("compare", () => {
      const side = byId("browser-side");
      side.hidden = !side.hidden;
      byId("compare").ariaPressed = String(!side.hidden);
    });
    onClick("play", () => {
      const play = view.paused;
      // Without autoplay, it stays paused through edits.
      view.autoplay = play;
      if (play) view.play();
      else view.pause();
      this.refresh();
    });
    for (const type of ["viewchange", "ended"]) view.addEventListener(type, this.refresh.bind(this));
    view.addEventListener("elementhover", ({ element }) => {
      byId("hovered").textContent = element && describe(element);
    });
  }

  refresh(): void {
    const { drawing, paused, transform } = this.#view;
    const zoom = transform.a;
    byId("zoom").textContent = drawing && (zoom < 100 ? `${count(zoom * 100)}%` : `${count(zoom)}×`);

    const play = byId("play");
    play.hidden = !drawing || (drawing.duration === 0 && !drawing.endless);
    byId("browser-manner").textContent = `an <img>, ${play.hidden ? "redrawn at rest" : "on its own clock"}`;
    play.ariaLabel = play.title = paused ? "Play" : "Pause Druse's picture";
    const icon = play.querySelector("use");
    const href = `icons.svg#${paused ? "play" : "pause"}`;
    if (icon?.getAttribute("href") !== href) icon?.setAttribute("href", href);

    // A pixel in, so that it makes no fringe round an opaque picture.
    const [left, top] = [transform.e + 1, transform.f + 1];
    const [width, height] = drawing ? [drawing.width * zoom - 2, drawing.height * zoom - 2] : [0, 0];
    const clip = `rect(${[top, left + width, top + height, left].map(px).join(" ")})`;
    for (const paper of document.querySelectorAll<HTMLElement>(".paper")) paper.style.clipPath = clip;
  }
}

function describe({ tag, id, line }: DrawingElement): string {
  return `<${tag}${id ? ` id="${id}"` : ""}> line ${count(line)}`;
}
