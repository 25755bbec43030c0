import { mismatch } from "../checks.js";
import { core, loadCore } from "../core.js";
import { DruseError } from "../errors.js";
import { type Native, Resource } from "../resource.js";

/** `web::SharedDevice` */
export interface NativeDevice extends Native {
  adapterName(): string;
  isSoftware(): boolean;
  noteLoss(): void;
  whenCompiled(callback: () => void): void;
}

export interface DeviceCore {
  adoptDevice(device: GPUDevice): NativeDevice;
}

/** Refuses what is not of that class of the platform's, which need not exist. */
export function checkClass(name: string, value: unknown, ...classes: string[]): void {
  if (!classes.includes(Object.prototype.toString.call(value).slice("[object ".length, -1))) {
    throw mismatch(name, `a ${classes.join(" or ")}`, value);
  }
}

// C++ holds the GPUDevice, so a strong reference from here would keep both for ever.
const adopted = new WeakMap<GPUDevice, WeakRef<SharedDevice>>();
let own: Promise<SharedDevice> | undefined;

async function openDevice(): Promise<GPUDevice> {
  const gpu = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
  if (!gpu) {
    throw new DruseError("no_adapter", "WebGPU is not available (browsers offer it only on HTTPS and localhost)");
  }
  try {
    const adapter = await gpu.requestAdapter();
    if (!adapter) throw new Error("the browser offers no adapter");
    const timestamps = "timestamp-query";
    const requiredFeatures: GPUFeatureName[] = adapter.features.has(timestamps) ? [timestamps] : [];
    return await adapter.requestDevice({ label: "druse", requiredFeatures });
  } catch (cause) {
    throw new DruseError("no_adapter", `cannot open a WebGPU device: ${(cause as Error).message}`, {}, { cause });
  }
}

/** The one counterpart in C++ of a GPUDevice. Its users hold it, and leave it to the collector. */
export class SharedDevice extends Resource<NativeDevice> {
  readonly device: GPUDevice;
  readonly adapterName: string;
  /** It runs shaders on the CPU, which is far slower than the CPU back end. */
  readonly isSoftware: boolean;
  #lost = false;
  readonly #listeners = new Set<WeakRef<() => void>>();

  private constructor(device: GPUDevice) {
    super("device", core().adoptDevice(device));
    this.device = device;
    this.adapterName = this.native.adapterName();
    this.isSoftware = this.native.isSoftware();
  }

  static async of(device: GPUDevice): Promise<SharedDevice> {
    checkClass("device", device, "GPUDevice");
    await loadCore();
    let shared = adopted.get(device)?.deref();
    if (!shared) {
      shared = new SharedDevice(device);
      adopted.set(device, new WeakRef(shared));
      SharedDevice.#watch(device);
    }
    return shared;
  }

  /** Druse's own, which all share until it is lost. It fails with "no_adapter". */
  static own(): Promise<SharedDevice> {
    own ??= Promise.all([openDevice(), loadCore()]).then(
      ([device]) => {
        void device.lost.then(() => (own = undefined));
        return SharedDevice.of(device);
      },
      (error: unknown) => {
        own = undefined;
        throw error;
      },
    );
    return own;
  }

  static #watch(device: GPUDevice): void {
    void device.lost.then(() => {
      const shared = adopted.get(device)?.deref();
      if (!shared || shared.#lost) return;
      shared.#lost = true;
      shared.native.noteLoss();
      for (const listener of shared.#listeners) listener.deref()?.();
    });
  }

  get lost(): boolean {
    return this.#lost;
  }

  /** Calls `listener` at the loss, unless it is collected first. It returns the function that ends that. */
  subscribe(listener: () => void): () => void {
    const weak = new WeakRef(listener);
    this.#listeners.add(weak);
    return () => this.#listeners.delete(weak);
  }

  /** Resolves once the work so far is done and read back, so that polling can get further. */
  progress(): Promise<void> {
    return this.device.queue.onSubmittedWorkDone().catch(() => undefined);
  }

  /** Resolves once none of Druse's pipelines is compiling. */
  compiled(): Promise<void> {
    return new Promise((resolve) => {
      this.native.whenCompiled(resolve);
    });
  }

  /** Runs `calls` so that their errors go to `onError`, later, and never to the page's scopes or handler. */
  scoped<T>(calls: () => T, onError: (error: DruseError) => void): T {
    const filters = ["validation", "out-of-memory"] as const;
    for (const filter of filters) this.device.pushErrorScope(filter);
    try {
      return calls();
    } finally {
      Promise.all(filters.map(() => this.device.popErrorScope())).then(
        ([outOfMemory, invalid]) => {
          if (outOfMemory) onError(new DruseError("out_of_memory", "the GPU is out of memory"));
          else if (invalid) onError(new DruseError("gpu", invalid.message));
        },
        () => undefined, // The device is gone, which `lost` tells.
      );
    }
  }
}
