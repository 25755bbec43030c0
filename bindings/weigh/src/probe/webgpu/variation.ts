// The commands of a pass or a bundle, as a trial varies them: without what is switched off, at its density, and with
// the extra draws of its draw factor.

import type { Trial } from "../../protocol.js";
import { itemsOf, keepsDraw } from "../density.js";
import type { FrameElement } from "../frame.js";
import { type Command, type DrawName, type Issue, keptState, type StateName } from "./commands.js";
import { type IndirectDraws, isIndirect } from "./indirect.js";
import { drawArguments, isDirect, onePrimitive, thinned } from "./thinning.js";

export interface BundleEcho {
  readonly bundle: GPURenderBundle;
  readonly draws: number;
}

export function variesDraws(trial: Trial): boolean {
  return trial.density < 1 || trial.draw_factor > 1 || trial.passes_off.length + trial.elements_off.length > 0;
}

/** A later state change with the same slot replaces this one. */
export function slotOf(command: Command<StateName>): unknown {
  const { name, parameters } = command;
  if (name === "setBindGroup") return parameters[0];
  if (name === "setVertexBuffer") return -1 - (parameters[0] as number);
  return name === "setImmediates" ? command : name;
}

export class Variation {
  /**
   * All that was issued, with each draw cut to one primitive. It is played again after the last draw, since one empty
   * scissor then serves them all, and a bundle can have none of its own.
   */
  readonly echo: Command[] = [];
  /** How many draws that is, with those of any bundles. */
  echoedDraws = 0;
  readonly #issue: Issue;
  readonly #indirect: IndirectDraws;
  readonly #echoes: boolean;
  /** State changes wait here while their draw may be left out. */
  readonly #held = new Map<unknown, Command<StateName>>();
  #holding = true;

  constructor(issue: Issue, indirect: IndirectDraws, echoes: boolean) {
    this.#issue = issue;
    this.#indirect = indirect;
    this.#echoes = echoes;
  }

  state(name: StateName, parameters: unknown[]): void {
    if (this.#holding) {
      const command = keptState(name, parameters);
      this.#held.set(slotOf(command), command);
      return;
    }
    this.#issue(name, parameters);
    if (this.#echoes) this.echo.push(keptState(name, parameters));
  }

  /** `element.draws` does not count this one yet. */
  draw(command: Command<DrawName>, topology: GPUPrimitiveTopology, element: FrameElement, density: number): void {
    const kept = element.off ? [] : density < 1 ? this.#thinned(command, topology, element, density) : [command];
    this.#holding = kept.length === 0 || density < 1;
    if (kept.length === 0) return;
    if (this.#held.size > 0) this.#issueHeld();
    for (const { name, parameters } of kept) this.#issue(name, parameters);
    if (!this.#echoes) return;
    this.echoedDraws++;
    const { name, parameters } = command;
    if (isIndirect(name)) {
      this.echo.push({ name, parameters: this.#indirect.onePrimitive() });
    } else if (isDirect(name)) {
      this.echo.push({ name, parameters: onePrimitive(drawArguments(name !== "draw", parameters), topology) });
    }
  }

  /** Executing bundles resets a pass's state. */
  executed(echoes: readonly BundleEcho[]): void {
    this.#held.clear();
    if (echoes.length > 0) this.echo.push({ name: "executeBundles", parameters: [echoes.map(({ bundle }) => bundle)] });
    for (const { draws } of echoes) this.echoedDraws += draws;
  }

  #issueHeld(): void {
    for (const command of this.#held.values()) {
      this.#issue(command.name, command.parameters);
      if (this.#echoes) this.echo.push(command);
    }
    this.#held.clear();
  }

  #thinned(command: Command<DrawName>, topology: GPUPrimitiveTopology, element: FrameElement, density: number) {
    const { name, parameters } = command;
    if (name.startsWith("dispatch")) return [command];
    let parts: Command<DrawName>[] | undefined;
    if (isIndirect(name)) {
      parts = this.#indirect.thinned(command, topology, density);
    } else if (isDirect(name)) {
      const draws = thinned(drawArguments(name !== "draw", parameters), topology, density);
      parts = draws?.map((draw) => ({ name, parameters: [...draw] }));
    }
    const dropped = itemsOf(0, 0, element.surveyedDraws) === "draws" && !keepsDraw(element.draws, density);
    return parts ?? (dropped ? [] : [command]);
  }
}
