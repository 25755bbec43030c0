// Names for the passes and elements of one frame of a survey. WebGL has no labels, so the best of these is taken: a
// library's name, one that the page put on an object or in a shader, the function that drew, or what was drawn to.

import type { Description, FrameElement, FramePass } from "../frame.js";
import { openScopes, type Scope } from "../libraries/scopes.js";
import { type CallSite, PassStacks, sourceAt } from "../source.js";
import { labelOf, type Program } from "./programs.js";
import type { Target } from "./targets.js";

const MOST_LISTED = 3;
/** A shorter name is a minifier's, and a longer line is in its output. */
const SHORTEST_NAME = 4;
const LONGEST_LINE = 400;

interface PassFacts {
  readonly target: Target;
  readonly scopes: Scope[];
  readonly stack: CallSite[];
  readonly elements: Drawn[];
}

/** An element of a pass. */
export interface Drawn {
  readonly pass: PassFacts;
  readonly program: Program;
  /** Of the materials or layers that used the program. */
  readonly users: Set<string>;
}

function listed(names: Iterable<string>): string {
  const all = [...new Set(names)];
  const more = all.length - MOST_LISTED;
  return all.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${String(more)} more` : "");
}

function shapeOf({ kind, width, height }: Target): string {
  return kind === "texture" || kind === "depth" ? `${kind} ${String(width)}x${String(height)}` : kind;
}

function functionsOf({ stack }: PassFacts): string[] {
  const names = stack.map((site) => /(\w*)( \[as .*)?$/.exec(site.functionName)?.[1]);
  return names.filter((name): name is string => name !== undefined && name.length >= SHORTEST_NAME);
}

export class Labels {
  private readonly passes = new Map<FramePass, PassFacts>();
  private readonly elements = new Map<FrameElement, Drawn>();
  private readonly stacks = new PassStacks();

  noteDraw(framePass: FramePass, element: FrameElement, program: Program, target: Target): Drawn {
    const drawn = this.elements.get(element) ?? this.addElement(framePass, element, program, target);
    const user = openScopes("draw").at(-1);
    if (user) drawn.users.add(user.name);
    return drawn;
  }

  passLabel(pass: PassFacts): string {
    const { target, scopes, elements } = pass;
    // Layers and materials say more than shaders do.
    const users = elements.flatMap((drawn) => [...drawn.users]);
    const shaders = listed(users.length > 0 ? users : elements.flatMap(({ program }) => program.name() ?? []));
    const innermost = scopes.at(-1);
    if (innermost?.complete) return innermost.name;
    const scope = scopes.find(({ complete }) => !complete);
    if (scope) return elements.length === 1 && shaders !== "" ? `${scope.name} (${shaders})` : scope.name;
    const own = labelOf(target.framebuffer) ?? (shaders || this.ownFunction(pass));
    if (own !== undefined) return own;
    const uniforms = listed(elements.flatMap(({ program }) => this.distinctiveUniforms(program)));
    return uniforms ? `${shapeOf(target)} (${uniforms})` : shapeOf(target);
  }

  elementLabel({ program, users }: Drawn): string {
    const name = program.name();
    const others = [...users].filter((user) => user !== name);
    if (name !== undefined) return others.length > 0 ? `${name} (${listed(users)})` : name;
    if (users.size > 0) return listed(users);
    const uniforms = listed(this.distinctiveUniforms(program));
    return uniforms ? `${program.key} (${uniforms})` : program.key;
  }

  private addElement(framePass: FramePass, element: FrameElement, program: Program, target: Target): Drawn {
    const known = this.passes.get(framePass);
    const pass = known ?? { target, scopes: openScopes("pass"), stack: this.stacks.add(), elements: [] };
    this.passes.set(framePass, pass);
    framePass.describe = () => this.describePass(pass);
    const drawn = { pass, program, users: new Set<string>() };
    pass.elements.push(drawn);
    this.elements.set(element, drawn);
    element.describe = () => this.describeElement(drawn);
    return drawn;
  }

  private describePass(pass: PassFacts): Description {
    const site = pass.scopes.find((scope) => scope.site)?.site ?? this.stacks.ownSite(pass.stack);
    const [first] = pass.elements;
    const source = site && site.column < LONGEST_LINE ? sourceAt(site) : first && this.describeElement(first).source;
    return { label: this.passLabel(pass), source };
  }

  private describeElement(drawn: Drawn): Description {
    const label = this.elementLabel(drawn);
    const stage = drawn.pass.target.kind === "transform feedback" ? "vertex" : "fragment";
    return { label, source: drawn.program.source(drawn.program.name() ?? label, stage) };
  }

  /** The innermost function that drew this pass and no other. */
  private ownFunction(pass: PassFacts): string | undefined {
    const others = [...this.passes.values()].filter((other) => other !== pass).flatMap(functionsOf);
    return others.length > 0 ? functionsOf(pass).find((name) => !others.includes(name)) : undefined;
  }

  /** Those that no other program has, or else all. */
  private distinctiveUniforms(program: Program): string[] {
    const others = new Set([...this.elements.values()].map((drawn) => drawn.program));
    others.delete(program);
    const common = new Set([...others].flatMap((other) => other.uniforms()));
    const own = program.uniforms().filter((name) => !common.has(name));
    return own.length > 0 ? own : program.uniforms();
  }
}
