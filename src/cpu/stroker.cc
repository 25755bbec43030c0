#include "cpu/stroker.h"

#include <bit>
#include <ranges>

namespace druse::cpu {
namespace {

using geometry::cross;
using geometry::DashPattern;
using geometry::dot;
using geometry::perpendicular;

/// Two sections whose ends are closer than this are one.
constexpr double kUnseenPx = 0.002;

/// A subpath of no length has caps along the x axis.
Point unit(Point vector) {
  const double squared = dot(vector, vector);
  return squared > 0 ? vector * (1 / std::sqrt(squared)) : Point{1, 0};
}

/// The vector from a segment's end onward along the next.
Point onward_vector(const EncodedPoint* end) {
  const Point corner = decoded(*end);
  for (int step = (end->tag & EncodedPoint::kShortStart) != 0 ? 2 : 1;; ++step) {
    if (const Point vector = decoded(end[step]) - corner; vector != Point{} || step == 3) return vector;
  }
}

bool has(const EncodedPoint* segment, std::uint32_t bit) { return (segment->tag & bit) != 0; }

}  // namespace

double half_width_px(const Draw& draw, const Transform& to_pixels, double pixel_ratio) {
  return draw.half_width * (draw.is_non_scaling ? pixel_ratio : to_pixels.max_scale());
}

Stroker::Stroker(const Draw& draw, const PolylineSpace& space, StrokeSides& sides, PolylineWriter& out,
                 WorkMeter& work)
    : draw_(draw), space_(space), left_(sides.left), right_(sides.right), out_(out), work_(work) {
  set_pen(1);
}

void Stroker::set_pen(double thinning) {
  const Transform map = draw_.is_non_scaling ? Transform{} : space_.to_pixels;
  const double stretch =
      map.b == 0 && map.c == 0 ? std::max(std::abs(map.a), std::abs(map.d)) : map.max_scale();
  half_width_ = draw_.half_width * thinning * (draw_.is_non_scaling ? space_.pixel_ratio : 1);
  if (draw_.is_crisp) half_width_ = std::max(half_width_, 0.5 / stretch);
  pen_ = {map.a * half_width_, map.b * half_width_, map.c * half_width_, map.d * half_width_};
  radius_px_ = half_width_ * stretch;
}

Point Stroker::in_stroke_space(Point vector) const {
  return draw_.is_non_scaling ? space_.to_pixels.apply_to_vector(vector) : vector;
}

Stroker::Section Stroker::section_at(const Curve& curve, double t) const {
  const Point tangent = unit(in_stroke_space(curve.direction(t)));
  return {t, curve.point(t), offset_of(perpendicular(tangent)), tangent};
}

void Stroker::stroke(const encoding::EncodedChunk& chunk) {
  const bool is_measured = draw_.is_measured();
  bool continues = false;
  for (std::uint32_t left = chunk.stroke_mask; left != 0;) {
    const EncodedPoint* segment = draw_.points + chunk.first_point + std::countr_zero(left);
    left &= left - 1;
    const End start = continues                                  ? End::kContinues
                      : has(segment, EncodedPoint::kHasPrevious) ? End::kMeets
                                                                 : End::kCap;
    const bool has_next = has(segment, EncodedPoint::kHasNext);
    continues = has_next && !is_measured && left != 0 &&
                draw_.points + chunk.first_point + std::countr_zero(left) == segment + degree_of(*segment);
    const End end = continues ? End::kContinues : has_next ? End::kMeets : End::kCap;
    const Curve curve(segment, space_.to_pixels);
    is_measured ? stroke_dashes(segment, curve, start, end) : stroke_part(segment, curve, 0, 1, start, end);
  }
}

void Stroker::stroke_dashes(const EncodedPoint* segment, const Curve& curve, End start, End end) {
  const DashPattern& pattern = draw_.extras->pattern;
  const encoding::EncodedSpan span =
      draw_.extras->encoding.spans[static_cast<std::size_t>(segment - draw_.points)];
  const double scale =
      draw_.is_non_scaling ? std::sqrt(std::abs(space_.to_pixels.determinant())) / space_.pixel_ratio : 1;
  const double phase = std::fmod(span.start * scale + pattern.offset, pattern.period);
  const double advance = std::max(span.length * scale, pattern.period * 1e-6);
  const double speed = curve.speed(space_.to_pixels);
  const double period_px = speed * pattern.period / advance;
  // Dashes too fine to see become a thinner solid line with as much ink.
  const bool is_too_fine = period_px < 0.5 && speed > 0;
  set_pen(is_too_fine ? pattern.drawn_share : 1);
  if (is_too_fine) return stroke_part(segment, curve, 0, 1, start, end);

  const double reach_px = radius_px_ * draw_.reach_in_half_widths();
  const Box clip = space_.clip.value_or(Box{-1e300, -1e300, 1e300, 1e300});
  // It also ends where doubles can no longer tell one cycle from the next.
  for (double cycle = 0; cycle * pattern.period <= phase + advance && cycle < 0x1p52;) {
    const double cycle_start = cycle * pattern.period - phase;
    const Point point = curve.point(cycle_start / advance);
    const double gap = std::max({clip[0] - point.x, clip[1] - point.y, point.x - clip[2], point.y - clip[3]});
    work_.add(kDashWork);
    if (const double unseen = std::floor((gap - reach_px) / period_px) - 1; unseen >= 1) {
      cycle += unseen;
      continue;
    }
    for (const DashPattern::Dash& dash : pattern.dashes) {
      const double from = (cycle_start + dash.start) / advance;
      const double to = (cycle_start + dash.end) / advance;
      const double shown_from = std::max(from, 0.0);
      const double shown_to = std::min(to, 1.0);
      work_.add(kDashWork / 16);
      if (shown_from < shown_to || (shown_from == shown_to && from == to))
        stroke_part(segment, curve, shown_from, shown_to, from < 0 ? start : End::kCap,
                    to > 1 ? end : End::kCap);
    }
    ++cycle;
  }
}

void Stroker::stroke_part(const EncodedPoint* segment, const Curve& curve, double from, double to, End start,
                          End end) {
  const bool is_line = degree_of(*segment) == EncodedPoint::kLine;
  Section last;
  if (is_line) {
    last.center = curve.point(to);
    last.tangent = unit(in_stroke_space(curve.chord()));
    last.offset = offset_of(perpendicular(last.tangent));
    if (start != End::kContinues)
      open_contour(segment, curve, {from, curve.point(from), last.offset, last.tangent}, start);
  } else {
    const Section first = section_at(curve, from);
    last = section_at(curve, to);
    if (start != End::kContinues) open_contour(segment, curve, first, start);
    trace(curve, first, last);
  }

  if (end == End::kCap) {
    left_.push_back(last.center + last.offset);
    right_.push_back(last.center - last.offset);
    add_cap(left_, last.center, last.tangent, perpendicular(last.tangent));
    return close_contour();
  }
  const Point own = in_stroke_space(curve.chord());
  const Point onward = in_stroke_space(onward_vector(segment + degree_of(*segment)));
  add_join({.center = last.center,
            .incoming = last.tangent,
            .outgoing = unit(onward),
            .room = draw_.is_measured() ? 0 : 0.5 * std::sqrt(std::min(dot(own, own), dot(onward, onward))),
            .is_between_lines = is_line && has(segment, EncodedPoint::kNextIsLine),
            .is_cusp = has(segment, EncodedPoint::kEndsInCusp),
            .is_cut = end == End::kMeets});
  if (end == End::kMeets) close_contour();
}

void Stroker::open_contour(const EncodedPoint* segment, const Curve& curve, const Section& first, End start) {
  left_.clear();
  right_.clear();
  if (start == End::kMeets && degree_of(*segment) == EncodedPoint::kLine &&
      has(segment, EncodedPoint::kPreviousIsLine) && !draw_.is_measured()) {
    // It starts exactly where the other contour's join ends, which may be trimmed.
    const Point before = in_stroke_space(decoded(segment[0]) - decoded(segment[-1]));
    const Point own = in_stroke_space(curve.chord());
    add_join({.center = first.center,
              .incoming = unit(before),
              .outgoing = first.tangent,
              .room = 0.5 * std::sqrt(std::min(dot(before, before), dot(own, own))),
              .is_between_lines = true,
              .is_cut = true});
    for (Buffer<Point>* side : {&left_, &right_}) {
      (*side)[0] = side->back();
      side->resize(1);
    }
    return;
  }
  left_.push_back(first.center + first.offset);
  if (start == End::kCap) add_cap(right_, first.center, first.tangent * -1, perpendicular(first.tangent));
  right_.push_back(first.center - first.offset);
}

void Stroker::close_contour() {
  work_.add((left_.size() + right_.size()) * kPointWork);
  out_.move_to(left_[0]);
  for (const Point point : std::span(left_).subspan(1)) out_.line_to(point);
  for (const Point point : std::views::reverse(std::span(right_))) out_.line_to(point);
  out_.line_to(left_[0]);
}

void Stroker::trace(const Curve& curve, const Section& first, const Section& last) {
  const Point turn = last.tangent - first.tangent;
  const double extent = last.t - first.t;
  // The tangents at the ends of an S-bend can be equal, so a thick stroke takes at least two steps.
  const std::uint32_t steps =
      std::max(space_.steps_for(curve.error_of(extent) + 1.5 / 8 * radius_px_ * dot(turn, turn)),
               radius_px_ > 1 ? 2U : 1U);
  Section from = first;
  for (std::uint32_t index = 1; index <= steps; ++index) {
    const Section to = index == steps ? last : section_at(curve, first.t + extent * index / steps);
    add_step(curve, from, to, 0);
    from = to;
  }
  // The cap or the join adds the last section's ends.
  left_.resize(left_.size() - 1);
  right_.resize(right_.size() - 1);
}

void Stroker::add_step(const Curve& curve, const Section& from, const Section& to, int halvings) {
  const Point turn = to.tangent - from.tangent;
  const double error = curve.error_of(to.t - from.t) + radius_px_ * (1.0 / 8) * dot(turn, turn);
  if (halvings < kMostHalvings &&
      (space_.is_too_coarse(from.center + from.offset, to.center + to.offset, error) ||
       space_.is_too_coarse(from.center - from.offset, to.center - to.offset, error))) {
    work_.add(kPointWork);
    const Section middle = section_at(curve, (from.t + to.t) / 2);
    add_step(curve, from, middle, halvings + 1);
    return add_step(curve, middle, to, halvings + 1);
  }

  // Where a curve turns tighter than the pen, two sections cross, and the triangle beyond the crossing is
  // wound backward. Going twice round it the other way turns it over.
  const double along = cross(to.center - from.center, to.offset);
  const double across = cross(from.offset, to.offset - from.offset);
  if (std::abs(along) < std::abs(across)) {
    const Point crossing = from.center + from.offset * (along / across);
    // The turn tells the side. `along` cannot, where the centre moves by less than its rounding.
    const double sign = (across > 0) == (pen_.determinant() > 0) ? 1 : -1;
    for (const Point point :
         {crossing, to.center + to.offset * sign, from.center + from.offset * sign, crossing})
      (sign > 0 ? left_ : right_).push_back(point);
  }
  left_.push_back(to.center + to.offset);
  right_.push_back(to.center - to.offset);
}

void Stroker::add_join(const Corner& corner) {
  const Point center = corner.center;
  const double sine = cross(corner.incoming, corner.outgoing);
  const double sign = sine < 0 ? 1 : -1;
  Buffer<Point>& outer = sine < 0 ? left_ : right_;
  Buffer<Point>& inner = sine < 0 ? right_ : left_;
  const Point normal = perpendicular(corner.incoming) * sign;
  const Point next_normal = perpendicular(corner.outgoing) * sign;
  const Point offset = offset_of(normal);
  const Point next_offset = offset_of(next_normal);
  if (radius_px_ * radius_px_ * dot(normal - next_normal, normal - next_normal) <= kUnseenPx * kUnseenPx) {
    outer.push_back(center + next_offset);
    return inner.push_back(center - next_offset);
  }

  const Point bisector = normal + next_normal;
  // 1 + cos(turn), which is 2 / (miter length)².
  const double closeness = dot(bisector, bisector) / 2;
  const double inverse = 1 / std::max(closeness, 1e-12);
  const double sharpness = std::abs(sine) * inverse;
  const LineJoin join = corner.is_cusp ? LineJoin::kRound : draw_.join;
  const double limit = draw_.miter_limit;
  const bool is_gentle = closeness > 1 && radius_px_ * sharpness * sharpness < kTolerancePx;
  const bool is_mitered = is_gentle || (join < LineJoin::kRound && closeness * limit * limit >= 2);
  const bool has_room = closeness > 0.01 && half_width_ * sharpness < corner.room;
  // Two lines that are long enough end where their inner edges cross, and so cover nothing twice.
  const bool is_trimmed = has_room && corner.is_between_lines;
  const Point miter = offset_of(bisector * inverse);

  if (is_trimmed) {
    inner.push_back(center - miter);
  } else {
    inner.push_back(center - offset);
    if (!is_gentle || !has_room) inner.push_back(center);
    inner.push_back(center - next_offset);
  }

  if (is_mitered && corner.is_between_lines) {
    outer.push_back(center + miter);
    if (corner.is_cut && !is_trimmed) outer.push_back(center + next_offset);
    return;
  }
  outer.push_back(center + offset);
  if (is_mitered) {
    if (!is_gentle) outer.push_back(center + miter);
  } else if (join == LineJoin::kRound) {
    add_round(outer, center, normal, unit(corner.incoming - corner.outgoing), next_normal);
  } else if (join == LineJoin::kMiterClip) {
    const double extension = (limit - std::sqrt(closeness / 2)) / std::sqrt(1 - closeness / 2);
    outer.push_back(center + offset + offset_of(corner.incoming * extension));
    outer.push_back(center + next_offset - offset_of(corner.outgoing * extension));
  }
  outer.push_back(center + next_offset);
}

void Stroker::add_cap(Buffer<Point>& side, Point center, Point outward, Point from) {
  if (draw_.cap == LineCap::kRound) {
    add_round(side, center, from, outward, from * -1);
  } else if (draw_.cap == LineCap::kSquare) {
    side.push_back(center + offset_of(outward + from));
    side.push_back(center + offset_of(outward - from));
  }
}

void Stroker::add_round(Buffer<Point>& side, Point center, Point from, Point middle, Point to) {
  // The sagitta of the whole arc.
  if (radius_px_ * (1 - dot(from, middle)) < kTolerancePx / 2) return;
  add_arc(side, center, from, middle);
  side.push_back(center + offset_of(middle));
  add_arc(side, center, middle, to);
}

void Stroker::add_arc(Buffer<Point>& side, Point center, Point from, Point to, int halvings) {
  const double chord_squared = dot(to - from, to - from);
  if (radius_px_ * chord_squared < 6 * kTolerancePx) return;
  const std::uint32_t steps = space_.steps_for(radius_px_ * chord_squared / (8 - 2 * chord_squared));
  Point direction = from;
  for (std::uint32_t index = 1; index <= steps; ++index) {
    const Point next =
        index == steps ? to : unit(geometry::lerp(from, to, static_cast<double>(index) / steps));
    if (space_.clip && halvings < kMostHalvings &&
        space_.is_too_coarse(center + offset_of(direction), center + offset_of(next),
                             radius_px_ * dot(next - direction, next - direction) / 8)) {
      work_.add(kDashWork);
      add_arc(side, center, direction, next, halvings + 5);
    }
    if (index != steps) side.push_back(center + offset_of(next));
    direction = next;
  }
}

}  // namespace druse::cpu
