#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "effects/filter_runner.h"
#include "render/offscreen/offscreen_frame.h"
#include "render/resident/upload.h"
#include "render/slug/layer_stack.h"

namespace druse::render::slug {

/// The slug back end, as it draws one view of one scene. The residence must hold bands.
///
/// A scene without layers goes straight into the final pass. One with layers is finished beforehand in the
/// base of a LayerStack, and the pass gets that: since all of a scene lies in one plane, the depth test
/// cannot tell.
class Painter {
 public:
  Painter(gpu::Context& context, Residence& residence, OffscreenFrame& offscreens,
          effects::FilterRunner& filter_runner, std::uint64_t max_work,
          const PassFormat& format = kLayerFormat);

  /// `timers` may be null.
  Status prepare(const Projection& projection, gpu::Encoder& encoder, profile::PassTimers* timers);
  /// After a prepare() that succeeded.
  void draw(gpu::RenderPass& pass) const;
  /// Both, with a pass of its own over all of `target`.
  Status paint(const View& view, const gpu::ViewedTexture& target, gpu::Encoder& encoder,
               profile::PassTimers* timers);

  std::uint64_t bytes() const { return view_layers_.bytes() + canvas_layers_.bytes(); }

 private:
  bool is_layered() const { return plan_.content(kOnTarget).levels != 0; }
  void add_uniforms(const Projection& projection);
  void bind();
  void set_up(gpu::RenderPass& pass) const;
  WorkMeter meter_for(const Projection& projection) const;
  Status check_work(const Projection& projection);
  /// Calls `use(content, meter, box)` for each surface that is drawn in a batch, or in any.
  template <typename Use>
  void for_each_surface(std::optional<std::uint32_t> batch, const Use& use);
  Status record_batch(gpu::Encoder& encoder, profile::PassTimers* timers, std::uint32_t batch);

  gpu::Context& context_;
  Residence& residence_;
  OffscreenFrame& offscreens_;
  effects::FilterRunner& filter_runner_;
  std::uint64_t max_work_;
  PassFormat format_;
  std::shared_ptr<Pipelines> pipelines_;
  const gpu::RenderPipeline* final_pipeline_ = nullptr;

  Plan plan_;
  Upload upload_;
  Patcher patcher_;
  LayerStack view_layers_;
  LayerStack canvas_layers_;
  std::array<std::uint32_t, 2> layer_size_ = {};

  // Where the uniforms are in the upload. Those of the batches are one alignment apart.
  std::uint32_t final_offset_ = 0;
  std::uint32_t layers_offset_ = 0;
  std::uint32_t batches_offset_ = 0;

  std::array<std::uint64_t, 7> bound_ids_ = {};
  gpu::BindGroup scene_group_;
};

}  // namespace druse::render::slug
