#pragma once

#include <webgpu.h>
#include <wgpu.h>

#include <string_view>
#include <vector>

#include "druse/device.h"
#include "druse/runtime_directory.h"

namespace druse::test {

inline bool is_described_by(WGPUAdapter adapter, const AdapterInfo& wanted) {
  WGPUAdapterInfo info = {};
  wgpuAdapterGetInfo(adapter, &info);
  const bool same = wanted.name == std::string_view(info.device.data, info.device.length) &&
                    wanted.driver.ends_with(std::string_view(info.description.data, info.description.length));
  wgpuAdapterInfoFreeMembers(info);
  return same;
}

/// A device as a careless host would make it: with no optional features but `features`, and no error
/// callback, so an uncaught error aborts. `wanted` is one of list_adapters().
inline Device adopted_device(const AdapterInfo& wanted = list_adapters().at(0),
                             const std::vector<WGPUFeatureName>& features = {}) {
  const ScopedRuntimeDirectory runtime_directory;
  const WGPUInstanceExtras extras = {.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                     .backends = WGPUInstanceBackend_Primary};
  const WGPUInstanceDescriptor descriptor = {.nextInChain = &extras.chain};
  WGPUInstance instance = wgpuCreateInstance(&descriptor);
  std::vector<WGPUAdapter> adapters(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  wgpuInstanceEnumerateAdapters(instance, nullptr, adapters.data());
  WGPUAdapter adapter = nullptr;
  for (WGPUAdapter candidate : adapters) {
    if (adapter == nullptr && is_described_by(candidate, wanted)) {
      adapter = candidate;
    } else {
      wgpuAdapterRelease(candidate);
    }
  }
  WGPUDevice host = nullptr;
  // Without this callback a loss aborts, whatever Druse does.
  const WGPUDeviceDescriptor tolerant = {
      .requiredFeatureCount = features.size(),
      .requiredFeatures = features.data(),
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
