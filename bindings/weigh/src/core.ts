// Loads weigh.wasm, in Node.js and in browsers, and declares what native/ binds.

import createModule from "./glue.js";
import type { TimelineCore } from "./profiler/timeline.js";

/** What a bound function returns if it can fail. */
export type Outcome<T> = { readonly value: T } | { readonly error: string };

export function unwrap<T>(outcome: Outcome<T>): T {
  if ("error" in outcome) throw new Error(outcome.error);
  return outcome.value;
}

export interface Comparison {
  readonly regressions: readonly string[];
  readonly notes: readonly string[];
}

/** A `profile::Report` in the module's memory, until `delete()`. */
export interface NativeReport {
  text(): string;
  json(): string;
  trace(): string;
  compareWithBaseline(baselineJson: string): Outcome<Comparison>;
  compareWithBudget(budgetMs: number): Comparison;
  delete(): void;
}

/** `profile::WeighOptions`, and the other end of a `RemoteProbe`. Its functions must not throw. */
export interface WeighHost {
  readonly name: string;
  readonly workload: string;
  readonly budgetMs: number;
  readonly costGrid: boolean;
  ask(request: string): string;
  progress(activity: string, shareDone: number): void;
}

/** What `native/weigh.cc` binds. */
interface WeighCore {
  weigh(host: WeighHost): Outcome<NativeReport>;
  emptyReport(workload: string): NativeReport;
  jsonOfPoints(reports: readonly NativeReport[]): string;
  /** The picture and the baseline may be empty. */
  htmlOfPoints(points: readonly { report: NativeReport; picturePng: Uint8Array }[], baselineJson: string): string;
}

export type Core = WeighCore & TimelineCore;

async function readModule(url: URL): Promise<BufferSource> {
  // An import of "node:fs" would trouble bundlers.
  if (url.protocol === "file:" && typeof process === "object") {
    return process.getBuiltinModule("node:fs/promises").readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load weigh.wasm: ${url.href} answered ${String(response.status)}`);
  return response.arrayBuffer();
}

async function load(): Promise<Core> {
  // Bundlers find and copy a file only where it is named in just this form.
  const compiled = await WebAssembly.compile(await readModule(new URL("./weigh.wasm", import.meta.url)));
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) => {
      WebAssembly.instantiate(compiled, imports).then(receive).catch(reject);
    };
    createModule({ instantiateWasm }).then((module) => {
      resolve(module as unknown as Core);
    }, reject);
  });
}

let loading: Promise<Core> | undefined;

/** It is loaded once for each thread. After a failure the next call tries again. */
export function loadCore(): Promise<Core> {
  return (loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}
