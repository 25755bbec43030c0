// The names of a three.js page: its materials, its shadow maps, and the passes and effects of its composer, be that
// three's own or the postprocessing package's.

import { type CallSite, callStack } from "../source.js";
import { watchConstruction } from "./instances.js";
import { addNames, type Scope } from "./scopes.js";

interface Named {
  name?: unknown;
}

interface Effect extends Named {
  update?: unknown;
}

interface Pass extends Named {
  render?: unknown;
  /** Those that an EffectPass merges into one shader. */
  effects?: Effect[];
  recompile?: () => void;
}

interface Renderer {
  renderBufferDirect?: unknown;
  shadowMap?: { render?: unknown };
}

/** A shorter name is a minifier's. */
const SHORTEST_NAME = 4;

const renderers: Renderer[] = [];
/** With where each was constructed. */
const passes = new Map<Pass, CallSite | undefined>();
const drawnPasses = new Set<Pass>();

function nameOf(named: Named | undefined): string | undefined {
  return typeof named?.name === "string" && named.name !== "" ? named.name : undefined;
}

function classOf(object: object): string | undefined {
  const { name } = object.constructor;
  if (name.length >= SHORTEST_NAME && name !== "Object") return name.replace(/^_|\$\d+$/, "");
  return Object.keys(object)
    .map((key) => /^is(\w+Pass)$/.exec(key)?.[1])
    .findLast(Boolean);
}

function effectName(effect: Effect): string {
  return nameOf(effect) ?? classOf(effect) ?? "Effect";
}

function effectsOf(pass: Pass): Effect[] {
  return Array.isArray(pass.effects) ? pass.effects : [];
}

function passScope(pass: Pass): Scope | undefined {
  drawnPasses.add(pass);
  // A subclass that gives no name gets that of its base.
  const name = (pass.name === "Pass" ? classOf(pass) : undefined) ?? nameOf(pass) ?? classOf(pass);
  if (name === undefined) return undefined;
  const effects = effectsOf(pass).map(effectName).join(", ");
  const complete = effects !== "" || name === "RenderPass";
  return { kind: "pass", name: effects ? `${name} (${effects})` : name, complete, site: passes.get(pass) };
}

function drawScope(material?: Named, object?: Named): Scope | undefined {
  const name = nameOf(material) ?? nameOf(object);
  return name === undefined ? undefined : { kind: "draw", name };
}

export function watchThree(): void {
  watchConstruction("renderBufferDirect", (renderer) => renderers.push(renderer));
  watchConstruction("needsSwap", (pass) => {
    const site = callStack().find(({ inLibrary, functionName }) => !inLibrary && !functionName.startsWith("new "));
    passes.set(pass, site);
  });
  addNames((nameCalls) => {
    drawnPasses.clear();
    for (const renderer of renderers) {
      nameCalls(renderer.shadowMap, "render", () => ({ kind: "pass", name: "shadow map", complete: true }));
      nameCalls(renderer, "renderBufferDirect", (_self, _camera, _scene, _geometry, material?: Named, object?: Named) =>
        drawScope(material, object),
      );
    }
    for (const pass of passes.keys()) {
      nameCalls(pass, "render", passScope);
      for (const effect of effectsOf(pass)) {
        nameCalls(effect, "update", (self) => ({ kind: "pass", name: effectName(self) }));
      }
    }
  });
}

/** No timer can tell apart the effects that share a shader, so each is weighed by building that without it. */
export function effectSwitches(): [name: string, set: (on: boolean) => void][] {
  return [...drawnPasses].flatMap((pass) => {
    const effects = effectsOf(pass);
    if (effects.length < 2 || !pass.recompile) return [];
    const off = new Set<Effect>();
    return effects.map((effect): [string, (on: boolean) => void] => [
      effectName(effect),
      (on) => {
        if (on) off.delete(effect);
        else off.add(effect);
        pass.effects = off.size > 0 ? effects.filter((each) => !off.has(each)) : effects;
        pass.recompile?.();
      },
    ]);
  });
}
