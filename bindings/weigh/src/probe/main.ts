// The script that druse-weigh adds to each document of a page, ahead of the page's own.

import { watchOnDemandLibraries } from "./libraries/on_demand.js";
import { watchThree } from "./libraries/three.js";
import { DocumentProbe } from "./page_probe.js";
import { watchStalls } from "./stalls.js";
import { watchLoading } from "./steady.js";
import { WebGlApi } from "./webgl/api.js";
import { WebGpuApi } from "./webgpu/api.js";

if (!Object.hasOwn(globalThis, "__druseWeigh")) {
  watchLoading();
  watchOnDemandLibraries();
  watchStalls();
  watchThree();
  Object.defineProperty(globalThis, "__druseWeigh", { value: new DocumentProbe([new WebGlApi(), new WebGpuApi()]) });
}
