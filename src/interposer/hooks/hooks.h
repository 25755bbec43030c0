#pragma once

#include "interposer/call.h"
#include "interposer/tracker.h"
#include "interposer/webgpu_functions.h"

// A hook makes the program's call first, so that wgpu-native judges its arguments, and then notes it. The
// tracker is never locked during that call, which may run the program's callbacks.
namespace druse::interposer {

void hook_devices(Functions& hooks);
void hook_resources(Functions& hooks);
void hook_pipelines(Functions& hooks);
void hook_encoders(Functions& hooks);
void hook_passes(Functions& hooks);
void hook_queues(Functions& hooks);

/// Keeps the tracker's count of the program's references.
template <auto AddReference, auto Release>
void hook_references(Functions& hooks) {
  hooks.*AddReference = [](auto* handle) {
    const Call call;
    (wgpu.*AddReference)(handle);
    Tracker::Lock()->add_reference(handle);
  };
  hooks.*Release = [](auto* handle) {
    const Call call;
    // First, since another thread's next object may get the same address.
    Tracker::Lock()->release(handle);
    (wgpu.*Release)(handle);
  };
}

void count_creation(const std::shared_ptr<Device>& device, std::uint64_t Counters::* counter,
                    std::uint64_t bytes = 0);
CopyPlace place_of(const WGPUTexelCopyTextureInfo& texels);

inline Bytes bytes_of(const void* data, std::size_t size) {
  const auto* first = static_cast<const std::uint8_t*>(data);
  return {first, first + size};
}

}  // namespace druse::interposer
