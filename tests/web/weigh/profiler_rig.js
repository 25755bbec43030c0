// Runs in the page: PassProfiler, a device with timestamps, and ways to dictate and to watch what it does.

import { kitFor, patch, requestDevice } from "./webgpu_kit.js";

export { PassProfiler } from "druse-weigh";
export { kitFor, patch, requestDevice };
export const kit = kitFor(await requestDevice({ requiredFeatures: ["timestamp-query"] }));

export function stage(label, more) {
  return { label, colorAttachments: [kit.attachment()], render: (pass) => kit.triangles(pass, kit.red), ...more };
}

/** Draws frames whose timers read as given, in milliseconds by label. */
export async function framesOf(profiler, frames) {
  for (const frame of frames) {
    let clock = 2n ** 63n + 1n;
    const stamps = Object.values(frame).flatMap((timeMs) => [clock, (clock += BigInt(timeMs * 1e6))]);
    const undo = patch(GPUBuffer.prototype, "getMappedRange", () => BigUint64Array.from(stamps).buffer);
    profiler.frame(Object.keys(frame).map((label) => ({ label, compute() {} })));
    await profiler.flush();
    undo();
  }
}

/** How often `work` creates, submits, resolves and maps. */
export function callsDuring(work) {
  const calls = {};
  const undo = [
    [GPUDevice, "createBuffer"],
    [GPUDevice, "createQuerySet"],
    [GPUQueue, "submit"],
    [GPUCommandEncoder, "resolveQuerySet"],
    [GPUBuffer, "mapAsync"],
  ].map(([{ prototype }, name]) =>
    patch(prototype, name, (original, _, ...parameters) => {
      calls[name] = (calls[name] ?? 0) + 1;
      return original(...parameters);
    }),
  );
  work();
  for (const each of undo) each();
  return calls;
}
