#include "geometry/stroke.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "geometry/curve.h"
#include "geometry/dash.h"

namespace druse::geometry {
namespace {

/// A curve is halved at most this often, and less in a path so long that it could make millions of pieces.
int most_halvings(const Path& path) {
  return std::clamp(22 - static_cast<int>(std::bit_width(path.size())), 3, 12);
}

/// The cosine of the most that one quadratic may turn.
constexpr double kLeastAlignment = 0.7;
constexpr double kLeastArcStep = 0.02;
/// A cubic's handle under this share of its chord is an editor's rounding, and must not turn a cap or a join.
constexpr double kShortestHandle = 1e-3;

struct Edge {
  Point end;
  std::optional<Point> control = {};
};

/// A part of the centre line whose two sides are one edge each.
struct Piece {
  Point start;
  Point end;
  Point start_tangent;
  Point end_tangent;
  std::array<std::optional<Point>, 2> controls = {};  ///< Of each side.
  double straight_length = 0;                         ///< 0 for a curve.
};

/// Side 0 lies along the perpendicular of the direction of travel, and side 1 against it.
constexpr double sign_of(std::size_t side) { return side == 0 ? 1 : -1; }

/// Roughly how far `point` is from a quadratic that runs along `tangent` near the parameter `t`.
double gap(Point start, Point control, Point end, Point point, Point tangent, double t) {
  const Segment quad = {Verb::kQuad, {start, control, end}};
  for (int step = 0; step < 2; ++step) {
    t -= dot(point_at(quad, t) - point, tangent) / dot(derivative_at(quad, t), tangent);
  }
  return length(point_at(quad, std::clamp(t, 0.0, 1.0)) - point);
}

class Stroker {
 public:
  Stroker(const StrokeStyle& style, double tolerance)
      : style_(style),
        radius_(style.width / 2),
        tolerance_(tolerance),
        arc_step_(std::clamp(std::pow(100 * tolerance / radius_, 0.25), kLeastArcStep, 1.6)) {}

  Path run(const Path& path) {
    most_halvings_ = most_halvings(path);
    for (const Segment& segment : path) {
      if (!std::isfinite(segment.end().x + segment.end().y)) break;
      if (segment.verb == Verb::kMove) {
        finish_subpath(false);
        continue;
      }
      dot_ = segment.points[0];
      add_segment(segment);
      if (segment.verb == Verb::kClose) finish_subpath(true);
    }
    finish_subpath(false);
    return std::move(outline_);
  }

 private:
  Point offset(Point point, Point tangent, std::size_t side) const {
    return point + perpendicular(tangent) * (sign_of(side) * radius_);
  }

  void add_segment(Segment segment) {
    // A shorter one is the rounding of relative coordinates, and its direction means nothing.
    const double noise = 1e-11 * length(segment.points[0]);
    const auto is_still = [&](Point point) { return !(length(point - segment.points[0]) > noise); };
    if (std::all_of(segment.points.begin(), segment.points.begin() + segment.degree() + 1, is_still)) return;
    if (segment.degree() == 1) return add_line(segment.points[0], segment.end(), style_.join);

    if (segment.verb == Verb::kCubic) {
      auto& [start, first, second, end] = segment.points;
      const double shortest = kShortestHandle * length(end - start);
      if (length(first - start) < shortest) first = start;
      if (length(second - end) < shortest) second = end;
    }
    const Point leaving = tangent_at(segment, 0);
    const Point arriving = tangent_at(segment, 1);
    add({segment.points[0], segment.points[0], leaving, leaving}, style_.join);
    add_curve(segment, most_halvings_);
    add({segment.end(), segment.end(), arriving, arriving}, LineJoin::kRound);
  }

  void add_line(Point start, Point end, LineJoin join) {
    const double size = length(end - start);
    const Point tangent = (end - start) * (1 / size);
    if (size > 0) add({start, end, tangent, tangent, {}, size}, join);
  }

  /// Where the curve bends more tightly than the pen, a side would run backwards and cancel the winding.
  /// No quadratic fits there, so such parts end up as lines with round joins.
  void add_curve(const Segment& curve, int halvings_left) {
    Piece piece = {curve.points[0], curve.end(), tangent_at(curve, 0), tangent_at(curve, 1)};
    if (fit_side(curve, piece, 0) && fit_side(curve, piece, 1)) return add(piece, LineJoin::kRound);
    const auto strays = [&](double t) {
      const Point chord = piece.end - piece.start;
      const Point away = point_at(curve, t) - piece.start;
      const double along = std::clamp(dot(away, chord) / dot(chord, chord), 0.0, 1.0);
      return length(chord == Point{} ? away : away - chord * along) > tolerance_;
    };
    if (halvings_left == 0 || !(strays(0.25) || strays(0.5) || strays(0.75))) {
      return add_line(piece.start, piece.end, LineJoin::kRound);
    }
    add_curve(subsegment(curve, 0, 0.5), halvings_left - 1);
    add_curve(subsegment(curve, 0.5, 1), halvings_left - 1);
  }

  bool fit_side(const Segment& curve, Piece& piece, std::size_t side) const {
    const Point start = offset(piece.start, piece.start_tangent, side);
    const Point end = offset(piece.end, piece.end_tangent, side);
    const Point chord = end - start;
    if (dot(piece.start_tangent, piece.end_tangent) < kLeastAlignment ||
        dot(chord, piece.start_tangent) <= 0) {
      return false;
    }
    const double turn = cross(piece.start_tangent, piece.end_tangent);
    const double ahead = cross(chord, piece.end_tangent) / turn;
    if (ahead > 0 && ahead < length(chord)) piece.controls[side] = start + piece.start_tangent * ahead;
    const Point control = piece.controls[side].value_or(lerp(start, end, 0.5));
    return std::ranges::all_of(std::array{0.2, 0.5, 0.8}, [&](double t) {
      const Point tangent = tangent_at(curve, t);
      return gap(start, control, end, offset(point_at(curve, t), tangent, side), tangent, t) <= tolerance_;
    });
  }

  /// A piece of no length only sets the direction.
  void add(const Piece& piece, LineJoin join) {
    if (sides_[0].empty()) {
      first_ = piece;
      for (const std::size_t side : {0, 1}) sides_[side] = {{offset(piece.start, piece.start_tangent, side)}};
    } else {
      add_join(piece, join);
    }
    last_ = piece;
    if (piece.start == piece.end) return;
    for (const std::size_t side : {0, 1}) {
      sides_[side].push_back({offset(piece.end, piece.end_tangent, side), piece.controls[side]});
    }
  }

  /// Leads both sides from the end of the last piece to the start of the next.
  void add_join(const Piece& next, LineJoin join) {
    const Point in = last_.end_tangent;
    const Point out = next.start_tangent;
    if (radius_ * length(out - in) <= tolerance_ / 4) return;
    const double turn = cross(in, out);
    const double half_cosine = length(in + out) / 2;
    const double half_sine = length(out - in) / 2;
    // How far past the corner the two edges of the outer side meet. Those of the inner meet as far before it.
    const double overshoot = radius_ * half_sine / half_cosine;
    const double room = std::min(last_.straight_length, next.straight_length) / 2;
    const bool mitered = join == LineJoin::kMiter || join == LineJoin::kMiterClip;
    const double limit = std::max(style_.miter_limit, 1.0);
    const bool pointed = (mitered && half_cosine * limit >= 1) || overshoot * half_sine <= tolerance_;

    for (const std::size_t side : {0, 1}) {
      std::vector<Edge>& edges = sides_[side];
      const Point before = offset(next.start, in, side);
      const Point after = offset(next.start, out, side);
      const bool inner = (turn > 0) == (side == 0);
      if (inner ? overshoot <= room : pointed && room > 0) {
        edges.back().end = before + in * (inner ? -overshoot : overshoot);
        continue;
      }
      if (inner) {
        // Through the corner, so that the winding holds however short the pieces are.
        edges.push_back({next.start});
      } else if (join == LineJoin::kRound) {
        add_arc(edges, next.start, before, -sign_of(side) * 2 * std::atan2(half_sine, half_cosine));
        continue;
      } else if (pointed) {
        edges.push_back({before + in * overshoot});
      } else if (join == LineJoin::kMiterClip) {
        const double reach = radius_ * (limit - half_cosine) / half_sine;
        edges.insert(edges.end(), {{before + in * reach}, {after - out * reach}});
      }
      edges.push_back({after});
    }
  }

  void add_arc(std::vector<Edge>& edges, Point center, Point from, double angle) const {
    const int steps = std::max(1, static_cast<int>(std::ceil(std::abs(angle) / arc_step_)));
    const double half_step = angle / (2 * steps);
    const auto spoke = [&](int half_steps) {
      return (from - center) * std::cos(half_steps * half_step) +
             perpendicular(from - center) * std::sin(half_steps * half_step);
    };
    for (int step = 1; step <= steps; ++step) {
      edges.push_back({center + spoke(2 * step), center + spoke(2 * step - 1) * (1 / std::cos(half_step))});
    }
  }

  /// From side 0 round to side 1, at an end that faces along `outward`.
  void add_cap(std::vector<Edge>& edges, Point center, Point outward) const {
    const Point from = offset(center, outward, 0);
    const Point to = offset(center, outward, 1);
    if (style_.cap == LineCap::kRound) return add_arc(edges, center, from, -std::numbers::pi);
    if (style_.cap == LineCap::kSquare) {
      edges.insert(edges.end(), {{from + outward * radius_}, {to + outward * radius_}});
    }
    edges.push_back({to});
  }

  void finish_subpath(bool closed) {
    const std::optional<Point> dot = std::exchange(dot_, std::nullopt);
    if (sides_[0].empty()) {
      if (!dot || style_.cap == LineCap::kButt) return;
      add({*dot, *dot, {1, 0}, {1, 0}}, style_.join);
      closed = false;
    }
    auto& [forward, backward] = sides_;
    if (closed) {
      add_join(first_, style_.join);
      for (std::vector<Edge>& edges : sides_) edges.front().end = edges.back().end;
      emit(forward);
      forward = {{backward.back().end}};
    } else {
      add_cap(forward, last_.end, last_.end_tangent);
    }
    for (std::size_t index = backward.size() - 1; index > 0; --index) {
      forward.push_back({backward[index - 1].end, backward[index].control});
    }
    if (!closed) add_cap(forward, first_.start, first_.start_tangent * -1);
    emit(forward);
    forward.clear();
  }

  void emit(const std::vector<Edge>& edges) {
    outline_.move_to(edges.front().end);
    for (std::size_t index = 1; index < edges.size(); ++index) {
      const auto& [end, control] = edges[index];
      control ? outline_.quad_to(*control, end) : outline_.line_to(end);
    }
    outline_.close();
  }

  const StrokeStyle& style_;
  double radius_;
  double tolerance_;
  double arc_step_;  ///< In radians.
  int most_halvings_ = 0;
  Path outline_;

  // The present subpath. The first edge of a side is only its start.
  std::array<std::vector<Edge>, 2> sides_;
  Piece first_;
  Piece last_;
  std::optional<Point> dot_;  ///< Where its caps go if it turns out to have no length.
};

}  // namespace

Path stroke(const Path& path, const StrokeStyle& style, double tolerance) {
  if (!(style.width > 0) || !std::isfinite(style.width)) return {};
  Stroker stroker(style, tolerance);
  return is_dashed(style) ? stroker.run(dash(path, style)) : stroker.run(path);
}

}  // namespace druse::geometry
