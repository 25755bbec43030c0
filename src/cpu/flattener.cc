#include "cpu/flattener.h"

#include <bit>

namespace druse::cpu {
namespace {

struct CurvePoint {
  double t = 0;
  Point point;
};

void subdivide(const Curve& curve, const CurvePoint& from, const CurvePoint& to, const PolylineSpace& space,
               int halvings, PolylineWriter& out) {
  if (halvings == kMostHalvings || !space.is_too_coarse(from.point, to.point, curve.error_of(to.t - from.t)))
    return out.line_to(to.point);
  const double t = (from.t + to.t) / 2;
  const CurvePoint middle = {t, curve.inner_point(t)};
  subdivide(curve, from, middle, space, halvings + 1, out);
  subdivide(curve, middle, to, space, halvings + 1, out);
}

void flatten_curve(const Curve& curve, const PolylineSpace& space, PolylineWriter& out) {
  const std::uint32_t steps = space.steps_for(curve.error_of(1));
  const double step = 1.0 / steps;
  if (!space.clip) {
    for (std::uint32_t index = 1; index < steps; ++index) out.line_to(curve.inner_point(index * step));
    return out.line_to(curve.end());
  }
  CurvePoint from = {0, curve.start()};
  for (std::uint32_t index = 1; index <= steps; ++index) {
    const double t = index == steps ? 1 : index * step;
    const CurvePoint to = {t, curve.point(t)};
    subdivide(curve, std::exchange(from, to), to, space, 0, out);
  }
}

}  // namespace

void flatten_fill(const Draw& draw, const encoding::EncodedChunk& chunk, const PolylineSpace& space,
                  PolylineWriter& out) {
  const EncodedPoint* pen = nullptr;
  for (std::uint32_t left = chunk.fill_mask; left != 0; left &= left - 1) {
    const EncodedPoint* first = draw.points + chunk.first_point + std::countr_zero(left);
    if (first != pen) out.move_to(space.to_pixels.apply(decoded(*first)));
    pen = first + degree_of(*first);
    if (degree_of(*first) == EncodedPoint::kLine) {
      out.line_to(space.to_pixels.apply(decoded(*pen)));
    } else {
      flatten_curve(Curve(first, space.to_pixels), space, out);
    }
  }
}

void write_chord(const Draw& draw, const encoding::EncodedChunk& chunk, const PolylineSpace& space,
                 PolylineWriter& out) {
  out.move_to(space.to_pixels.apply(decoded(draw.points[chunk.first_point])));
  out.line_to(space.to_pixels.apply(decoded(draw.points[chunk.last_point])));
}

}  // namespace druse::cpu
