#pragma once

// What standard webgpu.h leaves to its host, or what one implementation does in its own way. Each host has
// one file that defines these: native/wgpu_native.cc and wasm/host.cc.

#include <webgpu.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "druse/device.h"
#include "druse/result.h"
#include "gpu/handle.h"

namespace druse::gpu {

/// Grows with each submit. 0 stands for work whose index is unknown.
using SubmissionIndex = std::uint64_t;

namespace host {

/// Fails if the implementation of WebGPU is a library that cannot be loaded.
Result<Instance> create_instance();
/// Calls `found` once, now or later, with all the adapters that there are.
void find_adapters(WGPUInstance instance, const std::function<void(std::vector<Adapter>)>& found);
/// The driver's name and version.
std::string driver_of(const WGPUAdapterInfo& adapter);
/// Blocks for a moment, in which the answer to a request for an adapter or a device can arrive.
void wait_for_requests(WGPUInstance instance);

SubmissionIndex submit(WGPUQueue queue, WGPUCommandBuffer commands);
/// Lets the callbacks of finished work run, and never waits.
void poll(WGPUDevice device);
/// The only call that waits for the GPU: for one submission, or for all when given 0.
void wait(WGPUDevice device, SubmissionIndex submission);
/// Makes it safe to release the last references to a device and its queue.
void prepare_release(WGPUDevice device);
/// Nanoseconds for each tick of a timestamp query.
double timestamp_period_ns(WGPUQueue queue);

LossProbe create_loss_probe(WGPUDevice device);
/// If the device is lost, raises an error that tells of it. Any other error that it raises means nothing.
void probe_for_loss(const LossProbe& probe);
/// Whether an error's message says that the device is lost.
bool tells_of_loss(std::string_view message);
/// The message without its wrapping.
std::string cause_in(std::string_view message);
/// The line and column that a shader compiler's message names.
SourceLocation location_in(std::string_view message);

}  // namespace host
}  // namespace druse::gpu
