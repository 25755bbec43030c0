#include "scene/probe.h"

#include <algorithm>
#include <array>

#include "geometry/curve.h"

namespace druse::scene {
namespace {

using geometry::cross;
using geometry::dot;

/// A curve is taken for its chord within the smaller of these: a distance, and a share of its size.
constexpr double kFlatDistance = 0.01;
constexpr double kFlatShare = 1e-4;
constexpr int kMostHalvings = 24;

double squared_distance(Point point, Point from, Point to) {
  const Point along = to - from;
  const double length = dot(along, along);
  const Point away =
      point - (from + along * (length > 0 ? std::clamp(dot(point - from, along) / length, 0.0, 1.0) : 0));
  return dot(away, away);
}

double squared_distance(Point point, const Box& box) {
  const Point away =
      point - Point{std::clamp(point.x, box.low.x, box.high.x), std::clamp(point.y, box.low.y, box.high.y)};
  return dot(away, away);
}

Box hull_of(const Segment& segment) {
  Box hull;
  for (std::size_t i = 0; i <= segment.degree(); ++i)
    hull = hull.united({segment.points[i], segment.points[i]});
  return hull;
}

/// Follows an outline, until an edge touches the probe. If none does, all of the probe winds as its centre.
struct Walk {
  const Probe& probe;
  Box reach = probe.box.inflated(probe.radius);
  Point center = probe.box.center();
  int winding = 0;
  bool touched = false;

  bool line_touches(Point from, Point to) const {
    const Box& box = probe.box;
    const double limit = probe.radius * probe.radius;
    if (squared_distance(from, box) <= limit || squared_distance(to, box) <= limit) return true;
    int sides = 0;
    for (const Point corner :
         {box.low, box.high, Point{box.low.x, box.high.y}, Point{box.high.x, box.low.y}}) {
      if (squared_distance(corner, from, to) <= limit) return true;
      sides |= cross(to - from, corner - from) < 0 ? 1 : 2;
    }
    return sides == 3 && box.overlaps(Box{from, from}.united({to, to}));
  }

  void add(const Segment& segment, double flat = 0, int halvings = 0) {
    const Point from = segment.points[0];
    const Point to = segment.end();
    if (const Box hull = hull_of(segment); !touched && hull.overlaps(reach)) {
      if (halvings == 0) flat = std::min(kFlatDistance, kFlatShare * geometry::length(hull.high - hull.low));
      double bulge = 0;
      for (std::size_t i = 1; i < segment.degree(); ++i) {
        bulge = std::max(bulge, squared_distance(segment.points[i], from, to));
      }
      if (bulge > flat * flat && halvings < kMostHalvings) {
        std::array halves = {geometry::subsegment(segment, 0, 0.5), geometry::subsegment(segment, 0.5, 1)};
        // Crossings add up only if the ends meet exactly.
        halves[0].points[0] = from;
        halves[1].points[0] = halves[0].end();
        halves[1].points[segment.degree()] = to;
        for (const Segment& half : halves) add(half, flat, halvings + 1);
        return;
      }
      touched = line_touches(from, to);
    }
    const bool downward = to.y > center.y;
    if (downward == (from.y > center.y)) return;
    if ((cross(to - from, center - from) > 0) == downward) winding += downward ? 1 : -1;
  }
};

}  // namespace

bool Probe::touches(const Path& path, FillRule rule, const Transform& transform) const {
  Walk walk = {*this};
  Point start;
  Point pen;
  const auto close = [&] {
    if (pen != start) walk.add({Verb::kLine, {pen, start}});
  };
  for (Segment segment : path) {
    for (std::size_t i = 0; i <= segment.degree(); ++i)
      segment.points[i] = transform.apply(segment.points[i]);
    if (segment.verb == Verb::kMove) {
      close();
      start = segment.points[0];
    } else {
      walk.add(segment);
    }
    if (walk.touched) return true;
    pen = segment.end();
  }
  close();
  return walk.touched || (rule == FillRule::kEvenOdd ? walk.winding % 2 : walk.winding) != 0;
}

}  // namespace druse::scene
