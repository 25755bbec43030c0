#pragma once

#include <optional>

#include "cpu/pass.h"
#include "render/back_end.h"

namespace druse::cpu {

class Scene final : public render::RetainedScene {
 public:
  Scene(Workspace& workspace, display::DisplayList& list, scene::Store& store);

  Status update(const display::Changes& changes, const View& view) override;
  std::unique_ptr<render::Painter> create_painter() override;
  std::uint64_t bytes() const override { return draws_.bytes() + cache_.bytes(); }

 private:
  Workspace& workspace_;
  DrawList draws_;
  PolylineCache cache_;
};

/// Draws a whole frame in one step: first the batches of its filters and patterns, and then its damage.
class Painter final : public render::Painter {
 public:
  Painter(Workspace& workspace, DrawList& draws, PolylineCache& cache);

  void draw(const View& view, const Rect& damage_px, bool keeps_pictures) override;
  Result<render::Step> advance(render::Surface& surface, const render::StepOptions& options) override;
  void wait() override {}
  void host_submitted(std::uint64_t /*submission*/) override {}
  render::FrameTally tally() const override { return {frame_count_, frame_count_}; }
  std::uint64_t bytes() const override { return atlas_.size(); }

 private:
  /// Returns the pixels that it drew. It may throw Stop.
  Result<Rect> draw_frame(const PixelSurface& surface, const Rect& damage_px, const Deadline& deadline);
  void prepare_pictures();
  void bind_pictures(std::uint32_t batch);
  Status draw_batch(std::uint32_t index, FrameLimits& limits, const Deadline& deadline);
  void draw_view(const PixelSurface& surface, const filter::PixelRect& window, FrameLimits& limits);

  Workspace& workspace_;
  DrawList& draws_;
  PolylineCache& cache_;
  display::PicturePlan pictures_;
  Memory::Allocation atlas_;
  View view_;
  std::optional<Rect> owed_px_;
  std::uint64_t frame_count_ = 0;
  std::uint64_t part_work_ = 0;
  std::uint64_t part_rows_ = 0;
};

}  // namespace druse::cpu
