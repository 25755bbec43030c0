// Follows passes from their command encoders to the queue. Only their submission gives the order of a frame.

import type { Frame } from "../frame.js";
import { activity, count, unobserved } from "./activity.js";
import { listen } from "./commands.js";
import { probed } from "./devices.js";
import { copyOf, intercept, interceptOutermost, observe } from "./hooks.js";
import { Pass } from "./pass.js";
import { PassSurvey, type Surroundings } from "./pass_survey.js";
import { type PassDescriptor, targetOf } from "./target.js";
import type { Slot } from "./timers.js";

/** A pass, or a texture that is copied from. */
export type Step = Pass | GPUTexture;

interface Recording extends Surroundings {
  readonly device: GPUDevice;
  readonly debugGroups: string[];
  readonly steps: Step[];
  /** What to map once it is submitted. */
  readonly readbacks: (() => Promise<void>)[];
}

type PassEncoder = GPURenderPassEncoder | GPUComputePassEncoder;
/** The two methods, with what their descriptors have in common. */
type PassBeginnings = Record<"beginRenderPass" | "beginComputePass", (descriptor?: PassDescriptor) => PassEncoder>;

const PASS_MEMBERS = ["label", "colorAttachments", "depthStencilAttachment", "occlusionQuerySet"] as const;

/** By their encoders, and then by the command buffers that those finish. */
const recordings = new WeakMap<object, Recording>();
/** Handed from our wrapper outside the page's to the one inside them. */
let nextSlot: Slot | undefined;

function withTimestamps(frame: Frame, recording: Recording, descriptor: PassDescriptor): PassDescriptor {
  const { timers } = probed(recording.device);
  nextSlot = unobserved(() => timers?.slot(frame));
  if (!nextSlot?.writes || descriptor.timestampWrites) return descriptor;
  return { ...copyOf(descriptor, PASS_MEMBERS), timestampWrites: { ...nextSlot.writes } };
}

function beginPass(
  frame: Frame,
  encoder: GPUCommandEncoder,
  recording: Recording,
  renders: boolean,
  given: PassDescriptor,
  proceed: (descriptor: PassDescriptor) => PassEncoder,
): PassEncoder {
  const descriptor = copyOf(given, [...PASS_MEMBERS, "timestampWrites"]);
  // An iterator can be read only once.
  if (descriptor.colorAttachments) descriptor.colorAttachments = [...descriptor.colorAttachments];
  if (frame.trial.draw_factor > 1 || frame.trial.density < 1) delete descriptor.maxDrawCount;

  const device = probed(recording.device);
  const written = descriptor.timestampWrites?.querySet;
  // A wrapper of the page's may have taken our timestamps out.
  const slot = nextSlot && (written ? nextSlot : { ...nextSlot, writes: undefined });
  nextSlot = undefined;
  const stampBeside = (side: "before" | "after") => {
    if (slot && written !== slot.writes?.querySet) device.timers?.stampBeside(encoder, side, slot);
  };
  unobserved(() => {
    stampBeside("before");
  });
  const passEncoder = proceed(descriptor);

  const target = targetOf(renders, passEncoder.label, descriptor);
  const survey = frame.surveying ? new PassSurvey(target, recording) : undefined;
  const ended = () => {
    unobserved(() => {
      stampBeside("after");
      for (const [buffer, offsets] of survey?.indirect ?? []) {
        const readback = device.indirect.copy(encoder, buffer, offsets);
        if (readback) recording.readbacks.push(readback);
      }
    });
  };
  const pass = new Pass(passEncoder, { frame, device, target, slot, survey, ended });
  listen(passEncoder, pass);
  recording.steps.push(pass);
  return passEncoder;
}

function wrapPasses(name: keyof PassBeginnings): () => void {
  const prototype = GPUCommandEncoder.prototype as unknown as PassBeginnings;
  intercept(prototype, name, (encoder, proceed, ...parameters) => {
    const [{ frame }, recording] = [activity, recordings.get(encoder)];
    if (!frame || !recording) return proceed(...parameters);
    const renders = name === "beginRenderPass";
    return beginPass(frame, encoder as GPUCommandEncoder, recording, renders, parameters[0] ?? {}, proceed);
  });
  return interceptOutermost(prototype, name, (encoder, proceed, ...parameters) => {
    const [{ frame }, recording] = [activity, recordings.get(encoder)];
    return frame && recording ? proceed(withTimestamps(frame, recording, parameters[0] ?? {})) : proceed(...parameters);
  });
}

/** Tells `submitted` of each step that reaches a queue. Call what it returns before each frame. */
export function trackEncoders(submitted: (step: Step) => void): () => void {
  const prototype = GPUCommandEncoder.prototype;
  observe(GPUDevice.prototype, "createCommandEncoder", (device, encoder) => {
    const { label } = encoder;
    recordings.set(encoder, { device, label, debugGroups: [], listedPasses: 0, steps: [], readbacks: [] });
  });
  observe(prototype, "pushDebugGroup", (encoder, _, label) => recordings.get(encoder)?.debugGroups.push(label));
  observe(prototype, "popDebugGroup", (encoder) => recordings.get(encoder)?.debugGroups.pop());
  for (const name of ["copyTextureToBuffer", "copyTextureToTexture"] as const) {
    observe(prototype, name, (encoder, _, ...[{ texture }]) => recordings.get(encoder)?.steps.push(texture));
  }
  observe(prototype, "finish", (encoder, commands) => {
    const recording = recordings.get(encoder);
    if (recording) recordings.set(commands, recording);
  });
  intercept(GPUQueue.prototype, "submit", (_, proceed, given) => {
    const buffers = [...given];
    proceed(buffers);
    count("submits");
    for (const recording of buffers.map((buffer) => recordings.get(buffer))) {
      for (const step of recording?.steps.splice(0) ?? []) submitted(step);
      // Arguments that cannot be read leave their draws whole.
      for (const read of recording?.readbacks.splice(0) ?? []) read().catch(() => undefined);
    }
  });
  const renewals = [wrapPasses("beginRenderPass"), wrapPasses("beginComputePass")];
  return () => {
    for (const renew of renewals) renew();
  };
}
