import { byId, make } from "../dom.js";

export const CHART_FRAMES = 60;
const BUDGET_MS = 1000 / 60;

/** A bar for each recent frame, the newest last. */
export class Chart {
  readonly #bars = Array.from({ length: CHART_FRAMES }, () => make("i", ""));

  constructor() {
    byId("bars").append(...this.#bars);
  }

  /** A series that `isWhole` fills the width, however few frames it has. */
  show(timesMs: readonly number[], isWhole: boolean): void {
    const topMs = Math.max(BUDGET_MS * 1.4, ...timesMs.map((ms) => ms * 1.1));
    for (const [index, bar] of this.#bars.entries()) {
      const ms = timesMs[index] ?? 0;
      bar.style.transform = `scaleY(${String(ms / topMs)})`;
      bar.hidden = isWhole && index >= timesMs.length;
      bar.className = ms > BUDGET_MS ? "late" : "";
    }
    const invites = !isWhole && timesMs.length <= 4;
    byId("invitation").hidden = !invites;
    byId("budget").hidden = invites;
    byId("budget").style.bottom = `${String((100 * BUDGET_MS) / topMs)}%`;
  }
}
