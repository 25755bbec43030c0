#pragma once

#include <cstdint>
#include <map>

#include "druse/inspect.h"
#include "druse/profile/meter.h"

namespace druse::inspect {

/// Plays a workload on a scene, at whatever scale and density the profiler asks for.
class Player {
 public:
  /// `scene` must outlive the player, and the player its subject.
  Player(Renderer renderer, Scene& scene, const InspectOptions& options);

  /// Draws the first frames, which compile, upload and grow pools. Returns the time of one more.
  [[nodiscard]] Result<double> start();
  profile::Subject subject();
  const Renderer& renderer() const { return renderer_; }
  /// Whether any frame kept its old pixels, and so was timed without all of its work.
  bool had_incomplete_frames() const { return incomplete_frames_ != 0; }

 private:
  [[nodiscard]] Result<Target*> target();
  [[nodiscard]] Status draw(std::uint32_t frame, bool wait);
  [[nodiscard]] Status draw_next();

  Scene& scene_;
  Deadline deadline_;
  std::uint32_t width_px_;
  std::uint32_t height_px_;
  Renderer renderer_;
  Workload workload_;

  std::map<double, Target> targets_;  ///< By scale.
  double scale_ = 1;
  std::uint32_t loop_frames_ = 1;
  std::uint32_t drawn_in_loop_ = 0;
  std::uint64_t incomplete_frames_ = 0;
};

}  // namespace druse::inspect
