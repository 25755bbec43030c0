// A small panel with a bar for each pass. Labels, bars and times have columns of their own, so none can overlap.

import type { PassStatistics } from "./timeline.js";

export interface HudContents {
  readonly passes: readonly PassStatistics[];
  readonly hottest: string | undefined;
  readonly totalMs: number | undefined;
  readonly remarks: readonly string[];
}

const REFRESH_MS = 250;
const MOST_ROWS = 12;
const STYLE = `
  :host { position: fixed; top: 8px; left: 8px; z-index: 2147483647; pointer-events: none; }
  .panel {
    display: grid; grid-template-columns: minmax(0, max-content) minmax(64px, 1fr) max-content; gap: 3px 8px;
    align-items: center; box-sizing: border-box; width: min(320px, 100vw - 16px); padding: 8px 10px;
    border-radius: 6px; background: #14171ce6; color: #e6e9ef; font: 11px/1.3 ui-monospace, monospace; direction: ltr;
  }
  .label { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .track { height: 8px; background: #ffffff1f; }
  .bar { height: 100%; background: #5aa9f0; }
  .hottest { background: #f5a14b; }
  .time { text-align: right; }
  .heading { font-weight: bold; }
  .label.heading { grid-column: span 2; }
  .remark { grid-column: 1 / -1; color: #b4bac6; overflow-wrap: anywhere; }
`;

function box(className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className });
  element.append(...children);
  return element;
}

function milliseconds(timeMs: number): string {
  return `${timeMs.toFixed(timeMs < 1 ? 3 : 2)} ms`;
}

/** A bar is its pass's share of all the passes, so it fits at any frame rate. */
function rowsOf({ passes, hottest, totalMs, remarks }: HudContents): HTMLElement[] {
  const sumMs = passes.reduce((sum, pass) => sum + pass.averageMs, 0);
  const rows = passes.slice(0, MOST_ROWS).flatMap(({ label, averageMs, belowResolution }) => {
    const bar = box(label === hottest ? "bar hottest" : "bar");
    bar.style.width = `${String(sumMs > 0 ? (100 * averageMs) / sumMs : 0)}%`;
    const time = belowResolution ? "< 1 step" : milliseconds(averageMs);
    return [box("label", label), box("track", bar), box("time", time)];
  });
  const more = passes.length > MOST_ROWS ? [`and ${String(passes.length - MOST_ROWS)} more`] : [];
  return [
    box("label heading", "GPU frame"),
    box("time heading", totalMs === undefined ? "" : milliseconds(totalMs)),
    ...rows,
    ...[...more, ...remarks].map((remark) => box("remark", remark)),
  ];
}

export class Hud {
  readonly element = box("druse-hud");
  readonly #panel = box("panel");
  readonly #contents: () => HudContents;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(contents: () => HudContents) {
    this.#contents = contents;
    // A constructed sheet is allowed where a content security policy forbids <style>.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    const root = this.element.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#panel);
  }

  refresh(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#panel.replaceChildren(...rowsOf(this.#contents()));
  }

  /** Figures that changed in every frame could not be read, and would cost a layout each. */
  refreshSoon(): void {
    if (!this.element.isConnected) return;
    this.#timer ??= setTimeout(() => {
      this.refresh();
    }, REFRESH_MS);
  }

  remove(): void {
    clearTimeout(this.#timer);
    this.element.remove();
  }
}
