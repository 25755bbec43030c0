// One render or compute pass while the page records it inside a frame.

import type { Frame, FrameElement, FramePass } from "../frame.js";
import { cut, hasWindow, type Rectangle, scaled } from "../rectangles.js";
import { bundleOf } from "./bundles.js";
import type { CommandListener, DrawName, Issue, PassName, StateName } from "./commands.js";
import { isState, issuerOf } from "./commands.js";
import type { ProbedDevice } from "./devices.js";
import type { PassSurvey } from "./pass_survey.js";
import { type Attachments, type Pipeline, pipelineOf } from "./pipelines.js";
import type { Target } from "./target.js";
import type { Slot } from "./timers.js";
import { type BundleEcho, Variation, variesDraws } from "./variation.js";

export interface PassSetup {
  readonly frame: Frame;
  readonly device: ProbedDevice;
  readonly target: Target;
  readonly slot: Slot | undefined;
  /** Only in the frames of a survey. */
  readonly survey: PassSurvey | undefined;
  /** Called when the pass has ended, and its command encoder can be used again. */
  readonly ended: () => void;
}

export class Pass implements CommandListener {
  readonly setup: PassSetup;
  /** Undefined until it draws or dispatches. */
  listed: FramePass | undefined;
  readonly #issue: Issue;
  readonly #variation: Variation | undefined;
  #pipeline: Pipeline | undefined;
  #element: FrameElement | undefined;
  #attachments: Attachments | undefined;
  #bundles = 0;
  /** As the page has set them. A viewport ends with its range of depths. */
  #viewport: readonly [...Rectangle, number, number];
  #scissor: Rectangle;
  #reshaped = false;

  constructor(encoder: object, setup: PassSetup) {
    this.setup = setup;
    const { frame, device, target } = setup;
    this.#issue = issuerOf(encoder);
    const echoes = frame.trial.draw_factor > 1 && target.renders;
    this.#variation = variesDraws(frame.trial) ? new Variation(this.#issue, device.indirect, echoes) : undefined;
    this.#scissor = [0, 0, ...target.size];
    this.#viewport = [...this.#scissor, 0, 1];
  }

  state(name: StateName, parameters: unknown[]): boolean {
    if (name === "setPipeline") {
      this.#pipeline = pipelineOf(parameters[0]);
      this.#element = undefined;
      this.setup.frame.counters.pipeline_switches++;
    }
    this.setup.survey?.command(name, parameters);
    this.#variation?.state(name, parameters);
    return !this.#variation;
  }

  draw(name: DrawName, parameters: unknown[]): boolean {
    const pipeline = this.#pipeline;
    if (!pipeline) return true;
    const { frame, target, survey } = this.setup;
    const listed = this.listed ?? this.#list(pipeline);
    const element = (this.#element ??= this.#elementOf(listed, pipeline));
    survey?.command(name, parameters);
    this.#variation?.draw({ name, parameters }, pipeline.topology, element, listed.trial.density);
    element.draws++;
    if (target.renders) frame.counters.draw_calls++;
    else frame.counters.dispatches++;
    return !this.#variation;
  }

  other(name: PassName, parameters: unknown[]): boolean {
    this.setup.survey?.command(name, parameters);
    switch (name) {
      case "setViewport":
        this.#viewport = parameters as [...Rectangle, number, number];
        if (this.#reshaped) this.#issueViewport();
        return !this.#reshaped;
      case "setScissorRect":
        this.#scissor = parameters as [...Rectangle];
        if (this.#reshaped) this.#issueScissor();
        return !this.#reshaped;
      case "executeBundles":
        this.#execute([...(parameters[0] as Iterable<GPURenderBundle>)]);
        return false;
      case "end":
        this.#end();
        return false;
      default:
        return true;
    }
  }

  /** Only at its first draw is it known which of the survey's passes this is, and so what to change. */
  #list(pipeline: Pipeline): FramePass {
    const { frame, target, survey } = this.setup;
    const listed = (this.listed = frame.beginPass(target.key, pipeline.key, target.identity));
    // It takes its place in the frame when it is submitted.
    frame.passes.pop();
    this.#attachments = pipeline.attachments;
    if (survey) listed.describe = () => survey.describe();
    this.#reshaped = target.size[0] > 0 && (listed.trial.scale < 1 || hasWindow(listed.trial));
    if (this.#reshaped) {
      this.#issueViewport();
      this.#issueScissor();
    }
    return listed;
  }

  #elementOf(listed: FramePass, pipeline: Pipeline): FrameElement {
    const element = listed.element(pipeline.key);
    this.setup.survey?.drawsWith(pipeline, element);
    return element;
  }

  #issueViewport(): void {
    const [x, y, width, height, ...depths] = this.#viewport;
    this.#issue("setViewport", [...scaled([x, y, width, height], this.setup.frame.trial.scale), ...depths]);
  }

  #issueScissor(): void {
    const { window, scale } = this.setup.frame.trial;
    this.#issue("setScissorRect", [...scaled(cut(this.#scissor, window, ...this.setup.target.size), scale)]);
  }

  #execute(given: GPURenderBundle[]): void {
    const { frame, device, survey } = this.setup;
    const echoes: BundleEcho[] = [];
    const executed = given.flatMap((object) => {
      const bundle = bundleOf(object);
      const [first] = bundle?.draws.keys() ?? [];
      if (!bundle || !first) return object;
      const listed = this.listed ?? this.#list(first);
      const varies = !listed.off && variesDraws(listed.trial);
      const variant = varies ? bundle.variant(listed, this.#bundles++, device.indirect) : undefined;
      if (variant?.echo) echoes.push(variant.echo);
      for (const [pipeline, draws] of bundle.draws) {
        this.#elementOf(listed, pipeline).draws += draws;
        frame.counters.draw_calls += draws;
      }
      frame.counters.pipeline_switches += bundle.pipelineSwitches;
      if (survey) for (const { name, parameters } of bundle.commands) survey.command(name, parameters);
      return listed.off ? [] : (variant?.kept ?? object);
    });
    this.#issue("executeBundles", [executed]);
    this.#pipeline = undefined;
    this.#variation?.executed(echoes);
  }

  #drawAgain(): void {
    if (!this.#variation?.echoedDraws || !this.#attachments) return;
    const { echo, echoedDraws } = this.#variation;
    const { specks } = this.setup.device;
    this.#issue("setScissorRect", [0, 0, 0, 0]);
    for (const { name, parameters } of specks ? echo.filter(isState) : echo) this.#issue(name, parameters);
    specks?.draw(this.#issue, this.#attachments, echoedDraws);
  }

  #end(): void {
    for (let extra = 1; extra < (this.listed?.trial.draw_factor ?? 1); extra++) this.#drawAgain();
    this.#issue("end", []);
    this.setup.ended();
  }
}
