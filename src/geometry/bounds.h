#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include "druse/geometry.h"

namespace druse::geometry {

/// Gathers the smallest rectangle around some points. A coordinate that is not a number is ignored.
class Bounds {
 public:
  void add(Point point) {
    low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y)};
    high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y)};
  }

  bool contains(Point point) const {
    return point.x >= low_.x && point.x <= high_.x && point.y >= low_.y && point.y <= high_.y;
  }

  /// Nothing until a point is added.
  std::optional<Rect> rect() const {
    if (low_.x > high_.x || low_.y > high_.y) return std::nullopt;
    return Rect::from_edges(low_.x, low_.y, high_.x, high_.y);
  }

 private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  Point low_ = {kInfinity, kInfinity};
  Point high_ = {-kInfinity, -kInfinity};
};

}  // namespace druse::geometry
