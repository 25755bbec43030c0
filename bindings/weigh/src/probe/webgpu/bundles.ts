// Render bundles cannot be changed, so their commands are kept, and a trial executes bundles of its own in their
// place. Those are made in its untimed first frame.

import type { Trial } from "../../protocol.js";
import type { FramePass } from "../frame.js";
import { unobserved } from "./activity.js";
import {
  type Command,
  type CommandListener,
  type DrawName,
  isState,
  type Issue,
  issuerOf,
  keptState,
  listen,
  type StateName,
} from "./commands.js";
import { copyOf, observe } from "./hooks.js";
import type { IndirectDraws } from "./indirect.js";
import { type Pipeline, pipelineOf } from "./pipelines.js";
import { type BundleEcho, Variation } from "./variation.js";

interface Variant {
  readonly kept: GPURenderBundle;
  readonly echo: BundleEcho | undefined;
}

export class Bundle implements CommandListener {
  readonly commands: (Command<StateName> | Command<DrawName>)[] = [];
  /** How many draws each pipeline has. */
  readonly draws = new Map<Pipeline, number>();
  pipelineSwitches = 0;
  readonly #device: GPUDevice;
  readonly #descriptor: GPURenderBundleEncoderDescriptor;
  #pipeline: Pipeline | undefined;
  #variedFor: Trial | undefined;
  readonly #variants = new Map<string, Variant>();

  constructor(device: GPUDevice, descriptor: GPURenderBundleEncoderDescriptor) {
    this.#device = device;
    this.#descriptor = {
      ...copyOf(descriptor, ["depthStencilFormat", "sampleCount", "depthReadOnly", "stencilReadOnly"]),
      colorFormats: [...descriptor.colorFormats],
    };
  }

  state(name: StateName, parameters: unknown[]): boolean {
    this.commands.push(keptState(name, parameters));
    if (name !== "setPipeline") return true;
    this.#pipeline = pipelineOf(parameters[0]);
    this.pipelineSwitches++;
    return true;
  }

  draw(name: DrawName, parameters: unknown[]): boolean {
    this.commands.push({ name, parameters });
    if (this.#pipeline) this.draws.set(this.#pipeline, (this.draws.get(this.#pipeline) ?? 0) + 1);
    return true;
  }

  other(): boolean {
    return true;
  }

  /** What to execute for it, as the pass's bundle number `place`. The pass's elements do not count its draws yet. */
  variant(pass: FramePass, place: number, indirect: IndirectDraws): Variant {
    if (this.#variedFor !== pass.trial) this.#variants.clear();
    this.#variedFor = pass.trial;
    const key = `${String(pass.index)} ${String(place)}`;
    const variant = this.#variants.get(key) ?? unobserved(() => this.#vary(pass, indirect));
    this.#variants.set(key, variant);
    return variant;
  }

  #vary(pass: FramePass, indirect: IndirectDraws): Variant {
    const echoes = pass.trial.draw_factor > 1;
    let echo: Command[] = [];
    let echoedDraws = 0;
    const kept = this.#record((issue) => {
      const variation = new Variation(issue, indirect, echoes);
      const earlier = new Map<string, number>();
      let pipeline: Pipeline | undefined;
      for (const command of this.commands) {
        if (isState(command)) {
          if (command.name === "setPipeline") pipeline = pipelineOf(command.parameters[0]);
          variation.state(command.name, command.parameters);
        } else if (pipeline) {
          const element = pass.element(pipeline.key);
          const draws = earlier.get(pipeline.key) ?? element.draws;
          variation.draw(command, pipeline.topology, { ...element, draws }, pass.trial.density);
          earlier.set(pipeline.key, draws + 1);
        }
      }
      ({ echo, echoedDraws } = variation);
    });
    const replay = (issue: Issue) => {
      for (const { name, parameters } of echo) issue(name, parameters);
    };
    return { kept, echo: echoes ? { bundle: this.#record(replay), draws: echoedDraws } : undefined };
  }

  #record(fill: (issue: Issue) => void): GPURenderBundle {
    const encoder = this.#device.createRenderBundleEncoder(this.#descriptor);
    fill(issuerOf(encoder));
    return encoder.finish();
  }
}

/** By their encoders, and then by what those finish. */
const bundles = new WeakMap<object, Bundle>();

export function bundleOf(bundle: GPURenderBundle): Bundle | undefined {
  return bundles.get(bundle);
}

export function trackBundles(): void {
  observe(GPUDevice.prototype, "createRenderBundleEncoder", (device, encoder, descriptor) => {
    const bundle = new Bundle(device, descriptor);
    bundles.set(encoder, bundle);
    listen(encoder, bundle);
  });
  observe(GPURenderBundleEncoder.prototype, "finish", (encoder, finished) => {
    const bundle = bundles.get(encoder);
    if (bundle) bundles.set(finished, bundle);
  });
}
