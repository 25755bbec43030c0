// The page's programs: their sources, the names in those, and whether any is still compiling.

import type { SourceLines } from "../../protocol.js";
import { programNames } from "../libraries/scopes.js";
import { linesAround } from "../source.js";
import type { Contexts } from "./context.js";
import { GL } from "./natives.js";

const COMPLETION_STATUS = 0x91b1;
/** three.js gives a material's name, which may be empty, and its type. */
const NAME_DEFINITIONS = ["SHADER_NAME", "SHADER_TYPE"].map((name) => new RegExp(`^[ \\t]*#define[ \\t]+${name}[ \\t]+(\\S.*)`, "m"));
const STAGE_SUFFIX = /[-_ .](vertex|fragment|vert|frag|vs|fs)([-_ ]shader)?$/i;
const UNIFORM = /\buniform\s+(?:(?:lowp|mediump|highp)\s+)?\w+\s+(\w+)/g;

const keys = new Map<string, string>();

/** A name that the page has put on a WebGL object, itself or as Spector.js's convention has it. */
export function labelOf(object: object | null): string | undefined {
  const { label, name, __SPECTOR_Metadata } = (object ?? {}) as Record<string, unknown>;
  const candidates = [label, name, (__SPECTOR_Metadata as { name?: unknown } | undefined)?.name];
  return candidates.find((each): each is string => typeof each === "string" && each !== "");
}

export class Program {
  /** Equal for programs with the same sources. */
  readonly key: string;
  readonly samples: boolean;
  deleted = false;

  constructor(
    private readonly handle: WebGLProgram,
    private readonly vertex: string,
    private readonly fragment: string,
  ) {
    const sources = `${vertex}\0${fragment}`;
    this.key = keys.get(sources) ?? `program ${String(keys.size + 1)}`;
    keys.set(sources, this.key);
    this.samples = /sampler(2D|3D|Cube)/.test(sources);
  }

  name(): string | undefined {
    const defined = NAME_DEFINITIONS.flatMap((pattern) =>
      [this.fragment, this.vertex].map((source) => pattern.exec(source)?.[1]),
    ).find(Boolean);
    const given = labelOf(this.handle) ?? programNames.get(this.handle);
    return given ?? defined?.replace(/\/\/.*/, "").trim().replace(STAGE_SUFFIX, "");
  }

  uniforms(): string[] {
    return [...new Set([...`${this.fragment}\n${this.vertex}`.matchAll(UNIFORM)].flatMap((match) => match[1] ?? []))];
  }

  /** The start of its fragment shader's main(), or of its vertex shader's if that is all that runs. */
  source(name: string, stage: "vertex" | "fragment"): SourceLines {
    const text = this[stage];
    const line = text.slice(0, Math.max(text.search(/\bvoid\s+main\s*\(/), 0)).split("\n").length;
    return linesAround(`${name} (${stage} shader)`, text, line);
  }
}

export class Programs {
  private readonly linked = new WeakMap<WebGLProgram, Program>();
  /** Those that the page has asked after, and been told are not ready (KHR_parallel_shader_compile). */
  private readonly awaited = new Set<WebGLProgram>();

  constructor(contexts: Contexts) {
    const { awaited } = this;
    contexts.observe("linkProgram", (context, handle: unknown) => {
      if (!(handle instanceof WebGLProgram)) return;
      const { native } = context;
      const shaders = native.getAttachedShaders(handle) ?? [];
      const [vertex = "", fragment = ""] = [GL.VERTEX_SHADER, GL.FRAGMENT_SHADER].map((type) => {
        const shader = shaders.find((each) => types.get(each) === type);
        return shader ? (sources.get(shader) ?? "") : "";
      });
      const program = new Program(handle, vertex, fragment);
      if (context.program && context.program === this.linked.get(handle)) context.program = program;
      this.linked.set(handle, program);
      contexts.compiles++;
      if (contexts.frame) contexts.frame.counters.pipeline_creates++;
    });
    // A shader that has been deleted can still be linked, but asking after it is an error.
    const types = new WeakMap<WebGLShader, unknown>();
    const sources = new WeakMap<WebGLShader, string>();
    contexts.intercept(
      "createShader",
      (original) =>
        function (...parameters) {
          const shader = original.apply(this, parameters);
          if (shader instanceof WebGLShader) types.set(shader, parameters[0]);
          return shader;
        },
    );
    contexts.observe("shaderSource", (_context, shader: unknown, source: unknown) => {
      if (shader instanceof WebGLShader) sources.set(shader, String(source));
    });
    contexts.intercept(
      "getProgramParameter",
      (original) =>
        function (...parameters) {
          const result = original.apply(this, parameters);
          const [handle, name] = parameters as unknown as [WebGLProgram, number];
          if (name === COMPLETION_STATUS && result === false) awaited.add(handle);
          else awaited.delete(handle);
          return result;
        },
    );
    contexts.observe("deleteProgram", (_context, handle: WebGLProgram) => {
      awaited.delete(handle);
      const program = this.of(handle);
      if (program) program.deleted = true;
    });
  }

  get compiling(): boolean {
    return this.awaited.size > 0;
  }

  of(handle: WebGLProgram | null): Program | undefined {
    return handle ? this.linked.get(handle) : undefined;
  }
}
