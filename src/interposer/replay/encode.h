#pragma once

#include "interposer/commands.h"
#include "interposer/replay/gpu.h"

// Recorded commands, given to WebGPU again with twins in the place of their originals.
namespace druse::interposer {

std::shared_ptr<WGPUBindGroupImpl> bind_replayed(const Gpu& gpu, const BindGroup& group,
                                                 WGPUBindGroupLayout layout);
/// The pass's attachments, with other commands.
void encode_pass(WGPUCommandEncoder encoder, const Pass& pass, const Commands& commands,
                 const std::optional<WGPURenderPassTimestampWrites>& timestamps);
void encode_transfer(WGPUCommandEncoder encoder, const Transfer& transfer);
void write_to_queue(WGPUQueue queue, const Transfer& write);
/// A bundle for the same attachments, with other commands.
std::shared_ptr<Bundle> build_bundle(const Gpu& gpu, const Bundle& like, const Commands& commands);

}  // namespace druse::interposer
