// What a device and its adapter say of themselves.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "gpu/wasm/names.h"
#include "gpu/wasm/objects.h"

using namespace druse::gpu::js;

namespace {

bool has_feature(const val& device, WGPUFeatureName feature) {
  return try_call(device["features"], "has", {kFeatureNameNames[feature]}).value_or(val(false)).isTrue();
}

/// Browsers leave most of these empty, so it joins all that there are.
std::string adapter_name(const val& info) {
  std::string name;
  for (const char* key : {"vendor", "architecture", "description"}) {
    const std::string part = info[key].as<std::string>();
    if (!part.empty()) name.append(name.empty() ? "" : " ").append(part);
  }
  return name;
}

}  // namespace

WGPUStatus wgpuAdapterGetInfo(WGPUAdapter adapter, WGPUAdapterInfo* info) {
  // Older browsers have no adapterInfo.
  const val known = adapter->js["adapterInfo"];
  const std::string name = known.isUndefined() ? "" : adapter_name(known);
  const bool is_software = !known.isUndefined() && known["isFallbackAdapter"].isTrue();
  *info = {.device = {strdup(name.empty() ? "WebGPU" : name.c_str()), WGPU_STRLEN},
           .backendType = WGPUBackendType_WebGPU,
           .adapterType = is_software ? WGPUAdapterType_CPU : WGPUAdapterType_Unknown};
  return WGPUStatus_Success;
}

void wgpuAdapterInfoFreeMembers(WGPUAdapterInfo info) { std::free(const_cast<char*>(info.device.data)); }

WGPUBool wgpuAdapterHasFeature(WGPUAdapter adapter, WGPUFeatureName feature) {
  return has_feature(adapter->js, feature);
}

WGPUFuture wgpuAdapterRequestDevice(WGPUAdapter /*adapter*/, const WGPUDeviceDescriptor* /*descriptor*/,
                                    WGPURequestDeviceCallbackInfo listener) {
  listener.callback(WGPURequestDeviceStatus_Error, nullptr, druse::gpu::to_wgpu("it has its device already"),
                    listener.userdata1, listener.userdata2);
  return {};
}

WGPUBool wgpuDeviceHasFeature(WGPUDevice device, WGPUFeatureName feature) {
  return has_feature(device->js, feature);
}

WGPUStatus wgpuDeviceGetLimits(WGPUDevice device, WGPULimits* limits) {
  const auto limit = [all = device->js["limits"]](const char* name) { return all[name].as<double>(); };
  *limits = {.maxTextureDimension2D = static_cast<std::uint32_t>(limit("maxTextureDimension2D")),
             .maxTextureArrayLayers = static_cast<std::uint32_t>(limit("maxTextureArrayLayers")),
             .maxStorageBufferBindingSize = static_cast<std::uint64_t>(
                 std::min(limit("maxStorageBufferBindingSize"), limit("maxBufferSize")))};
  return WGPUStatus_Success;
}
