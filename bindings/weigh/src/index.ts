export type { Config } from "./config.js";
export { PassProfiler, type PassProfilerOptions, type StageOf } from "./profiler/pass_profiler.js";
export type { LostSamples, WebGlStage, WebGpuStage } from "./profiler/stages.js";
export type { PassStatistics } from "./profiler/timeline.js";
