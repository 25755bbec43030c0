#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "druse/renderer.h"
#include "render/back_end.h"
#include "render/offscreen/offscreen_frame.h"
#include "render/picture_reader.h"
#include "render/target.h"
#include "render/workshop.h"

namespace druse::render {

class SceneView;

/// Someone else's encoder, for a frame to be recorded in and not submitted.
struct SharedSubmit {
  gpu::Encoder& encoder;
  profile::PassTimers* timers = nullptr;
  /// The encoder holds earlier work on the scene, which a submit of our own would overtake.
  bool cannot_wait = false;
  /// Set if the frame went into the encoder, and then to be told of the submit. One that has to be waited
  /// for is submitted by itself.
  std::shared_ptr<SceneView> recorded = {};
};

/// How a frame is to be drawn.
struct Request {
  bool wait = false;
  PictureReader* reader = nullptr;  ///< It implies waiting, and a submit even if nothing has changed.
  SharedSubmit* shared = nullptr;
  Deadline deadline = {};
};

/// One scene as it is drawn into one target. Neither may be gone when a function is called.
class SceneView : public std::enable_shared_from_this<SceneView> {
 public:
  SceneView(Workshop& workshop, Residence& residence, const std::shared_ptr<TargetState>& target);

  /// Null once the target is destroyed.
  std::shared_ptr<TargetState> target() const { return target_.lock(); }
  /// Returns the pixels that it drew, or nothing if it made no submit.
  Result<std::optional<Rect>> draw(const View& view, const Request& request);
  bool uses_strips() const { return back_end_->uses_strips(); }
  void submitted(gpu::SubmissionIndex submission);
  void unbind() { back_end_->unbind(); }
  std::uint64_t cached_bytes() const { return offscreens_.bytes() + back_end_->bytes(); }

 private:
  /// All that the target's pixels depend on.
  struct Shown {
    View view;
    std::uint64_t scene_version = 0;
    std::uint64_t target_generation = 0;
    std::optional<std::uint32_t> variant;

    bool operator==(const Shown&) const = default;
  };

  Result<std::uint32_t> collect(bool wait);
  /// The tiles in which the target differs from `wanted`.
  tile::Window damaged_window(const Shown& wanted, const TargetState& target) const;
  Status submit(const Shown& wanted, const tile::Window& window, const TargetState& target,
                const Request& request);

  Workshop& workshop_;
  Residence& residence_;
  std::weak_ptr<TargetState> target_;
  OffscreenFrame offscreens_;
  std::unique_ptr<BackEnd> back_end_;

  std::optional<Shown> shown_;
  std::uint64_t drawn_generation_ = 0;  ///< The target's, when the cached pictures were drawn.
  /// The scene's size when a frame of it was last known to be whole.
  std::optional<std::uint64_t> proven_bytes_;
};

}  // namespace druse::render
