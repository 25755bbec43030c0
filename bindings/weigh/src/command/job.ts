// weigh() is synchronous, and a browser's driver is not. So it runs in a worker, which sleeps until each reply.

import { on } from "node:events";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";

import type { Comparison } from "../core.js";
import type { Trial } from "../protocol.js";

export interface Job {
  readonly name: string;
  readonly points: readonly string[];
  /** For each point, or 0 to let weigh() choose. */
  readonly measureMs: number;
  readonly json: boolean;
  readonly html: boolean;
  readonly trace: boolean;
  readonly baseline: string | undefined;
  readonly budgetMs: number | undefined;
}

export interface Results {
  /** For standard output. */
  readonly report: string;
  readonly html: string | undefined;
  readonly trace: string | undefined;
  readonly checks: readonly (Comparison & { readonly title: string })[];
}

/** Those of a `RemoteProbe`, and two of the command's own. */
export type Request =
  | { survey: object }
  | { run: Trial }
  | { set_pixel_ratio: number }
  | { point: string }
  | { picture: object };

export type WorkerMessage = { request: string } | { activity: string; shareDone: number } | { results: Results };

export interface WorkerData {
  readonly job: Job;
  readonly replies: MessagePort;
  /** Its one number is 1 while a reply waits in the port. */
  readonly replied: Int32Array;
}

export interface JobHost {
  answer(request: Request): Promise<string>;
  progress(activity: string, shareDone: number): void;
}

export async function runJob(job: Job, host: JobHost): Promise<Results> {
  const { port1, port2 } = new MessageChannel();
  const workerData: WorkerData = { job, replies: port2, replied: new Int32Array(new SharedArrayBuffer(4)) };
  const worker = new Worker(new URL("./worker.js", import.meta.url), { workerData, transferList: [port2] });
  try {
    for await (const [message] of on(worker, "message") as AsyncIterable<[WorkerMessage]>) {
      if ("results" in message) return message.results;
      if ("activity" in message) {
        host.progress(message.activity, message.shareDone);
        continue;
      }
      port1.postMessage(await host.answer(JSON.parse(message.request) as Request));
      Atomics.store(workerData.replied, 0, 1);
      Atomics.notify(workerData.replied, 0);
    }
    throw new Error("the worker ended with no report");
  } finally {
    await worker.terminate();
  }
}
