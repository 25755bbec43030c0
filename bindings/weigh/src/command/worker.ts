// The thread that weighs each point, and has the module write and judge the reports. job.ts is its other half.

import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";

import { loadCore, type NativeReport, unwrap } from "../core.js";
import type { Request, Results, WorkerData, WorkerMessage } from "./job.js";

interface Point {
  readonly name: string;
  readonly report: NativeReport;
  readonly picturePng: Uint8Array;
}

const { job, replies, replied } = workerData as WorkerData;
const core = await loadCore();

function post(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

/** If there is no reply to give, the main thread ends this one. */
function ask(request: string): string {
  post({ request });
  while (Atomics.exchange(replied, 0, 0) === 0) Atomics.wait(replied, 0, 0);
  return receiveMessageOnPort(replies)?.message as string;
}

const askFor = (request: Request) => ask(JSON.stringify(request));
const titled = (point: string, text: string) => (point === "" ? text : `${point}: ${text}`);

function weighPoint(name: string, index: number): Point {
  const progress = (activity: string, shareDone: number) => {
    post({ activity: titled(name, activity), shareDone: (index + shareDone) / job.points.length });
  };
  progress("loading the page", 0);
  askFor({ point: name });
  const options = { name: job.name, workload: name, budgetMs: job.measureMs, costGrid: job.html };
  const report = unwrap(core.weigh({ ...options, ask, progress }));
  const picture = job.html ? askFor({ picture: {} }) : "";
  return { name, report, picturePng: Buffer.from(picture.slice(picture.indexOf(",") + 1), "base64") };
}

function checksOf({ name, report }: Point): Results["checks"] {
  const { budgetMs, baseline } = job;
  return [
    ...(budgetMs === undefined ? [] : [{ title: titled(name, "budget"), ...report.compareWithBudget(budgetMs) }]),
    ...(baseline === undefined
      ? []
      : [{ title: titled(name, "baseline"), ...unwrap(report.compareWithBaseline(baseline)) }]),
  ];
}

const points = job.points.map(weighPoint);
const reports = points.map(({ report }) => report);
const json = core.jsonOfPoints(reports);
// The JSON's top level is the costliest point, and the trace is of the same one.
const costliest = job.points.indexOf((JSON.parse(json) as { workload: string }).workload);
post({
  results: {
    report: job.json ? json : reports.map((report) => report.text()).join("\n"),
    html: job.html ? core.htmlOfPoints(points, job.baseline ?? "") : undefined,
    trace: job.trace ? reports[costliest]?.trace() : undefined,
    checks: points.flatMap(checksOf),
  },
});
