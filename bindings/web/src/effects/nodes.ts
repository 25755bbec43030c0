import { finiteNumbers, type Numbers } from "../arrays.js";
import { choice, finite, integer, knownKeys, mismatch, text } from "../checks.js";
import { DruseError } from "../errors.js";
import type { Size } from "../pixels.js";
import type { Graph } from "./graph.js";
import type { NativeNodeOptions } from "./native.js";
import { nativeOperation, type Operations } from "./operations.js";

// Each is in the order of its enumeration in C++.
const FORMATS = ["rgba8unorm", "rgba16float"] as const;
const COLOR_SPACES = ["srgb", "linear-rgb"] as const;

export interface EffectNodeOptions {
  /** For messages and pass times. */
  label?: string;
  /** Its picture's size, which by default is the output's. */
  width?: number;
  height?: number;
  /** By default it keeps at least the precision of "rgba16float", and may be fused into its reader. */
  format?: (typeof FORMATS)[number];
  /** What a built-in computes in. By default "srgb". */
  colorSpace?: (typeof COLOR_SPACES)[number];
}

export function nativeNodeOptions(options: EffectNodeOptions, output: Size): NativeNodeOptions {
  knownKeys("options", options, ["label", "width", "height", "format", "colorSpace"]);
  return {
    label: text("label", options.label ?? ""),
    width: integer("width", options.width ?? output.width),
    height: integer("height", options.height ?? output.height),
    format: options.format === undefined ? undefined : choice("format", options.format, FORMATS),
    colorSpace: choice("colorSpace", options.colorSpace ?? "srgb", COLOR_SPACES),
  };
}

/** A picture in a graph of effects. It remembers how it was made, so that it can be made again on a new device. */
export abstract class EffectNode {
  /** @internal */
  readonly graph: Graph;
  /** @internal */
  readonly inputs: (EffectNode | undefined)[] = [];

  /** @internal */
  constructor(graph: Graph) {
    this.graph = graph;
  }

  /**
   * Adds its twin in C++, with no inputs, and returns that one's number.
   * @internal
   */
  abstract create(): number;

  /** @internal */
  protected get id(): number {
    return this.graph.idOf("this node", this);
  }

  /** Nodes that read it lack that input until they are connected again. */
  remove(): void {
    this.graph.remove(this);
  }
}

/** A node that has inputs. */
export abstract class ReadingNode extends EffectNode {
  /** Makes `from` its input of that number, counted from 0. */
  connect(from: EffectNode, input = 0): void {
    this.graph.native.connect(this.id, integer("input", input, 0, 7), this.graph.idOf("from", from));
    this.inputs[input] = from;
  }
}

export class OperationNode<Type extends keyof Operations = keyof Operations> extends ReadingNode {
  readonly type: Type;
  readonly #options: NativeNodeOptions;
  #values: Operations[Type];
  #operation: object;

  /** @internal */
  constructor(graph: Graph, type: Type, values: Operations[Type], options: NativeNodeOptions) {
    super(graph);
    this.type = type;
    this.#options = options;
    this.#operation = nativeOperation(type, values);
    this.#values = { ...values };
  }

  /** New values for the next frame. Those that are left out stay. It compiles and creates nothing. */
  set(values: Partial<Operations[Type]>): void {
    if (typeof values !== "object") throw mismatch("values", "an object", values);
    const merged = { ...this.#values, ...values };
    const operation = nativeOperation(this.type, merged);
    this.graph.native.setOperation(this.id, operation);
    this.#values = merged;
    this.#operation = operation;
  }

  /** @internal */
  create(): number {
    return this.graph.native.addOperation(this.#operation, this.#options);
  }
}

export class FilterNode extends ReadingNode {
  #list: string;

  /** @internal */
  constructor(graph: Graph, list: string) {
    super(graph);
    this.#list = text("the filter list", list);
  }

  /** Another list. That is an edit, so on a device it can take a frame to show. If it is wrong the old one stays. */
  set(list: string): void {
    this.graph.idOf("this node", this);
    if (text("the filter list", list) === this.#list) return;
    this.graph.replace(this, this.#add(list));
    this.#list = list;
  }

  /** @internal */
  create(): number {
    return this.#add(this.#list);
  }

  #add(list: string): number {
    const { native, settings } = this.graph;
    if (/url\(/i.test(list)) {
      throw new DruseError("unsupported", "a filter list cannot have url(): build that filter from operations");
    }
    if (!/^\s*(none)?\s*$/i.test(list)) return native.addFilter(list);
    return native.addOperation(nativeOperation("offset", { dx: 0, dy: 0 }), nativeNodeOptions({}, settings.size));
  }
}

/** By the names of the members of the shader's `struct Parameters`. A vector is an array. */
export type ShaderParameters = Readonly<Record<string, number | Numbers>>;

export class ShaderNode extends ReadingNode {
  readonly #options: NativeNodeOptions;
  readonly #parameters = new Map<string, number[]>();
  #code: string;
  /** Edits of the code take turns, so that each hears its own verdict. */
  #lastEdit: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(graph: Graph, code: string, options: NativeNodeOptions) {
    super(graph);
    this.#code = text("the shader's code", code);
    this.#options = { ...options, label: options.label || "shader" };
  }

  /** New values for the next frame. They outlast edits of the code. It compiles and creates nothing. */
  set(parameters: ShaderParameters): void {
    if (Object(parameters) !== parameters) throw mismatch("parameters", "an object", parameters);
    for (const [name, value] of Object.entries(parameters)) {
      const components = typeof value === "object" ? Array.from(finiteNumbers(name, value)) : [finite(name, value)];
      this.graph.native.setParameter(this.id, name, components);
      this.#parameters.set(name, components);
    }
  }

  /** Compiles other code while frames go on. If that fails it rejects, and the old code stays. */
  setCode(code: string): Promise<void> {
    const edit = this.#lastEdit.then(() => this.#compile(text("the shader's code", code)));
    this.#lastEdit = edit.catch(() => undefined);
    return edit;
  }

  /** @internal */
  create(): number {
    const { native } = this.graph;
    const id = native.addShader(this.#code, this.#options);
    for (const [name, components] of this.#parameters) {
      try {
        native.setParameter(id, name, components);
      } catch {
        // It was set for earlier code, and the present code has no such member.
      }
    }
    return id;
  }

  async #compile(code: string): Promise<void> {
    // What is wrong with the graph as it is may be just what this code mends.
    await this.graph.compiled().catch(() => undefined);
    const former = this.#code;
    this.#give(code);
    try {
      await this.graph.compiled();
    } catch (error) {
      this.#give(former);
      throw error;
    }
  }

  #give(code: string): void {
    this.graph.native.setShader(this.id, this.#options.label, code);
    this.#code = code;
  }
}

/** Shows what its input was in the frame before, and starts transparent. That input may depend on it. */
export class FeedbackNode extends ReadingNode {
  readonly #options: NativeNodeOptions;

  /** @internal */
  constructor(graph: Graph, options: NativeNodeOptions) {
    super(graph);
    this.#options = options;
  }

  /** Makes it transparent again. */
  clear(): void {
    this.graph.native.clear(this.id);
  }

  /** @internal */
  create(): number {
    return this.graph.native.addFeedback(this.#options);
  }
}
