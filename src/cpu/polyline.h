#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "cpu/memory.h"
#include "druse/geometry.h"

namespace druse::cpu {

/// A stretch of polyline with its bounds. Its x coordinates follow it in memory, then its y coordinates, and
/// then the next run. A point that is not a number parts two contours.
struct Run {
  static constexpr std::uint32_t kMostLines = 64;

  std::array<float, 4> bounds = {};
  std::uint32_t point_count = 0;
  bool is_last = true;

  const float* xs() const { return reinterpret_cast<const float*>(this + 1); }
  std::size_t bytes() const { return sizeof(Run) + 2 * sizeof(float) * point_count; }
  const Run* next() const {
    return is_last ? nullptr : reinterpret_cast<const Run*>(xs() + 2UZ * point_count);
  }
};

/// Left, top, right and bottom.
using Box = std::array<double, 4>;

/// Gathers contours, and stores them as runs.
class PolylineWriter {
 public:
  explicit PolylineWriter(Memory& memory) : points_(memory) {}

  /// What lies outside `clip` is projected onto it, where it changes the winding numbers inside as before.
  void begin(const std::optional<Box>& clip);
  void move_to(Point point);
  void line_to(Point point) {
    if (clip_) return clip_line_to(point);
    points_.push_back({static_cast<float>(point.x), static_cast<float>(point.y)});
  }
  /// With those that the clip has merged into one.
  std::size_t point_count() const { return points_.size() + merged_points_; }
  /// There is at least one run, which may have no points.
  const Run* finish(Arena& arena, std::size_t thread);

  template <typename Use>
  void for_each_buffer(PolylineWriter& other, const Use& use) {
    use(points_, other.points_);
  }

 private:
  using FloatPoint = std::array<float, 2>;

  void clip_line_to(Point point);
  void add_clamped(Point point);

  Buffer<FloatPoint> points_;
  std::optional<Box> clip_;
  Point pen_;
  std::size_t merged_points_ = 0;
};

}  // namespace druse::cpu
