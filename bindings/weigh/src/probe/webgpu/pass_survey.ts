// What only a survey notes of a pass: its names, its call site, and what it reads and writes.

import type { Description, FrameElement } from "../frame.js";
import { openScopes } from "../libraries/scopes.js";
import { PassStacks, sourceAt } from "../source.js";
import { texturesIn } from "./bind_groups.js";
import { type Command, type CommandName, isState, keptState } from "./commands.js";
import { isIndirect } from "./indirect.js";
import { isTelling, listOf, nameOfTarget, pipelineName } from "./names.js";
import { entryPointOf, type Pipeline, pipelineOf } from "./pipelines.js";
import type { Target } from "./target.js";

/** What a command encoder tells of the passes in it. */
export interface Surroundings {
  readonly label: string;
  readonly debugGroups: readonly string[];
  /** How many of its passes have drawn. */
  listedPasses: number;
}

/** The draws of equal pipelines. */
interface SurveyedElement {
  readonly pipeline: Pipeline;
  readonly draws: Command[];
  /** A library's names for what they drew. */
  readonly names: Set<string>;
  layers?: () => number;
}

/** How often the passes of the latest survey had each label. */
export const labelCounts = new Map<string, number>();
export const passStacks = new PassStacks();

/** Whoever calls a pass "main" or "pass 2" means it. Libraries count theirs, or say only what they are. */
const PLAIN_BUT_MEANT = /^((compute|render)( pass)?|main([ _-]?pass)?|(main|pass)[ _-]?\d+)$/i;

function namesOf({ pipeline, names }: SurveyedElement): string[] {
  return names.size > 0 ? [...names] : [pipelineName(pipeline) ?? ""].filter(isTelling);
}

export class PassSurvey {
  readonly target: Target;
  readonly reads = new Set<GPUTexture>();
  /** The offsets of its indirect draws. */
  readonly indirect = new Map<GPUBuffer, number[]>();
  countsSamples = false;
  /** By their pipelines' keys. */
  readonly elements = new Map<string, SurveyedElement>();
  /** Its state changes, viewports, scissors and draws, with those of its bundles. */
  readonly log: Command[] = [];
  #pipeline: Pipeline | undefined;
  readonly #stack = passStacks.add();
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

  command(name: CommandName, parameters: unknown[]): void {
    const [first, second] = parameters;
    const command = { name, parameters };
    if (isState(command)) this.log.push(keptState(command.name, parameters));
    if (name === "setViewport" || name === "setScissorRect") this.log.push(command);
    if (name === "setPipeline") this.#pipeline = pipelineOf(first);
    if (name === "setBindGroup") for (const texture of texturesIn(second)) this.reads.add(texture);
    if (name === "pushDebugGroup") this.#groups.push(String(first));
    if (name === "popDebugGroup") this.#groups.pop();
    if (name === "beginOcclusionQuery") this.countsSamples = true;
    if (/^(draw|dispatch)/.test(name) && this.#pipeline) {
      this.log.push(command);
      this.#elementOf(this.#pipeline).draws.push(command);
      this.#drawGroups.add(this.#groups[0]);
    }
    if (isIndirect(name)) {
      const offsets = this.indirect.get(first as GPUBuffer) ?? [];
      offsets.push(second as number);
      this.indirect.set(first as GPUBuffer, offsets);
    }
  }

  drawsWith(pipeline: Pipeline, element: FrameElement): void {
    const surveyed = this.#elementOf(pipeline);
    // A library may know more than its labels say, as deck.gl does of its layers.
    const scope = openScopes("draw").at(-1);
    if (scope) surveyed.names.add(scope.name);
    element.describe ??= () => {
      const { name, source } = entryPointOf(pipeline.stage);
      const label = listOf(namesOf(surveyed)) ?? `${name}() at ${source.file}:${String(source.line)}`;
      return { label, source, layers_per_pixel: surveyed.layers?.() };
    };
  }

  writes(attachment: number): boolean {
    return [...this.elements.values()].some(({ pipeline }) => pipeline.writes[attachment]);
  }

  get name(): string {
    // A number that only one frame had counts frames or objects, and would differ in the next run.
    const steady = (label = "") => (labelCounts.get(label) === 1 ? label.replace(/[\s#:_-]*\d+/g, "").trim() : label);
    const own = steady(this.target.label);
    const encoder = steady(this.#surroundings.label);
    if (isTelling(own) || PLAIN_BUT_MEANT.test(own)) return own;
    const [innerGroup] = this.#drawGroups.size === 1 ? this.#drawGroups : [];
    const told = [
      innerGroup,
      steady(this.#outerGroup),
      this.#surroundings.listedPasses === 1 ? encoder : undefined,
      listOf([...this.elements.values()].flatMap(namesOf)),
    ].find(isTelling);
    // A callback is called as a method of the library that holds it, which says nothing.
    const [caller] = /^\w+$/.exec(passStacks.ownSite(this.#stack)?.functionName ?? "") ?? [];
    return told ?? (own || nameOfTarget(this.target) + (caller ? ` in ${caller}()` : ""));
  }

  describe(): Description {
    const [first] = this.elements.values();
    const shader = first && entryPointOf(first.pipeline.stage).source;
    return { label: this.name, source: sourceAt(passStacks.ownSite(this.#stack)) ?? shader };
  }

  #elementOf(pipeline: Pipeline): SurveyedElement {
    if (this.elements.size === 0) this.#surroundings.listedPasses++;
    const element = this.elements.get(pipeline.key) ?? { pipeline, draws: [], names: new Set() };
    this.elements.set(pipeline.key, element);
    return element;
  }
}
