// The commands of passes and bundles. A frame has thousands, so each wrapper is one look-up and one call.

import { wrap } from "../wrap.js";
import { activity } from "./activity.js";

const STATE_NAMES = ["setPipeline", "setBindGroup", "setVertexBuffer", "setIndexBuffer", "setImmediates"] as const;
const DRAW_NAMES = [
  "draw",
  "drawIndexed",
  "drawIndirect",
  "drawIndexedIndirect",
  "multiDrawIndirect",
  "multiDrawIndexedIndirect",
  "dispatchWorkgroups",
  "dispatchWorkgroupsIndirect",
] as const;
const PASS_NAMES = [
  "setViewport",
  "setScissorRect",
  "executeBundles",
  "beginOcclusionQuery",
  "pushDebugGroup",
  "popDebugGroup",
  "end",
] as const;

export type StateName = (typeof STATE_NAMES)[number];
export type DrawName = (typeof DRAW_NAMES)[number];
export type PassName = (typeof PASS_NAMES)[number];
export type CommandName = StateName | DrawName | PassName;

export interface Command<Name extends CommandName = CommandName> {
  readonly name: Name;
  readonly parameters: unknown[];
}

/** Gives a command to the browser's own method, unseen by the page's wrappers and ours. */
export type Issue = (name: CommandName, parameters: unknown[]) => void;

/** Each method returns whether the command is still to be issued as the page gave it. */
export interface CommandListener {
  state(name: StateName, parameters: unknown[]): boolean;
  draw(name: DrawName, parameters: unknown[]): boolean;
  other(name: PassName, parameters: unknown[]): boolean;
}

type Methods = Record<CommandName, (...parameters: unknown[]) => unknown>;

const listeners = new WeakMap<object, CommandListener>();
const originals = new Map<unknown, Methods>();

export function listen(encoder: object, listener: CommandListener): void {
  listeners.set(encoder, listener);
}

export function issuerOf(encoder: object): Issue {
  const methods = originals.get(Object.getPrototypeOf(encoder)) ?? (encoder as Methods);
  return (name, parameters) => {
    methods[name].apply(encoder, parameters);
  };
}

export function isState(command: Command): command is Command<StateName> {
  return (STATE_NAMES as readonly string[]).includes(command.name);
}

/** A state change that can be issued later, when the page has put other values in its arrays. */
export function keptState(name: StateName, parameters: unknown[]): Command<StateName> {
  if (name === "setImmediates") return { name, parameters: structuredClone(parameters) };
  const [index, group, offsets, start, length] = parameters as [number, unknown, Iterable<number>?, number?, number?];
  if (name !== "setBindGroup" || offsets === undefined) return { name, parameters };
  const used = start === undefined ? offsets : (offsets as Uint32Array).subarray(start, start + (length ?? 0));
  return { name, parameters: [index, group, [...used]] };
}

export function wrapCommands(): void {
  for (const { prototype } of [GPURenderPassEncoder, GPUComputePassEncoder, GPURenderBundleEncoder]) {
    const methods = prototype as unknown as Methods;
    originals.set(prototype, Object.create(null, Object.getOwnPropertyDescriptors(prototype)) as Methods);
    const drawsNow = prototype !== GPURenderBundleEncoder.prototype;
    for (const name of STATE_NAMES) {
      wrap(
        methods,
        name,
        (original) =>
          function (...parameters: unknown[]) {
            if (listeners.get(this)?.state(name, parameters) ?? true) original.apply(this, parameters);
          },
      );
    }
    for (const name of DRAW_NAMES) {
      wrap(
        methods,
        name,
        (original) =>
          function (...parameters: unknown[]) {
            if (drawsNow) activity.draws++;
            if (listeners.get(this)?.draw(name, parameters) ?? true) original.apply(this, parameters);
          },
      );
    }
    for (const name of PASS_NAMES) {
      wrap(
        methods,
        name,
        (original) =>
          function (...parameters: unknown[]) {
            if (name === "executeBundles") activity.draws++;
            if (listeners.get(this)?.other(name, parameters) ?? true) original.apply(this, parameters);
          },
      );
    }
  }
}
