// What the examples that play a WebGPU program of their own share. None of it is Druse.
#pragma once

#include <webgpu.h>
#include <wgpu.h>

#include <memory>
#include <type_traits>

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

/// Without OpenGL, whose adapters may not meet WebGPU's default limits.
inline WGPUInstance create_instance() {
  const WGPUInstanceExtras extras = {.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                     .backends = WGPUInstanceBackend_Primary};
  const WGPUInstanceDescriptor descriptor = {.nextInChain = &extras.chain};
  return wgpuCreateInstance(&descriptor);
}

/// The host's own device. wgpu-native runs both callbacks before their calls return.
struct Host {
  Host() {
    const WGPURequestAdapterOptions options = {.powerPreference = WGPUPowerPreference_HighPerformance};
    wgpuInstanceRequestAdapter(
        instance.get(), &options,
        {.callback = [](WGPURequestAdapterStatus, WGPUAdapter found, WGPUStringView, void* host,
                        void*) { static_cast<Host*>(host)->adapter.reset(found); },
         .userdata1 = this});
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

  Owned<WGPUInstance> instance = {create_instance(), wgpuInstanceRelease};
  Owned<WGPUAdapter> adapter = {nullptr, wgpuAdapterRelease};
  Owned<WGPUDevice> device = {nullptr, wgpuDeviceRelease};
};
