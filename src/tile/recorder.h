#pragma once

#include <cstdint>
#include <optional>

#include "resident/frame_driver.h"
#include "tile/back_end.h"
#include "tile/pipeline.h"

namespace druse::tile {

/// One view's frames: a pass of the pipeline for each batch of filters and patterns, and one for the target.
/// It decides which frames must be checked, and what to change when one overflows.
class Recorder final : public resident::FrameRecorder {
 public:
  Recorder(BackEnd& back_end, resident::Residence& residence);
  ~Recorder() override { back_end_.remove(pipeline_); }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  resident::Uploader& uploader() override { return uploader_; }
  std::uint64_t bytes() const override { return uploader_.bytes(); }
  Result<Rect> record(const Input& input) override;
  bool needs_check() const override;
  bool read_report(std::span<const std::byte> report) override;
  Result<bool> adapt(bool was_checked) override;

 private:
  std::uint32_t pass_flags(double largest_radius_px) const;
  [[nodiscard]] Status add_passes(const Pass& target_pass);
  [[nodiscard]] Status record_passes(gpu::Encoder& encoder, profile::PassTimers* timers);

  BackEnd& back_end_;
  resident::Residence& residence_;
  resident::Uploader uploader_;
  Pipeline pipeline_;
  gpu::BindGroup target_group_;
  gpu::BindGroup canvas_group_;
  std::uint64_t canvas_id_ = 0;

  // The last frame.
  std::optional<std::uint32_t> drawn_flags_;
  std::uint64_t drawn_bytes_ = 0;  ///< The scene's size.
  bool is_live_ = true;            ///< More frames are likely to follow it.
  bool was_whole_ = false;         ///< By the last report.
  /// The scene's size when a checked frame of it was last whole.
  std::optional<std::uint64_t> proven_bytes_;
};

}  // namespace druse::tile
