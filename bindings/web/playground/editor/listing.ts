import { byId, make } from "../dom.js";
import { px } from "../format.js";
import { lineStarts, type Part, type Place } from "./parts.js";
import { type Token, tokenize } from "./syntax.js";

export interface Mark extends Place {
  readonly kind: "error" | "warning" | "found";
  readonly message: string;
}

/** As in editor.css. */
export const LINE_PX = 20;
/** Drawn beyond the edges, since the browser scrolls before it tells of it. */
const SPARE_LINES = 30;
const SPARE_COLUMNS = 400;

/** What shows through the textarea: the colours, numbers and marks of the lines in sight. */
export class Listing {
  readonly #scroller = byId("editor");
  readonly #gutter = byId("gutter");
  #part: Part = { text: "", line: 1, column: 1 };
  #starts = [0];
  #tokens: Token[] = [];
  #marks: readonly Mark[] = [];

  constructor() {
    const draw = this.#draw.bind(this);
    this.#scroller.addEventListener("scroll", draw);
    new ResizeObserver(draw).observe(this.#scroller);
  }

  /** In lines, and in characters of the longest. */
  get extent(): { rows: number; columns: number } {
    const columns = this.#starts.reduce((most, _, row) => Math.max(most, this.#line(row).length), 0);
    return { rows: this.#starts.length, columns };
  }

  show(part: Part, marks: readonly Mark[]): void {
    if (part.text !== this.#part.text) {
      this.#starts = lineStarts(part.text);
      this.#tokens = tokenize(part.text);
    }
    this.#part = part;
    this.#marks = marks;
    this.#gutter.style.setProperty("--digits", String(String(part.line + this.#starts.length).length));
    this.#draw();
  }

  /** A place's row in the part, and its offsets in that row and in the part. One past the end is the last. */
  locate({ line, column }: Place): { row: number; inRow: number; offset: number } {
    const row = Math.min(line - this.#part.line, this.#starts.length - 1);
    const inRow = Math.min(Math.max(column - (row === 0 ? this.#part.column : 1), 0), this.#line(row).length);
    return { row, inRow, offset: (this.#starts[row] ?? 0) + inRow };
  }

  get columnPx(): number {
    // The advance of the usual monospaced fonts. It only decides what to draw and where to scroll.
    return parseFloat(getComputedStyle(this.#scroller).fontSize) * 0.6;
  }

  #line(row: number): string {
    return this.#part.text.slice(this.#starts[row], (this.#starts[row + 1] ?? Infinity) - 1);
  }

  #draw(): void {
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.#scroller;
    const first = Math.max(0, Math.floor(scrollTop / LINE_PX) - SPARE_LINES);
    const end = Math.min(this.#starts.length, Math.ceil((scrollTop + clientHeight) / LINE_PX) + SPARE_LINES);
    const left = scrollLeft / this.columnPx - SPARE_COLUMNS;
    const right = (scrollLeft + clientWidth) / this.columnPx + SPARE_COLUMNS;
    const highlighted = byId("highlighted");
    highlighted.style.top = px(first * LINE_PX);
    highlighted.replaceChildren(this.#coloured(first, end, left, right));

    const numbers = [];
    const bands = [];
    // An error comes first in the list, and so wins its row.
    const marks = new Map(this.#marks.toReversed().map((mark) => [this.locate(mark).row, mark]));
    for (let row = first; row < end; row++) {
      const mark = marks.get(row);
      const number = make("div", mark?.kind ?? "", String(this.#part.line + row));
      const band = mark && this.#band(mark);
      for (const element of band ? [number, band] : [number]) element.style.top = px(row * LINE_PX);
      numbers.push(number);
      if (band) bands.push(band);
    }
    this.#gutter.replaceChildren(...numbers);
    byId("marks").replaceChildren(...bands);
  }

  /** A minified file has thousands of tokens in a line, so only those between the columns get elements. */
  #coloured(firstRow: number, endRow: number, left: number, right: number): DocumentFragment {
    const { text } = this.#part;
    const from = this.#starts[firstRow] ?? text.length;
    const to = this.#starts[endRow] ?? text.length;
    const fragment = new DocumentFragment();
    let [at, row] = [from, firstRow];
    for (const token of this.#tokens) {
      const [start, end] = [Math.max(token.start, from), Math.min(token.end, to)];
      if (start >= end) continue;
      while ((this.#starts[row + 1] ?? Infinity) <= start) row++;
      const rowStart = this.#starts[row] ?? 0;
      if (start - rowStart > right || end - rowStart < left) continue;
      if (start > at) fragment.append(text.slice(at, start));
      fragment.append(make("span", `syntax-${token.kind}`, text.slice(start, end)));
      at = end;
    }
    fragment.append(text.slice(at, to));
    return fragment;
  }

  /** An unseen copy of the line puts the mark under its character, whatever tabs and wide letters come before. */
  #band(mark: Mark): HTMLElement {
    const { row, inRow } = this.locate(mark);
    const line = this.#line(row);
    const copy = mark.column
      ? [line.slice(0, inRow), make("mark", "", line[inRow] ?? " "), line.slice(inRow + 1)]
      : [line];
    return make("div", mark.kind, ...copy, make("em", "", mark.message));
  }
}
