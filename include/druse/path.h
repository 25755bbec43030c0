#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "druse/detail/inline_vector.h"
#include "druse/geometry.h"

namespace druse {

enum class Verb : std::uint8_t { kMove, kLine, kQuad, kConic, kCubic, kClose };

/// One step of a path. `points[0]` is the pen's position before the step, and the control points
/// and the end follow it. A move has only `points[0]`, its target. A close ends at the subpath's start.
struct Segment {
  Verb verb = Verb::kMove;
  std::array<Point, 4> points = {};
  double weight = 1;  ///< Of a conic's control point.

  /// The index of the last point: 0 for a move, 1 for a line or a close, up to 3 for a cubic.
  constexpr std::size_t degree() const {
    constexpr std::array<std::size_t, 6> kDegrees = {0, 1, 2, 2, 3, 1};
    return kDegrees[static_cast<std::size_t>(verb)];
  }
  constexpr Point end() const { return points[degree()]; }
};

/// An outline of lines and curves. Arcs are kept exactly, as conics, so they stay round at any zoom.
/// A subpath of up to four segments needs no heap.
///
/// Every subpath begins with a move: drawing without one starts at the origin, and drawing after
/// close() starts where the closed subpath began.
class Path {
 public:
  class Iterator;

  static Path rect(const Rect& rect);
  /// As SVG's `rect`: clockwise from the end of the top left corner.
  static Path rounded_rect(const Rect& rect, double radius_x, double radius_y);
  /// As SVG's `ellipse`: clockwise from the rightmost point.
  static Path ellipse(Point center, double radius_x, double radius_y);
  static Path circle(Point center, double radius) { return ellipse(center, radius, radius); }
  static Path polyline(std::span<const Point> points);
  static Path polygon(std::span<const Point> points);

  Path& move_to(Point point);
  Path& line_to(Point point);
  Path& quad_to(Point control, Point end);
  /// A rational quadratic. `weight` is clamped to (0, 1], the range of elliptical arcs.
  Path& conic_to(Point control, Point end, double weight);
  Path& cubic_to(Point control1, Point control2, Point end);
  /// SVG's `A` command, with its corrections of out-of-range radii.
  Path& arc_to(double radius_x, double radius_y, double rotation_degrees, bool large_arc, bool sweep,
               Point end);
  Path& close();
  Path& append(const Path& other, const Transform& transform = {});
  /// Empties the path and keeps its storage.
  void clear();
  /// Makes room for this many steps and points in all.
  void reserve(std::size_t steps, std::size_t points);

  bool empty() const { return verbs_.empty(); }
  /// The number of steps, moves and closes included.
  std::size_t size() const { return verbs_.size(); }
  Point current_point() const;
  /// Tight bounds of the outline under `transform`. Nothing for a path that only moves.
  std::optional<Rect> bounds(const Transform& transform = {}) const;
  /// Bounds of all its points, control points and moves included. They are looser than bounds(), and quicker.
  std::optional<Rect> control_bounds() const;
  Path transformed(const Transform& transform) const;

  Iterator begin() const;
  Iterator end() const;
  bool operator==(const Path& other) const;

 private:
  void begin_segment();

  detail::InlineVector<Verb, 8> verbs_;
  /// A conic takes three: its control point, its end, and its weight as an x.
  detail::InlineVector<Point, 13> points_;
  Point subpath_start_;
};

/// Yields each Segment in turn: `for (const Segment& segment : path)`.
class Path::Iterator {
 public:
  const Segment& operator*() const { return segment_; }
  const Segment* operator->() const { return &segment_; }
  Iterator& operator++();
  bool operator==(const Iterator& other) const { return verb_ == other.verb_; }

 private:
  friend class Path;
  Iterator(const Verb* verb, const Verb* last_verb, const Point* point);
  void load();

  const Verb* verb_;
  const Verb* last_verb_;
  const Point* point_;
  Point subpath_start_;
  Segment segment_;
};

}  // namespace druse
