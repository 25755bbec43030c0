#include "svg/motion_path.h"

#include <cmath>
#include <numbers>

#include "base/excerpt.h"
#include "base/format.h"
#include "svg/measured_path.h"
#include "svg/shapes.h"

namespace druse::svg {
namespace {

using geometry::PathPosition;

PathPosition position_on(const Context& context, const MeasuredPath& path) {
  if (!path.measure) return {};
  const double length = path.measure->length();
  double distance = context.style.offset->distance.resolve(length);
  if (path.is_closed && length > 0) distance -= std::floor(distance / length) * length;
  return path.measure->position_at(distance);
}

PathPosition position_on(const Context& context, const std::string& url) {
  const Element* target = context.find(url);
  if (target != nullptr && is_shape(target->tag()))
    return position_on(context, measure_shape(context, *target, false));
  if (target != nullptr) context.warn(formatted("reference {} is ignored: it is not a shape", excerpt(url)));
  return {};
}

/// In SVG the box that holds the path is the viewport.
Rect containing_box(const Context& context) {
  return {0, 0, context.resolve(css::Length::percent(100), Axis::kX),
          context.resolve(css::Length::percent(100), Axis::kY)};
}

PathPosition position_on(const Context& context, const BasicShape& shape) {
  return position_on(context, measure_path(context, shape.outline(containing_box(context))));
}

PathPosition position_on(const Context& context, const Ray& ray) {
  const Rect box = containing_box(context);
  const Point start = ray.start.resolve(box);
  const Point direction = Transform::rotate(ray.degrees).apply({0, -1});
  const double distance = context.style.offset->distance.resolve(distance_to(ray.extent, start, box));
  return {start + direction * distance, direction};
}

}  // namespace

Transform offset_transform(const Context& context, const Rect& box, Point origin) {
  const MotionPath* offset = context.style.offset.get();
  if (offset == nullptr || !offset->course) return {};
  const auto [point, tangent] =
      std::visit([&](const auto& course) { return position_on(context, course); }, *offset->course);
  const double heading =
      offset->rotation.follows_path ? std::atan2(tangent.y, tangent.x) * 180 / std::numbers::pi : 0;
  const Point anchor = offset->anchor ? offset->anchor->resolve(box) : origin;
  return Transform::translate(point.x - origin.x, point.y - origin.y) *
         Transform::rotate(heading + offset->rotation.degrees) *
         Transform::translate(origin.x - anchor.x, origin.y - anchor.y);
}

}  // namespace druse::svg
