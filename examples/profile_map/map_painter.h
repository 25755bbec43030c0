#pragma once

#include <webgpu.h>

#include <array>
#include <cstdint>

#include "../host.h"
#include "druse/profile/pass_timers.h"

/// How much there is to paint. The profiler never sees this.
struct MapContent {
  std::uint32_t terrain_octaves = 3;
  std::uint32_t roads = 500;
  std::uint32_t roads_per_draw_call = 250;
  std::uint32_t labels = 40;
  double label_size = 0.05;
};

/// Paints a map in four render passes with plain WebGPU. It uses Druse only to time them.
class MapPainter {
 public:
  MapPainter(WGPUDevice device, druse::profile::PassTimers& timers, const MapContent& content,
             std::uint32_t size_px);
  MapPainter(const MapPainter&) = delete;
  MapPainter& operator=(const MapPainter&) = delete;

  void paint();
  /// Waits for the frames painted so far. False if the pixel could not be read.
  bool read_pixel();

  std::array<druse::profile::Stage, 4>& stages() { return stages_; }
  void set_scale(double scale);
  void set_density(double density) { density_ = density; }
  /// 1 or 2: a road can be drawn a triangle at a time, but no finer.
  void set_draw_factor(std::uint32_t factor) { draw_factor_ = factor; }

 private:
  Owned<WGPURenderPipeline> create_pipeline(const char* vertex, const char* fragment) const;
  Owned<WGPUTexture> create_texture(std::uint32_t size_px) const;
  void draw_roads(WGPURenderPassEncoder pass) const;
  void submit(WGPUCommandEncoder encoder) const;

  WGPUDevice device_;
  druse::profile::PassTimers& timers_;
  MapContent content_;
  std::uint32_t size_px_;
  double density_ = 1;
  std::uint32_t draw_factor_ = 1;

  Owned<WGPUQueue> queue_;
  Owned<WGPUShaderModule> shader_;
  Owned<WGPURenderPipeline> terrain_ = create_pipeline("whole_map", "terrain");
  Owned<WGPURenderPipeline> roads_ = create_pipeline("road", "asphalt");
  Owned<WGPURenderPipeline> tracks_ = create_pipeline("road", "gravel");
  Owned<WGPURenderPipeline> labels_ = create_pipeline("label", "lettering");
  Owned<WGPURenderPipeline> composite_ = create_pipeline("whole_map", "vignette");
  Owned<WGPUBuffer> pixel_;

  // These follow the scale.
  Owned<WGPUTexture> screen_ = {nullptr, wgpuTextureRelease};
  Owned<WGPUTextureView> screen_view_ = {nullptr, wgpuTextureViewRelease};
  Owned<WGPUTextureView> map_view_ = {nullptr, wgpuTextureViewRelease};
  Owned<WGPUBindGroup> map_binding_ = {nullptr, wgpuBindGroupRelease};
  WGPURenderPassColorAttachment clear_map_ = {};
  WGPURenderPassColorAttachment load_map_ = {};
  WGPURenderPassColorAttachment clear_screen_ = {};

  std::array<druse::profile::Stage, 4> stages_;
};
