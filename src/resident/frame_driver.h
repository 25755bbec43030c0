#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "gpu/readback.h"
#include "gpu/submission.h"
#include "render/back_end.h"
#include "resident/texture_surface.h"
#include "resident/uploader.h"

namespace druse::render {

struct HostEncoder {
  gpu::Encoder& encoder;
  profile::PassTimers* timers = nullptr;  ///< The host's, in whose frame the stages take slots.
};

}  // namespace druse::render

namespace druse::resident {

class DeviceBackEnd;

/// A back end's own part in the frames of one view: their commands, and what it learns from their reports.
/// The defaults are those of one whose frames are always whole.
class FrameRecorder {
 public:
  /// The size of what a frame can say about itself.
  static constexpr std::uint32_t kReportBytes = 64;

  struct Input {
    const View& view;
    Rect damage_px;  ///< It may be empty.
    const TextureSurface& surface;
    gpu::Encoder& encoder;
    profile::PassTimers* timers;  ///< It may be null.
    /// The frame's last command must write to this, which is read back when the frame has run.
    const gpu::Buffer& report;
  };

  virtual ~FrameRecorder() = default;

  virtual Uploader& uploader() = 0;
  /// GPU memory of its own, with its uploader's.
  virtual std::uint64_t bytes() const = 0;
  /// Returns the pixels that the frame draws, which hold the damage.
  [[nodiscard]] virtual Result<Rect> record(const Input& input) = 0;

  /// Whether a frame is so likely to be incomplete that nothing should follow it until that is known.
  virtual bool needs_check() const { return false; }
  /// Takes each frame's report in turn, and returns whether that frame was whole.
  virtual bool read_report(std::span<const std::byte> /*report*/) { return true; }
  /// Follows one or more reports, and after an incomplete frame those of all that were behind it.
  /// `was_checked` is set if the last was a checked frame's. It returns whether that is worth repeating
  /// though it was whole.
  [[nodiscard]] virtual Result<bool> adapt(bool /*was_checked*/) { return false; }
};

/// The state machine of one view's frames on a device: record, submit, and later read the report.
///
/// Frames normally follow each other unchecked. One that was incomplete is drawn again once those behind it
/// have ended. That frame is *checked*, as is any that its recorder doubts: it has a submit of its own, and
/// nothing follows it until its report is in.
class FrameDriver final : public render::Painter {
 public:
  /// Frames that may be on their way at once.
  static constexpr std::uint32_t kFramesInFlight = 8;

  FrameDriver(DeviceBackEnd& back_end, Residence& residence, std::unique_ptr<FrameRecorder> recorder);

  void draw(const View& view, const Rect& damage_px, bool keeps_pictures) override;
  Result<render::Step> advance(render::Surface& surface, const render::StepOptions& options) override;
  void wait() override;
  void host_submitted(std::uint64_t submission) override;
  render::FrameTally tally() const override { return tally_; }
  std::uint64_t bytes() const override { return recorder_->bytes(); }

 private:
  [[nodiscard]] Status read_reports(const render::Surface& surface, bool may_repeat);
  bool is_idle() const { return tally_.started == tally_.finished; }
  bool can_start(const render::StepOptions& options) const;
  [[nodiscard]] Result<Rect> start(TextureSurface& surface, const render::StepOptions& options);
  [[nodiscard]] Result<Rect> record(const TextureSurface& surface, gpu::Encoder& encoder,
                                    profile::PassTimers* timers);
  [[nodiscard]] Status submit(gpu::Encoder& encoder, bool is_paced);
  render::Progress progress() const;

  DeviceBackEnd& back_end_;
  gpu::Context& context_;
  Residence& residence_;
  std::unique_ptr<FrameRecorder> recorder_;
  gpu::ReadbackRing reports_;  ///< Each is tagged with whether its frame is checked.

  View view_;
  std::optional<Rect> owed_px_;  ///< Set while a frame is owed.
  bool owes_check_ = false;
  // The latest frame.
  Rect drawn_px_;
  bool is_checked_ = false;  ///< Until its report is in.
  bool is_in_host_encoder_ = false;
  std::optional<gpu::PacedSubmission> paced_;  ///< Set until all its pieces are submitted.

  render::FrameTally tally_;
  bool has_new_reports_ = false;
  bool is_draining_ = false;            ///< Frames behind an incomplete one are still on their way.
  std::uint64_t uncounted_losses_ = 0;  ///< Incomplete frames that were taken for whole.
};

}  // namespace druse::resident
