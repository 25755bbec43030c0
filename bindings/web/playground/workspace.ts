import { type Drawing, init, parse } from "druse";
import type { DruseView } from "druse/element";
import { attempt, byId, nextFrame, onClick, toast } from "./dom.js";
import { Editor } from "./editor/editor.js";
import { Problems } from "./editor/problems.js";
import { Attachments } from "./files/attachments.js";
import type { Delivery } from "./files/intake.js";
import { savePng, saveSvg } from "./files/save.js";
import { MOST_UNASKED_LENGTH } from "./files/svg_text.js";
import { bytes, count, plural } from "./format.js";
import { FramesPanel } from "./frames/panel.js";
import { BrowserPane } from "./stage/browser_pane.js";
import { HeatOverlay } from "./stage/heat_overlay.js";
import { Toolbar } from "./stage/toolbar.js";

/** The pause in typing after which the source is read again. A slow load waits for a longer one. */
const LEAST_PAUSE_MS = 120;
const MOST_PAUSE_MS = 1500;

/** The open document: it keeps the pictures and the panels in step with the source. */
export class Workspace {
  readonly #view: DruseView;
  readonly #editor = new Editor(this.#edited.bind(this));
  readonly #problems = new Problems(this.#editor);
  readonly #attachments = new Attachments();
  readonly #browser: BrowserPane;
  readonly #heat: HeatOverlay;
  readonly #toolbar: Toolbar;
  readonly #frames: FramesPanel;
  #name = "untitled.svg";
  /** Only the latest delivery and the latest load count, in whatever order they end. */
  #deliveries = 0;
  #loads = 0;
  #lastLoadMs = 0;
  #timer: number | undefined;

  constructor(view: DruseView) {
    this.#view = view;
    this.#browser = new BrowserPane(view);
    this.#heat = new HeatOverlay(view);
    this.#toolbar = new Toolbar(view);
    this.#frames = new FramesPanel(view);
    view.addEventListener("elementclick", ({ element }) => {
      if (element) this.#editor.showLine(element.line);
    });
    onClick("apply", () => this.#load(false));
    byId("text").addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("apply").click();
    });
  }

  /** It gives true if another document is open. */
  async receive(arriving: Promise<Delivery>): Promise<boolean> {
    const delivery = ++this.#deliveries;
    const { document, others } = await arriving;
    const refusals = await this.#attachments.add(others);
    if (delivery !== this.#deliveries) return false;
    if (document) {
      this.#name = document.name;
      this.#editor.text = document.text;
    }
    if (refusals.length > 0) toast(refusals.join("; "));
    else if (!document) toast(`The SVG file can now use ${others.map((file) => file.name).join(", ")}.`);
    await this.#load(document !== undefined);
    return document !== undefined && delivery === this.#deliveries;
  }

  saveSvg(): void {
    saveSvg(this.#name, this.#editor.text);
  }

  savePng(): Promise<void> {
    return savePng(this.#name, this.#view.drawing);
  }

  #edited(): void {
    clearTimeout(this.#timer);
    if (this.#editor.length > MOST_UNASKED_LENGTH) {
      byId("apply").hidden = false;
      return;
    }
    const pauseMs = Math.min(LEAST_PAUSE_MS + 2 * this.#lastLoadMs, MOST_PAUSE_MS);
    this.#timer = setTimeout(attempt, pauseMs, () => this.#load(false));
  }

  async #load(isNew: boolean): Promise<void> {
    clearTimeout(this.#timer);
    const load = ++this.#loads;
    const text = this.#editor.text;
    const source = new Blob([text]);
    const attached = this.#attachments.size > 0 ? [`${plural(this.#attachments.size, "file")} attached`] : [];
    const describe = (...more: string[]) => {
      byId("file").textContent = [this.#name, bytes(source.size), ...attached, ...more].join(" · ");
    };
    byId("apply").hidden = true;
    if (isNew || text.length > MOST_UNASKED_LENGTH) {
      describe("loading");
      // The word is painted before the parser takes the thread, and the module's own loading is not timed.
      await Promise.all([nextFrame().then(nextFrame), init()]);
    }
    const began = performance.now();
    // What will not play is better shown as it ends, since many animations begin with nothing.
    const start = matchMedia("(prefers-reduced-motion: reduce)").matches ? {} : { time: 0 };
    let drawing: Drawing;
    try {
      drawing = await parse(source, { name: this.#name, ...start, ...this.#attachments.loadOptions });
    } catch (error) {
      if (load !== this.#loads) return;
      describe();
      const mark = this.#problems.showError(this.#name, error);
      if (isNew) {
        this.#show(null, true);
        if (mark.line > 0) this.#editor.reveal(mark);
        toast(`${this.#name} cannot be drawn: ${mark.message}`);
      }
      byId("stale").hidden = !this.#view.drawing;
      return;
    }
    if (load !== this.#loads) {
      drawing.dispose();
      return;
    }
    describe(`read in ${count(performance.now() - began)} ms`);
    byId("stale").hidden = true;
    this.#problems.showWarnings(this.#name, drawing.warnings);
    this.#show(drawing, isNew);

    // Druse's picture does not wait for the browser's.
    await this.#view.finished();
    const embedded = await this.#attachments.embedIn(text);
    if (this.#view.drawing === drawing) await this.#browser.show(embedded);
    this.#lastLoadMs = performance.now() - began;
  }

  #show(drawing: Drawing | null, isNew: boolean): void {
    const view = this.#view;
    const { drawing: last, currentTime } = view;
    view.autoplay ||= isNew;
    view.drawing = drawing;
    if (!view.autoplay) view.currentTime = currentTime;
    last?.dispose();
    if (isNew) {
      view.fit();
      this.#browser.clear();
    }
    byId("hovered").textContent = "";
    this.#toolbar.refresh();
    this.#heat.refresh();
    this.#frames.reset();
  }
}
