// What the probe keeps for each of the page's devices.

import { isSoftware } from "../../software.js";
import { unobserved } from "./activity.js";
import { hasTimestamps } from "./feature.js";
import { observe } from "./hooks.js";
import { IndirectDraws } from "./indirect.js";
import { Specks } from "./specks.js";
import { DeviceTimers } from "./timers.js";

/** A browser gives "destroyed" as the reason also when it drops a device itself. */
const destroyed = new WeakSet<GPUDevice>();

export function trackDestruction(): void {
  observe(GPUDevice.prototype, "destroy", (device) => destroyed.add(device));
}

function lossOf(device: GPUDevice, message: string): string {
  return destroyed.has(device)
    ? "the page destroyed its WebGPU device while it was being measured"
    : `the browser lost the page's WebGPU device (${message.trim().replace(/\.$/, "")})`;
}

function timersFor(device: GPUDevice): DeviceTimers | undefined {
  try {
    return hasTimestamps(device) ? new DeviceTimers(device) : undefined;
  } catch {
    // The device has the feature in name only.
    return undefined;
  }
}

export class ProbedDevice {
  readonly device: GPUDevice;
  readonly timers: DeviceTimers | undefined;
  readonly indirect: IndirectDraws;
  /** Only on a software driver. */
  readonly specks: Specks | undefined;
  /** A message for the user, once it is lost. */
  loss: string | undefined;
  readonly #pixel: GPUTexture;
  readonly #readback: GPUBuffer;
  readonly #otherReads: Promise<unknown>[] = [];

  constructor(device: GPUDevice) {
    this.device = device;
    this.timers = timersFor(device);
    this.indirect = new IndirectDraws(device);
    this.specks = isSoftware(this.adapter) ? new Specks(device) : undefined;
    this.#pixel = device.createTexture({ size: [1, 1], format: "rgba8unorm", usage: GPUTextureUsage.COPY_SRC });
    this.#readback = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    void device.lost.then(({ message }) => (this.loss = lossOf(device, message)));
  }

  get adapter(): string {
    const { vendor, architecture, description } = this.device.adapterInfo;
    return `${description || `${vendor} ${architecture}`.trim() || "unknown adapter"} (WebGPU)`;
  }

  /** The next readPixel() waits for this too. */
  readWith(read: Promise<unknown>): void {
    this.#otherReads.push(read);
  }

  /**
   * The pixel is one of the probe's own, since a canvas can be copied only if it is configured for that, which may
   * change what it costs. The copy queues behind the frames, and onSubmittedWorkDone() makes that a guarantee.
   */
  async readPixel(): Promise<void> {
    const { queue } = this.device;
    const encoder = this.device.createCommandEncoder({ label: "one-pixel read" });
    encoder.copyTextureToBuffer({ texture: this.#pixel }, { buffer: this.#readback }, [1, 1]);
    queue.submit([encoder.finish()]);
    // A map fails when the device is lost, and the driver asks about that itself.
    const mapping = this.#readback.mapAsync(GPUMapMode.READ);
    await Promise.allSettled([queue.onSubmittedWorkDone(), mapping, ...this.#otherReads.splice(0)]);
    this.#readback.unmap();
  }
}

const devices = new WeakMap<GPUDevice, ProbedDevice>();

export function probed(device: GPUDevice): ProbedDevice {
  const known = devices.get(device) ?? unobserved(() => new ProbedDevice(device));
  devices.set(device, known);
  return known;
}
