// Asks for timestamps along with each device, and hides them from a page that did not ask.

import { TIMESTAMP_FEATURE } from "../../webgpu_queries.js";
import { activity } from "./activity.js";
import { copyOf, intercept, interceptOutermost } from "./hooks.js";

/** What stands for the `features` of those devices. */
const disguises = new WeakSet<object>();

export function hasTimestamps(device: GPUDevice): boolean {
  return disguises.has(device.features) || device.features.has(TIMESTAMP_FEATURE);
}

/** A page that saw the feature might start timers of its own, and draw other frames than it does for its users. */
function hideTimestamps(device: GPUDevice): GPUDevice {
  if (!device.features.has(TIMESTAMP_FEATURE)) return device;
  const features = new Set(device.features);
  features.delete(TIMESTAMP_FEATURE);
  disguises.add(features);
  return Object.defineProperty(device, "features", { value: features, configurable: true, writable: true });
}

export function requestTimestamps(): void {
  // A page's wrapper may wait before it calls the wrapper of ours that is inside it.
  const asked = new WeakSet<GPUAdapter>();
  const renew = interceptOutermost(GPUAdapter.prototype, "requestDevice", async (adapter, proceed, descriptor) => {
    activity.hasDevice = true;
    if (asked.has(adapter) || !adapter.features.has(TIMESTAMP_FEATURE)) return proceed(descriptor);
    const own = copyOf(descriptor ?? {}, ["label", "requiredLimits", "defaultQueue"]);
    const features = [...(descriptor?.requiredFeatures ?? [])];
    const request = (requiredFeatures: GPUFeatureName[]) => proceed({ ...own, requiredFeatures });
    asked.add(adapter);
    try {
      if (features.includes(TIMESTAMP_FEATURE)) return await request(features);
      return await request([...features, TIMESTAMP_FEATURE]).then(hideTimestamps, () => request(features));
    } finally {
      asked.delete(adapter);
    }
  });
  intercept(GPU.prototype, "requestAdapter", (_, proceed, ...parameters) => proceed(...parameters).finally(renew));
}
