// What only a survey notes of a pass: its names, its call site, and what it reads and writes.

import type { Description, FrameElement } from "../frame.js";
import { openScopes } from "../libraries/scopes.js";
import { callSite, sourceAt } from "../source.js";
import type { CommandName } from "./commands.js";
import { isTelling, listOf, nameOfTarget, pipelineName } from "./names.js";
import { entryPointOf, type Pipeline } from "./pipelines.js";
import type { Target } from "./target.js";
import { texturesIn } from "./textures.js";

/** What a command encoder tells of the passes in it. */
export interface Surroundings {
  readonly label: string;
  readonly debugGroups: readonly string[];
  /** How many of its passes have drawn. */
  listedPasses: number;
}

/** How often the passes of the latest survey had each label. */
export const labelCounts = new Map<string, number>();

export class PassSurvey {
  readonly target: Target;
  readonly reads = new Set<GPUTexture>();
  /** The offsets of its indirect draws. */
  readonly indirect = new Map<GPUBuffer, number[]>();
  countsSamples = false;
  /** With the library's names for what each drew. */
  readonly #pipelines = new Map<Pipeline, Set<string>>();
  readonly #site = callSite();
  readonly #surroundings: Surroundings;
  readonly #outerGroup: string | undefined;
  readonly #groups: string[] = [];
  /** The outermost of its own debug groups, at each draw. */
  readonly #drawGroups = new Set<string | undefined>();

  constructor(target: Target, surroundings: Surroundings) {
    this.target = target;
    this.#surroundings = surroundings;
    this.#outerGroup = surroundings.debugGroups.at(-1);
    for (const label of new Set([target.label, this.#outerGroup ?? "", surroundings.label])) {
      labelCounts.set(label, (labelCounts.get(label) ?? 0) + 1);
    }
  }

  command(name: CommandName, [first, second]: unknown[]): void {
    if (name === "setBindGroup") for (const texture of texturesIn(second)) this.reads.add(texture);
    if (name === "pushDebugGroup") this.#groups.push(String(first));
    if (name === "popDebugGroup") this.#groups.pop();
    if (name === "beginOcclusionQuery") this.countsSamples = true;
    if (/^(draw|dispatch)/.test(name)) this.#drawGroups.add(this.#groups[0]);
    if (name === "drawIndirect" || name === "drawIndexedIndirect") {
      const offsets = this.indirect.get(first as GPUBuffer) ?? [];
      offsets.push(second as number);
      this.indirect.set(first as GPUBuffer, offsets);
    }
  }

  drawsWith(pipeline: Pipeline, element: FrameElement): void {
    if (this.#pipelines.size === 0) this.#surroundings.listedPasses++;
    // A library may know more than its labels say, as deck.gl does of its layers.
    const scope = openScopes("draw").at(-1)?.name;
    const names = this.#pipelines.get(pipeline) ?? new Set();
    this.#pipelines.set(pipeline, scope === undefined ? names : names.add(scope));
    element.describe ??= () => {
      const { name, source } = entryPointOf(pipeline.stage);
      return { label: listOf(this.#namesOf(pipeline)) ?? `${name}() at ${source.file}:${String(source.line)}`, source };
    };
  }

  writes(attachment: number): boolean {
    return [...this.#pipelines.keys()].some(({ writes }) => writes[attachment]);
  }

  get name(): string {
    // A number that only one frame had counts frames or objects, and would differ in the next run.
    const steady = (label = "") => (labelCounts.get(label) === 1 ? label.replace(/[\s#:_-]*\d+/g, "").trim() : label);
    const own = steady(this.target.label);
    const encoder = steady(this.#surroundings.label);
    // Whoever calls a pass "main" or "compute" means it. Libraries number theirs, or say only what they are.
    if (isTelling(own) || /^(main|compute|render)( pass)?$/i.test(own)) return own;
    const [innerGroup] = this.#drawGroups.size === 1 ? this.#drawGroups : [];
    const told = [
      innerGroup,
      steady(this.#outerGroup),
      this.#surroundings.listedPasses === 1 ? encoder : undefined,
      listOf([...this.#pipelines.keys()].flatMap((pipeline) => this.#namesOf(pipeline))),
    ].find(isTelling);
    // A callback is called as a method of the library that holds it, which says nothing.
    const [caller] = /^\w+$/.exec(this.#site?.functionName ?? "") ?? [];
    return told ?? (own || nameOfTarget(this.target) + (caller ? ` in ${caller}()` : ""));
  }

  describe(): Description {
    const [pipeline] = this.#pipelines.keys();
    const shader = pipeline && entryPointOf(pipeline.stage).source;
    return { label: this.name, source: this.#site ? sourceAt(this.#site) : shader };
  }

  #namesOf(pipeline: Pipeline): string[] {
    const scopes = [...(this.#pipelines.get(pipeline) ?? [])];
    return scopes.length > 0 ? scopes : [pipelineName(pipeline) ?? ""].filter(isTelling);
  }
}
