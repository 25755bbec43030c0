#pragma once

#include <webgpu.h>
#include <wgpu.h>

#include "druse/device.h"

namespace druse::test {

/// A device as a careless host would make it: with no optional features, and no error callback, so an
/// uncaught error aborts.
inline Device adopted_device() {
  const WGPUInstanceExtras extras = {.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                     .backends = WGPUInstanceBackend_Primary};
  const WGPUInstanceDescriptor descriptor = {.nextInChain = &extras.chain};
  WGPUInstance instance = wgpuCreateInstance(&descriptor);
  WGPUAdapter adapter = nullptr;
  wgpuInstanceRequestAdapter(instance, nullptr,
                             {.callback = [](WGPURequestAdapterStatus, WGPUAdapter found, WGPUStringView,
                                             void* out, void*) { *static_cast<WGPUAdapter*>(out) = found; },
                              .userdata1 = static_cast<void*>(&adapter)});
  WGPUDevice host = nullptr;
  // Without this callback a loss aborts, whatever Druse does.
  const WGPUDeviceDescriptor tolerant = {
      .deviceLostCallbackInfo = {
          .mode = WGPUCallbackMode_AllowSpontaneous,
          .callback = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView, void*, void*) {}}};
  wgpuAdapterRequestDevice(adapter, &tolerant,
                           {.callback = [](WGPURequestDeviceStatus, WGPUDevice made, WGPUStringView,
                                           void* out, void*) { *static_cast<WGPUDevice*>(out) = made; },
                            .userdata1 = static_cast<void*>(&host)});
  Device device = Device::adopt(host, adapter).value();
  wgpuDeviceRelease(host);
  wgpuAdapterRelease(adapter);
  wgpuInstanceRelease(instance);
  return device;
}

}  // namespace druse::test
