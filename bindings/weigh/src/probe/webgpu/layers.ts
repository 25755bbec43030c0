// Which elements of a survey have their layers counted. One frame shows which have the most items, and the next
// counts those as each is submitted, while the buffers still hold what it drew.

import { itemsOf } from "../density.js";
import { unobserved } from "./activity.js";
import type { Command } from "./commands.js";
import type { ProbedDevice } from "./devices.js";
import { isIndirect } from "./indirect.js";
import type { PassSurvey } from "./pass_survey.js";
import { countLayers } from "./stencil_count.js";
import { drawArguments, isDirect, primitivesOf } from "./thinning.js";

const MOST_COUNTED = 16;

/** The primitives of an element's draws, or 0 if a lower density leaves them whole. */
function thinnedPrimitives(draws: readonly Command[], topology: GPUPrimitiveTopology, device: ProbedDevice): number {
  let thinned = false;
  let sum = 0;
  for (const command of draws) {
    const { name, parameters } = command;
    const direct = isDirect(name) ? drawArguments(name !== "draw", parameters) : undefined;
    const [vertices = 0, instances = 1] = (isIndirect(name) ? device.indirect.argumentsOf(command) : direct) ?? [];
    const primitives = primitivesOf(vertices, topology);
    thinned ||= itemsOf(instances, primitives, draws.length) !== undefined;
    sum += primitives * instances;
  }
  return thinned ? sum : 0;
}

/** Elements are known from frame to frame by their targets, their pipelines, and their places among their like. */
export class Layers {
  readonly #counted = new Map<string, number>();
  #wanted = new Set<string>();
  readonly #primitives = new Map<string, number>();

  pass({ target, log, elements }: PassSurvey, device: ProbedDevice): void {
    if (!target.renders) return;
    for (const element of elements.values()) {
      const { pipeline, draws } = element;
      let key = `${target.key} ${pipeline.key}`;
      while (this.#primitives.has(key)) key += "+";
      this.#primitives.set(key, thinnedPrimitives(draws, pipeline.topology, device));
      element.layers = () => this.#counted.get(key) ?? 0;
      if (!this.#wanted.has(key) || this.#counted.has(key)) continue;
      this.#counted.set(key, 0);
      const counting = unobserved(() => countLayers(device.device, log, pipeline, target.size));
      device.readWith(counting.then((layers) => this.#counted.set(key, layers)));
    }
  }

  endFrame(): void {
    const thinned = [...this.#primitives].filter(([, primitives]) => primitives > 0).sort(([, a], [, b]) => b - a);
    this.#wanted = new Set([...this.#wanted, ...thinned.slice(0, MOST_COUNTED).map(([key]) => key)]);
    this.#primitives.clear();
  }
}
