#pragma once

#include <cstdint>
#include <optional>

#include "back_end.h"
#include "druse/framing.h"
#include "gpu_trial.h"

namespace druse::cli {

/// Draws the frames of an animation. Under `--backend auto` it moves to a real GPU if that is faster.
class FrameDrawer {
 public:
  explicit FrameDrawer(const BackEnd& back_end) : first_{back_end, back_end.create_renderer()} {}

  Result<Image> draw(const Scene& scene, const View& view, const Framing& size, const Deadline& deadline,
                     std::uint64_t frames_left);
  /// The one that drew the last frame.
  const BackEnd& back_end() const { return (gpu_ ? *gpu_ : first_).back_end; }

 private:
  struct Candidate {
    BackEnd back_end;
    Renderer renderer;
  };

  Candidate first_;
  std::optional<Candidate> gpu_;
  GpuTrial trial_;
};

}  // namespace druse::cli
