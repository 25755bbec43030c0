// Names for passes and pipelines, from the labels that pages and their libraries give.

import { entryPointOf, type Pipeline } from "./pipelines.js";
import type { Target } from "./target.js";
import { canvasOf } from "./textures.js";

/** Words that say what kind of object this is, and not which. A label that has no others names nothing. */
const PLAIN_WORDS = new Set(
  (
    "cached command compute context cs default encoder frag fragment fs group main module pass pipeline render " +
    "shader vert vertex vs wgsl"
  ).split(" "),
);
/** three.js's are like renderPipeline_MeshBasicMaterial_12, where the number depends on what was made before. */
const THREE_PIPELINE = /^(?:render|compute)Pipeline_(.+?)(?:_\d+)?$/;
const MOST_NAMED = 2;

export function isTelling(label: string | undefined): boolean {
  const words = label?.match(/\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+(?!\p{Ll})/gu) ?? [];
  return words.some((word) => !PLAIN_WORDS.has(word.toLowerCase()));
}

export function pipelineName({ object, stage }: Pipeline): string | undefined {
  const label = object.label.replace(THREE_PIPELINE, "$1");
  const entryPoint = entryPointOf(stage).name;
  // One module may hold the shaders of many pipelines.
  const shader = [stage.module.label, entryPoint].filter(isTelling).join(": ");
  return [label, shader].find(isTelling);
}

export function listOf(given: readonly string[]): string | undefined {
  const names = [...new Set(given)];
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(" + ") + (more > 0 ? ` + ${String(more)} more` : "") || undefined;
}

export function nameOfTarget({ output, size }: Target): string {
  if (!output) return "compute pass";
  const { texture } = output;
  if (canvasOf(texture)) return "pass to the canvas";
  return `pass to ${isTelling(texture.label) ? texture.label : `${size.join("x")} ${texture.format}`}`;
}
