#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "druse/geometry.h"
#include "druse/path.h"

namespace druse::geometry {

/// Converts distances along one segment to its parameter.
class SegmentMeasure {
 public:
  explicit SegmentMeasure(const Segment& segment);

  const Segment& segment() const { return segment_; }
  double length() const { return length_; }
  /// Clamped to the segment.
  double parameter_at(double distance) const;

 private:
  static constexpr std::size_t kSpans = 8;

  Segment segment_;
  double length_ = 0;
  /// A curve's length up to the end of each equal span of its parameter.
  std::array<double, kSpans> distances_ = {};
};

/// A place on a path, and the unit direction of travel there.
struct PathPosition {
  Point point;
  Point tangent = {1, 0};
};

/// Finds places by their distance along a path. Moves between subpaths have no length.
class PathMeasure {
 public:
  explicit PathMeasure(const Path& path);

  double length() const { return ends_.empty() ? 0 : ends_.back(); }
  /// Clamped to the path.
  PathPosition position_at(double distance) const;

 private:
  std::vector<SegmentMeasure> segments_;
  std::vector<double> ends_;  ///< The distance to the end of each segment.
  Point start_;
};

double length(const Path& path);

}  // namespace druse::geometry
