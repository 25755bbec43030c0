import { byId, onClick } from "../dom.js";
import { count, px } from "../format.js";
import { LINE_PX, Listing, type Mark } from "./listing.js";
import { cut, indexOfPart, type Part, PART_LENGTH, type Place, placed } from "./parts.js";

/** Edits a text of any size, a part at a time, in a textarea: undo, selection and input methods are the browser's. */
export class Editor {
  readonly #scroller = byId("editor");
  readonly #area = byId("text", HTMLTextAreaElement);
  readonly #listing = new Listing();
  #parts = placed([""]);
  #index = 0;
  #marks: readonly Mark[] = [];
  /** A place to scroll to once the editor has a size: on a phone it is behind a tab. */
  #wanted: Place | null = null;

  constructor(edited: () => void) {
    this.#area.addEventListener("input", () => {
      this.#replacePart(this.#area.value);
      edited();
    });
    this.#area.addEventListener("paste", (event) => {
      if (this.#pasteLarge(event)) edited();
    });
    onClick("previous-part", () => {
      this.#open(this.#index - 1);
    });
    onClick("next-part", () => {
      this.#open(this.#index + 1);
    });
    new ResizeObserver(this.#scrollToWanted.bind(this)).observe(this.#scroller);
  }

  get text(): string {
    return this.#parts.map((part) => part.text).join("");
  }

  set text(text: string) {
    this.#parts = placed(cut(withNewlines(text)));
    this.#marks = [];
    this.#wanted = null;
    this.#open(0);
  }

  get length(): number {
    return this.#parts.reduce((sum, part) => sum + part.text.length, 0);
  }

  set marks(marks: readonly Mark[]) {
    this.#marks = marks;
    this.#refresh();
  }

  /** Scrolls to a place. With `focus`, the caret goes there too. */
  reveal(place: Place, { focus = false } = {}): void {
    const index = indexOfPart(this.#parts, place);
    if (index !== this.#index) this.#open(index);
    if (focus) {
      const { offset } = this.#listing.locate(place);
      this.#area.setSelectionRange(offset, offset);
      this.#area.focus({ preventScroll: true });
    }
    this.#wanted = place;
    this.#scrollToWanted();
  }

  /** Reveals a line, and tints it until the marks next change. */
  showLine(line: number): void {
    const found: Mark = { kind: "found", line, column: 0, message: "" };
    this.marks = [...this.#marks.filter((mark) => mark.kind !== "found"), found];
    this.reveal(found);
  }

  get #part(): Part {
    return this.#parts[this.#index] ?? { text: "", line: 1, column: 1 };
  }

  #scrollToWanted(): void {
    const { clientWidth, clientHeight } = this.#scroller;
    if (!this.#wanted || clientHeight === 0) return;
    const { row, inRow } = this.#listing.locate(this.#wanted);
    this.#wanted = null;
    this.#scroller.scrollTo(inRow * this.#listing.columnPx - clientWidth * 0.6, row * LINE_PX - clientHeight / 3);
  }

  #open(index: number): void {
    this.#index = index;
    this.#area.value = this.#part.text;
    this.#area.setSelectionRange(0, 0);
    this.#scroller.scrollTo(0, 0);
    this.#refresh();
  }

  #replacePart(...pieces: string[]): void {
    this.#parts = placed(this.#parts.map((part) => part.text).toSpliced(this.#index, 1, ...pieces));
    this.#refresh();
  }

  /** Takes a paste that the textarea would be slow over, or that is meant to replace more than it holds. */
  #pasteLarge(event: ClipboardEvent): boolean {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    const { value, selectionStart, selectionEnd } = this.#area;
    const replacesFile = selectionEnd - selectionStart === value.length && /<\/svg>\s*$/.test(pasted.slice(-200));
    if (pasted.length <= PART_LENGTH && !(replacesFile && this.#parts.length > 1)) return false;
    event.preventDefault();
    if (replacesFile) {
      this.text = pasted;
    } else {
      this.#replacePart(...cut(value.slice(0, selectionStart) + withNewlines(pasted) + value.slice(selectionEnd)));
      this.#open(this.#index);
    }
    return true;
  }

  #refresh(): void {
    const marks = this.#marks.filter((mark) => mark.line > 0 && indexOfPart(this.#parts, mark) === this.#index);
    this.#listing.show(this.#part, marks);
    // The textarea is as large as its text, so that one scroller moves it and the listing together.
    const { rows, columns } = this.#listing.extent;
    this.#area.style.height = px(rows * LINE_PX);
    this.#area.style.width = `${String(columns + 4)}ch`;
    if (this.#area.scrollWidth > this.#area.clientWidth) this.#area.style.width = px(this.#area.scrollWidth + 32);
    this.#area.scrollTo(0, 0);

    byId("pager").hidden = this.#parts.length === 1;
    byId("part").textContent = `Part ${count(this.#index + 1)} of ${count(this.#parts.length)}`;
    byId("previous-part", HTMLButtonElement).disabled = this.#index === 0;
    byId("next-part", HTMLButtonElement).disabled = this.#index === this.#parts.length - 1;
  }
}

/** As a textarea and an XML parser both read them. */
function withNewlines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
