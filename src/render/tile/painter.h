#pragma once

#include <cstdint>
#include <optional>

#include "render/back_end.h"
#include "render/offscreen/offscreen_frame.h"
#include "render/tile/pipeline.h"
#include "render/workshop.h"

namespace druse::render::tile {

/// The tile back end: a pass of the pipeline for each batch of filters and patterns, and one for the target.
class Painter final : public BackEnd {
 public:
  Painter(Workshop& workshop, Residence& residence, OffscreenFrame& offscreens, const TargetState& target);

  Result<std::uint32_t> collect(bool wait) override { return pipeline_.collect(wait); }
  Status check_work() const override { return pipeline_.check_work(); }
  Status record(const View& view, const Window& window, const TargetState& target, gpu::Encoder& encoder,
                profile::PassTimers* timers) override;
  void submitted(gpu::SubmissionIndex submission) override { pipeline_.submitted(submission); }

  /// The flags choose the shaders, which may round differently.
  std::optional<std::uint32_t> variant(const View& view) const override { return target_flags(view); }
  bool uses_strips() const override { return pipeline_.uses_strips(); }
  bool is_cramped() const override { return pipeline_.is_cramped(); }
  bool has_new_pools() const override { return pipeline_.has_new_pools(); }
  void unbind() override { pipeline_.unbind(); }

 private:
  std::uint32_t pass_flags(double largest_radius_px) const;
  std::uint32_t target_flags(const View& view) const;
  Status add_passes(const View& view, const Window& window, const TargetState& target);
  Status record_passes(gpu::Encoder& encoder, profile::PassTimers* timers, std::uint32_t patches);

  Workshop& workshop_;
  Residence& residence_;
  OffscreenFrame& offscreens_;
  Pipeline pipeline_;
  Upload upload_;
  gpu::BindGroup target_group_;
  gpu::BindGroup canvas_group_;
  std::uint64_t canvas_id_ = 0;
};

}  // namespace druse::render::tile
