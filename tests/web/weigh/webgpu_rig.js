// Runs in the page: attaches the WebGPU half of the probe, and stands in for the frame driver, which takes its time.

import { Frame, UNCHANGED } from "/weigh/probe/frame.js";
import { Layout } from "/weigh/probe/layout.js";
import { WebGpuApi } from "/weigh/probe/webgpu/api.js";
import { kitFor, patch, requestDevice } from "./webgpu_kit.js";

/** What reaches the browser, from under the probe. */
export const issued = [];
for (const { prototype } of [GPURenderPassEncoder, GPURenderBundleEncoder]) {
  for (const name of ["setPipeline", "setBindGroup", "draw", "drawIndexed", "drawIndirect"]) {
    patch(prototype, name, (original, _, ...parameters) => {
      issued.push(name === "draw" ? `draw ${parameters[0]}` : name);
      return original(...parameters);
    });
  }
}

export const api = new WebGpuApi();
export const kit = kitFor(await requestDevice());
/** Its device claims to be a GPU, where extra draws are made in another way. */
export const hardware = kitFor(Object.defineProperty(await requestDevice(), "adapterInfo", { value: { vendor: "" } }));
export { kitFor, patch, requestDevice };

/** Surveys the frames of `draw`, which is given their numbers. run() then takes a trial. */
export async function survey(draw) {
  let number = 0;
  const step = (frame) => {
    issued.length = 0;
    api.beginFrame(frame);
    try {
      draw(number++);
    } finally {
      api.endFrame(frame);
    }
    return frame;
  };
  api.beginSurvey();
  const frames = [];
  while (frames.length < 4) {
    frames.push(step(new Frame()));
    await api.readPixel();
  }
  const layout = new Layout(frames);
  const described = layout.describe();
  return {
    ...api.survey(),
    ...described,
    labels: described.passes.map(({ label }) => label),
    async run(changes = {}, kinds = ["off"]) {
      const trial = { ...UNCHANGED, ...changes, frames: kinds.map((kind) => ({ kind, element: 0 })) };
      step(new Frame(layout, trial));
      const timed = trial.frames.map((timing) => step(new Frame(layout, trial, timing)));
      await api.readPixel();
      const stamps = await api.takeStamps(timed);
      const indices = stamps.map((frame) => frame.map(({ index }) => index));
      return { stamps, indices, counters: timed.at(-1).counters, issued: [...issued] };
    },
  };
}
