#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "resident/texture_surface.h"
#include "resident/uploader.h"
#include "slug/layer_stack.h"

namespace druse::slug {

/// The slug back end, as it draws one view of one scene.
///
/// A scene without layers goes straight into the final pass. One with layers is finished beforehand in the
/// base of a LayerStack, and the pass gets that: since all of a scene lies in one plane, the depth test
/// cannot tell. So is a frame that is drawn in sections.
class Painter {
 public:
  /// `plan` is that of the residence, and is up to date whenever a frame is prepared.
  Painter(resident::Residence& residence, const Plan& plan, const RendererOptions& options,
          const PassFormat& format = kLayerFormat,
          resident::Delivery delivery = resident::Delivery::kCertain);

  /// `timers` may be null.
  [[nodiscard]] Status prepare(const Projection& projection, gpu::Encoder& encoder,
                               profile::PassTimers* timers, std::optional<Point> part_origin = {});
  /// After a prepare() that succeeded.
  void draw(gpu::RenderPass& pass) const;
  /// Both, with a pass of its own over all of `target`.
  [[nodiscard]] Status paint(const View& view, const resident::TextureSurface& target, gpu::Encoder& encoder,
                             profile::PassTimers* timers);

  resident::Uploader& uploader() { return uploader_; }
  std::uint64_t bytes() const { return uploader_.bytes() + view_layers_.bytes() + canvas_layers_.bytes(); }

 private:
  bool is_layered() const {
    return plan_.content(display::kOnTarget).levels != 0 || plan_.has_seamless() ||
           uploader_.pictures().is_split();
  }
  void add_uniforms(const Projection& projection);
  void bind();
  void set_up(gpu::RenderPass& pass) const;
  WorkMeter meter_for(const Projection& projection) const;
  [[nodiscard]] Status check_work(const Projection& projection) const;
  /// Calls `use(content, meter, box)` for each surface that is drawn in the batch.
  template <typename Use>
  void for_each_surface(const display::Batch& batch, const Use& use) const;
  /// Draws a part of the view in the base of its layers.
  void record_view(const Projection& projection, gpu::Encoder& encoder, profile::PassTimers* timers,
                   const filter::PixelRect& box);
  [[nodiscard]] Status record_batch(gpu::Encoder& encoder, profile::PassTimers* timers, std::uint32_t batch);

  gpu::Context& context_;
  resident::Residence& residence_;
  const Plan& plan_;
  std::uint64_t max_work_;
  PassFormat format_;
  std::shared_ptr<Pipelines> pipelines_;
  const gpu::RenderPipeline* final_pipeline_ = nullptr;

  resident::Uploader uploader_;
  LayerStack view_layers_;
  LayerStack canvas_layers_;
  std::array<std::uint32_t, 2> layer_size_ = {};

  // Where the uniforms are in the upload. Those of the batches are one alignment apart.
  std::uint32_t final_offset_ = 0;
  std::uint32_t layers_offset_ = 0;
  std::uint32_t batches_offset_ = 0;

  resident::Uploader::ResourceIds bound_ids_ = {};
  gpu::BindGroup scene_group_;
};

}  // namespace druse::slug
