#pragma once

#include <webgpu.h>

#include <memory>
#include <type_traits>

#include "druse/slug.h"

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

/// The host's own 3D content, in plain WebGPU. It writes depth.
class Tower {
 public:
  Tower(const druse::Device& device, const druse::PassFormat& format, const druse::Camera& camera);

  void draw(WGPURenderPassEncoder pass) const;

 private:
  Owned<WGPURenderPipeline> pipeline_ = {nullptr, wgpuRenderPipelineRelease};
  Owned<WGPUBindGroup> group_ = {nullptr, wgpuBindGroupRelease};
};
