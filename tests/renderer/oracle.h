// Slow, obvious arithmetic that knows nothing of tiles or samples.
#pragma once

#include <vector>

#include "druse/scene.h"

namespace druse::test {

/// The side of the oracle's pictures.
inline constexpr int kOracleSize = 64;

struct Edge {
  Point from;
  Point to;
};

std::vector<Edge> edges_of(const Path& path, bool close_all);
double distance_to(const std::vector<Edge>& edges, Point point);

struct TruePixel {
  double coverage = 0;
  int least_winding = 0;
  int most_winding = 0;

  /// Its mean winding number then says how much of it is covered.
  bool is_plain() const { return most_winding - least_winding <= 1; }
};

/// Row by row. The fill rule is applied to the spans of many scan lines, whose lengths are then added up.
std::vector<TruePixel> true_pixels(const Path& path, FillRule rule);

}  // namespace druse::test
