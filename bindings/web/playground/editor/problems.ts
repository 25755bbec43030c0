import { DruseError, type SourceLocation, type Warning } from "druse";
import { byId, make, reasonOf } from "../dom.js";
import { plural } from "../format.js";
import type { Editor } from "./editor.js";
import type { Mark } from "./listing.js";

const MOST_LISTED = 100;

/** The error or the warnings of the last load: in a list, as marks in the editor, and in a word or two. */
export class Problems {
  readonly #editor: Editor;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  showWarnings(name: string, warnings: readonly Warning[]): void {
    const marks = warnings.map((warning) => toMark("warning", forThisPage(warning.message), warning, name));
    this.#show(marks, marks.length ? plural(marks.length, "warning") : "No problems");
  }

  showError(name: string, error: unknown): Mark {
    const mark =
      error instanceof DruseError
        ? toMark("error", error.reason, error, name)
        : toMark("error", reasonOf(error), { file: name, line: 0, column: 0 }, name);
    this.#show([mark], "1 error");
    return mark;
  }

  #show(marks: Mark[], summary: string): void {
    this.#editor.marks = marks;
    const verdict = byId("verdict");
    verdict.className = `verdict ${marks[0]?.kind ?? ""}`;
    verdict.textContent = summary;
    byId("problems").replaceChildren(...marks.slice(0, MOST_LISTED).map((mark) => this.#item(mark)));
  }

  #item(mark: Mark): HTMLElement {
    const button = make("button", mark.kind, make("b", "", mark.kind === "error" ? "Error" : "Warning"));
    if (mark.line > 0) {
      button.append(make("code", "", [mark.line, mark.column].filter(Boolean).join(":")));
      button.addEventListener("click", () => {
        this.#editor.reveal(mark, { focus: true });
      });
    }
    button.append(make("span", "", mark.message));
    return make("li", "", button);
  }
}

/** A place in a linked file is none in the editor. */
function toMark(kind: Mark["kind"], message: string, { file, line, column }: SourceLocation, name: string): Mark {
  if (!file || file === name) return { kind, message, line, column };
  return { kind, message: `${[file, line].filter(Boolean).join(":")}: ${message}`, line: 0, column: 0 };
}

/** The package's advice is for programmers. */
function forThisPage(message: string): string {
  return message.replace(/\([^()]* the fonts option\)$/, "(drop a font file here)");
}
