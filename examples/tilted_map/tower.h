#pragma once

#include <webgpu.h>

#include "../host.h"
#include "druse/slug.h"

/// The host's own 3D content, in plain WebGPU. It writes depth.
class Tower {
 public:
  Tower(const druse::Device& device, const druse::PassFormat& format, const druse::Camera& camera);

  void draw(WGPURenderPassEncoder pass) const;

 private:
  Owned<WGPURenderPipeline> pipeline_ = {nullptr, wgpuRenderPipelineRelease};
  Owned<WGPUBindGroup> group_ = {nullptr, wgpuBindGroupRelease};
};
