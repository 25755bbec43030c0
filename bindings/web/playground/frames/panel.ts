import type { Frame } from "druse";
import type { DruseView } from "druse/element";
import { byId, make, onChoice, onClick, toast } from "../dom.js";
import { bytes, count, milliseconds, plural } from "../format.js";
import { Chart, CHART_FRAMES } from "./chart.js";
import { runPan } from "./pan.js";

/** Figures that change faster cannot be read, and the panel's own layout would slow the frames. */
const UPDATE_MS = 100;

/** Frame times, passes and counters, and the choice of back end. */
export class FramesPanel {
  readonly #view: DruseView;
  readonly #chart = new Chart();
  #timesMs: number[] = [];
  /** A picture's first frame also encodes its paths, so it is kept apart from the others. */
  #firstMs: number | undefined;
  #latest: Frame | null = null;
  /** The result of a pan, which stays until the user moves the view or changes the picture. */
  #pan: { timesMs: number[]; rate: number; view: string } | null = null;
  #updateIsDue = false;

  constructor(view: DruseView) {
    this.#view = view;
    view.addEventListener("frame", ({ frame }) => {
      this.#add(frame);
    });
    view.addEventListener("backendchange", () => {
      if (view.canvasView) view.canvasView.profiling = true;
      this.reset();
    });
    view.addEventListener("viewchange", () => {
      if (this.#pan?.view !== JSON.stringify(view.transform)) this.#pan = null;
    });
    view.addEventListener("error", (event) => {
      event.preventDefault();
      toast(event.message);
    });
    onChoice("backend-choice", this.#choose.bind(this));
    onClick("run", this.#run.bind(this));
  }

  /** Times of another picture or back end are not mixed with those to come. */
  reset(): void {
    this.#timesMs = [];
    this.#firstMs = undefined;
    this.#latest = this.#pan = null;
    this.#update();
  }

  #add(frame: Frame): void {
    if (!this.#view.drawing) return;
    if (frame.drawn) {
      this.#latest = frame;
      if (this.#firstMs === undefined) this.#firstMs = frame.cpuMs;
      else this.#timesMs = [...this.#timesMs, frame.cpuMs].slice(-CHART_FRAMES);
    } else if (this.#latest) {
      // A GPU's readings come after the frame that they are of.
      this.#latest = { ...this.#latest, passes: frame.passes, timers: frame.timers };
    }
    if (this.#updateIsDue) return;
    this.#updateIsDue = true;
    setTimeout(() => {
      this.#updateIsDue = false;
      this.#update();
    }, UPDATE_MS);
  }

  async #choose(backend: string): Promise<void> {
    const view = this.#view;
    const [before, canvasView] = [view.backend, view.canvasView];
    view.backend = backend as DruseView["backend"];
    await view.finished();
    if (view.canvasView !== canvasView || view.backend !== backend) return;
    // It could not be had, and the element's error has said why.
    view.backend = before;
    for (const radio of byId("backend-choice").querySelectorAll("input")) radio.checked = radio.value === before;
  }

  async #run(): Promise<void> {
    const view = this.#view;
    if (!view.drawing) throw new Error("There is no picture to pan until the source has no error.");
    const button = byId("run", HTMLButtonElement);
    button.disabled = true;
    try {
      await view.finished();
      this.#timesMs = [];
      this.#pan = null;
      let timesMs: number[] = [];
      const seconds = await runPan(view, CHART_FRAMES, () => (timesMs = this.#timesMs));
      // A busy GPU skips steps, which are no frames.
      this.#pan = { timesMs, rate: timesMs.length / seconds, view: JSON.stringify(view.transform) };
      this.#update();
    } finally {
      button.disabled = false;
    }
  }

  #update(): void {
    const { canvasView } = this.#view;
    if (!canvasView) return;
    const onCpu = canvasView.backend === "cpu";
    const { backend, adapterName } = canvasView;
    // The CPU also stands in for a GPU whose shaders are not compiled yet.
    const standsIn = onCpu && ["tile", "slug"].includes(this.#view.backend) ? ", standing in for the GPU" : "";
    byId("drawn-by").textContent = onCpu ? adapterName + standsIn : `WebGPU, ${backend} · ${adapterName}`;
    byId("passes-unit").textContent = onCpu ? "mean ms" : "GPU ms";
    this.#showTimes(onCpu);
    byId("passes").replaceChildren(...(this.#latest ? passRows(this.#latest) : []));
    byId("timers").textContent = this.#latest && !onCpu ? aboutTimers(this.#latest) : "";
    byId("counters").replaceChildren(...(this.#latest ? counterRows(this.#latest) : []));
  }

  #showTimes(onCpu: boolean): void {
    const pan = this.#pan;
    const timesMs = pan?.timesMs ?? this.#timesMs;
    const sorted = timesMs.toSorted((a, b) => a - b);
    const middle = (sorted.length - 1) / 2;
    const median = ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
    const shown = (ms = NaN) => (Number.isNaN(ms) ? "–" : milliseconds(ms));
    byId("median").textContent = shown(median);
    byId("worst").textContent = shown(sorted.at(-1));
    byId("third-name").textContent = pan ? "Page's rate" : "First frame";
    byId("third").textContent = pan ? count(pan.rate) : shown(this.#firstMs);
    byId("third-unit").textContent = pan ? "fps" : "ms";
    this.#chart.show(timesMs, pan !== null);

    const frames = timesMs.length > 0 ? `${pan ? "A pan of" : "The last"} ${plural(timesMs.length, "frame")}. ` : "";
    byId("method").textContent = onCpu
      ? `${frames}A time is Druse's for drawing a frame and handing it to the canvas, on one thread.`
      : `${frames}A time is Druse's for recording and submitting a frame. The GPU's own work is under Passes.`;
  }
}

function passRows({ passes }: Frame): HTMLElement[] {
  const total = passes.reduce((sum, pass) => sum + pass.averageMs, 0);
  return passes.map(({ label, averageMs }) => {
    const element = row(label, averageMs < 1 ? averageMs.toFixed(2) : milliseconds(averageMs));
    element.style.setProperty("--share", `${String((100 * averageMs) / total || 0)}%`);
    return element;
  });
}

function aboutTimers({ timers, passes }: Frame): string {
  if (timers?.verdict === "untrusted") return `These timers cannot be believed: ${timers.reasons.join("; ")}.`;
  if (timers?.verdict === "coarse") return `The timers move in steps of ${timers.resolutionMs.toPrecision(2)} ms.`;
  return passes.length > 0 ? "" : "The GPU's timers have given no readings.";
}

function row(name: string, value: string): HTMLElement {
  return make("div", "", make("dt", "", name), make("dd", "", value));
}

function counterRows({ counters, damage, backend, memoryBytes }: Frame): HTMLElement[] {
  const { bufferCreates, textureCreates, bindGroupCreates, pipelineCreates, otherCreates } = counters;
  const rows = [
    row("Redrawn", `${String(damage.width)} × ${String(damage.height)}`),
    row("Paths encoded", count(counters.pathEncodes)),
    row("Memory", bytes(memoryBytes)),
    row("GPU submits", count(counters.submits)),
    row("GPU objects made", count(bufferCreates + textureCreates + bindGroupCreates + pipelineCreates + otherCreates)),
    row("Uploaded", bytes(counters.bufferWriteBytes + counters.textureWriteBytes)),
  ];
  if (backend === "cpu") return rows;
  return [...rows, row("Dispatches", count(counters.dispatches)), row("Draw calls", count(counters.drawCalls))];
}
