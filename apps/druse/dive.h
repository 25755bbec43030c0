#pragma once

#include <cstdint>

#include "druse/profile/statistics.h"
#include "druse/renderer.h"

namespace druse::cli {

inline constexpr double kDiveZoom = 10'000;

struct DiveResult {
  Point aim_px;  ///< The point of the target that stays in place.
  profile::Summary frames;
  double worst_zoom = 1;  ///< Of the slowest frame.
  std::uint64_t incomplete_frames = 0;
};

/// Zooms geometrically from `start` to kDiveZoom, and times each frame alone, until its pixels are whole.
/// It aims at the vertex nearest the target's centre, so that there is an outline to refine at every depth.
Result<DiveResult> dive(const Scene& scene, const View& start, Renderer& renderer, Target& target,
                        std::uint32_t frames);

}  // namespace druse::cli
