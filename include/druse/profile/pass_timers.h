#pragma once

#include <webgpu.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "druse/device.h"
#include "druse/profile/frame_timers.h"
#include "druse/result.h"

namespace druse::profile {

/// One pass of a frame. Give it `render` and attachments, or `compute`.
struct Stage {
  std::string_view label;
  std::span<const WGPURenderPassColorAttachment> colors = {};
  const WGPURenderPassDepthStencilAttachment* depth_stencil = nullptr;
  /// The views that it samples or loads, so that clearing one that nothing has read can be warned of.
  std::span<const WGPUTextureView> reads = {};
  std::function<void(WGPURenderPassEncoder)> render = {};
  std::function<void(WGPUComputePassEncoder)> compute = {};
  bool enabled = true;
};

/// Times the passes of any WebGPU program, with one query set and one resolve, copy and map a frame:
///
///     timers.begin_frame();
///     timers.record(encoder, stages);  // or slot() for each pass that you open yourself
///     timers.resolve(encoder);
///     ...finish and submit the encoder...
///     timers.end_frame();
///
/// On a device without `timestamp-query` the stages run untimed.
class PassTimers : public FrameTimers {
 public:
  [[nodiscard]] static Result<PassTimers> create(const Device& device, const TimerOptions& options = {});

  /// Opens a pass for each enabled stage, in order, and calls the stage to fill it.
  void record(WGPUCommandEncoder encoder, std::span<const Stage> stages);
  /// The query set for the indices that slot() gives. Null without `timestamp-query`.
  WGPUQuerySet queries() const;
  /// Call after the frame's last pass.
  void resolve(WGPUCommandEncoder encoder);

  /// Looks through a frame's stages for a target that is cleared unread. record() does so itself, so this is
  /// for passes that you open. In TimingMode::kOff it does nothing, since ablation leaves stages out of those
  /// frames.
  void check_stages(std::span<const Stage> stages);
  /// Wasted work seen in the stage lists so far, each case once.
  std::span<const Warning> warnings() const { return warnings_; }

 private:
  PassTimers(Device device, std::unique_ptr<TimerSource> source, const TimerOptions& options);
  void warn_of_lost_drawing(std::span<const Stage> earlier, const Stage& stage);

  Device device_;
  std::vector<Warning> warnings_;
  std::vector<std::pair<std::string_view, std::string_view>> warned_;  ///< The stages that drew and cleared.
};

}  // namespace druse::profile
