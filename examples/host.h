// What the examples that play a WebGPU program of their own share. Druse only helps to find an adapter.
#pragma once

#include <webgpu.h>
#include <wgpu.h>

#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "druse/device.h"
#include "druse/runtime_directory.h"

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

/// Without OpenGL, whose adapters may not meet WebGPU's default limits.
inline WGPUInstance create_instance() {
  const WGPUInstanceExtras extras = {.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                     .backends = WGPUInstanceBackend_Primary};
  const WGPUInstanceDescriptor descriptor = {.nextInChain = &extras.chain};
  return wgpuCreateInstance(&descriptor);
}

/// The adapter that Druse would choose, or null. WebGPU's own choice may be a driver that Druse does not draw
/// on.
inline Owned<WGPUAdapter> best_adapter(WGPUInstance instance) {
  Owned<WGPUAdapter> best = {nullptr, wgpuAdapterRelease};
  const std::vector<druse::AdapterInfo> ranked = druse::list_adapters();
  if (ranked.empty()) return best;
  std::vector<WGPUAdapter> handles(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  wgpuInstanceEnumerateAdapters(instance, nullptr, handles.data());
  for (WGPUAdapter handle : handles) {
    Owned<WGPUAdapter> adapter = {handle, wgpuAdapterRelease};
    WGPUAdapterInfo info = {};
    wgpuAdapterGetInfo(handle, &info);
    const std::string_view name(info.device.data, info.device.length);
    const std::string_view version(info.description.data, info.description.length);
    if (!best && ranked[0].name == name && ranked[0].driver.ends_with(version)) best = std::move(adapter);
    wgpuAdapterInfoFreeMembers(info);
  }
  return best;
}

/// The host's own device. wgpu-native runs the callback before its call returns.
struct Host {
  Host() {
    const druse::ScopedRuntimeDirectory runtime_directory;
    instance.reset(create_instance());
    adapter = best_adapter(instance.get());
    if (!adapter) return;
    const WGPUFeatureName timestamps = WGPUFeatureName_TimestampQuery;
    const WGPUDeviceDescriptor descriptor = {
        .requiredFeatureCount = wgpuAdapterHasFeature(adapter.get(), timestamps),
        .requiredFeatures = &timestamps};
    wgpuAdapterRequestDevice(
        adapter.get(), &descriptor,
        {.callback = [](WGPURequestDeviceStatus, WGPUDevice made, WGPUStringView, void* host,
                        void*) { static_cast<Host*>(host)->device.reset(made); },
         .userdata1 = this});
  }

  Owned<WGPUInstance> instance = {nullptr, wgpuInstanceRelease};
  Owned<WGPUAdapter> adapter = {nullptr, wgpuAdapterRelease};
  Owned<WGPUDevice> device = {nullptr, wgpuDeviceRelease};
};
