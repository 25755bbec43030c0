#include "svg/shapes.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/excerpt.h"
#include "base/format.h"
#include "geometry/measure.h"
#include "scene/revision.h"
#include "svg/bounds.h"
#include "svg/cache.h"
#include "svg/converter.h"
#include "svg/marker.h"
#include "svg/painting.h"

namespace druse::svg {
namespace {

/// Where one radius is missing it takes the other's value.
Point read_radii(const Context& context) {
  const std::optional<double> x = context.size(AttributeId::kRx, Axis::kX, context.style.rx);
  const std::optional<double> y = context.size(AttributeId::kRy, Axis::kY, context.style.ry);
  return {x.value_or(y.value_or(0)), y.value_or(x.value_or(0))};
}

Path rect_outline(const Context& context) {
  const Style& style = context.style;
  const Rect rect = {context.length(AttributeId::kX, Axis::kX, style.x).value_or(0),
                     context.length(AttributeId::kY, Axis::kY, style.y).value_or(0),
                     context.size(AttributeId::kWidth, Axis::kX, style.width).value_or(0),
                     context.size(AttributeId::kHeight, Axis::kY, style.height).value_or(0)};
  if (rect.empty()) return {};
  const Point radii = read_radii(context);
  if (radii.x == 0 || radii.y == 0) return Path::rect(rect);
  return Path::rounded_rect(rect, std::min(radii.x, rect.width / 2), std::min(radii.y, rect.height / 2));
}

Path ellipse_outline(const Context& context, Point radii) {
  if (radii.x == 0 || radii.y == 0) return {};
  const Point center = {context.length(AttributeId::kCx, Axis::kX, context.style.cx).value_or(0),
                        context.length(AttributeId::kCy, Axis::kY, context.style.cy).value_or(0)};
  return Path::ellipse(center, radii.x, radii.y);
}

Path line_outline(const Context& context) {
  Path path;
  path.move_to({context.length(AttributeId::kX1, Axis::kX).value_or(0),
                context.length(AttributeId::kY1, Axis::kY).value_or(0)});
  path.line_to({context.length(AttributeId::kX2, Axis::kX).value_or(0),
                context.length(AttributeId::kY2, Axis::kY).value_or(0)});
  return path;
}

ParsedPath parse_outline(const Context& context, std::string_view text, decltype(parse_points)* parse) {
  constexpr std::size_t kBytesPerItem = 32;
  Report& report = context.converter.report();
  if (report.failed()) return {};
  ParsedPath parsed = parse(text, report.allowance(Limit::kSegments).left());
  report.spend_items(context.element, text.size() / kBytesPerItem);
  return report.spend(Limit::kSegments, context.element, parsed.path.size()) ? std::move(parsed)
                                                                             : ParsedPath{};
}

ParsedPath written_outline(const Context& context) {
  const Element& element = context.element;
  const bool is_path = element.tag() == Tag::kPath;
  const AttributeId attribute = is_path ? AttributeId::kD : AttributeId::kPoints;
  const std::string_view text =
      is_path && context.style.d ? *context.style.d : element.attribute(attribute).value_or("");
  ParsedPath parsed = parse_outline(context, text, is_path ? parse_path_data : parse_points);
  if (!parsed.error.empty() && text != "none") {
    context.not_drawn(formatted("the rest of <{}>", element.local_name()),
                      formatted("{} is invalid from {} on", attribute_key(attribute), excerpt(parsed.error)));
  }
  if (parsed.path.size() < 2) return {};
  if (element.tag() == Tag::kPolygon) parsed.path.close();
  return parsed;
}

Node add_shared_shape(const Context& context) {
  Scene& scene = context.scene();
  auto& entries = context.converter.cache().outlines.by_element[&context.element];
  std::erase_if(entries, [&](const OutlineCache::Entry& entry) {
    return scene::path_of(scene, entry.geometry) == nullptr;
  });
  const Tag tag = context.element.tag();
  const bool fixed = (tag == Tag::kPath && !context.style.d) || tag == Tag::kPolygon || tag == Tag::kPolyline;
  Path path = fixed && std::ranges::any_of(entries, &OutlineCache::Entry::fixed)
                  ? Path{}
                  : shape_outline(context).path;
  for (const OutlineCache::Entry& entry : entries) {
    const Path& known = *scene::path_of(scene, entry.geometry);
    if (fixed ? !entry.fixed : known != path) continue;
    spend_instance(context, known);
    return scene.add_shape(context.parent, entry.geometry);
  }
  if (path.empty()) return {};

  const Geometry geometry = scene.add_geometry(std::move(path));
  const Node shape = scene.add_shape(context.parent, geometry);
  std::ignore = scene.release(geometry);
  if (entries.size() == OutlineCache::kMaxVariants) entries.pop_back();
  entries.push_back({geometry, fixed});
  assert(entries.size() <= OutlineCache::kMaxVariants);
  return shape;
}

Node add_shape(const Context& context) {
  if (context.instanced ||
      context.converter.file_of(context.element).used_elements.contains(&context.element)) {
    return add_shared_shape(context);
  }
  Path path = shape_outline(context).path;
  return path.empty() ? Node{} : context.scene().add_shape(context.parent, std::move(path));
}

/// `pathLength` states the length that dashes are measured in.
double dash_scale(const Context& context, const Path& path) {
  if (!context.style.stroke_dasharray) return 1;
  const double stated = context.number(AttributeId::kPathLength).value_or(-1);
  if (stated < 0) return 1;
  if (!context.converter.report().spend_items(context.element, kItemsPerMeasuredSegment * path.size()))
    return 1;
  // Zero asks for an infinite scale, which any dash longer than the path stands in for.
  return geometry::length(path) / (stated > 0 ? stated : 1e-6);
}

/// Paints `shape` with the markers before, between or after its fill and stroke.
void paint_with_markers(const Context& context, Node shape, const ShapePainter& painter) {
  Scene& scene = context.scene();
  const PaintLayers& order = context.style.paint_order;
  const Node markers = scene.add_group(context.parent, order[0] == PaintLayer::kMarkers ? shape : Node{});
  painter.paint(shape, {}, order[1] == PaintLayer::kMarkers ? std::optional(order[0]) : std::nullopt);
  if (order[1] == PaintLayer::kMarkers) painter.paint(add_shape(context), {}, order[2]);
  add_markers(context, markers);
}

}  // namespace

void spend_instance(const Context& context, const Path& outline) {
  constexpr std::size_t kSegmentsPerItem = 4;
  context.converter.report().spend_items(context.element, outline.size() / kSegmentsPerItem);
}

Path path_attribute(const Context& context) {
  return parse_outline(context, context.element.attribute(AttributeId::kPath).value_or(""), parse_path_data)
      .path;
}

ParsedPath shape_outline(const Context& context) {
  switch (context.element.tag()) {
    case Tag::kRect: return {rect_outline(context)};
    case Tag::kEllipse: return {ellipse_outline(context, read_radii(context))};
    case Tag::kLine: return {line_outline(context)};
    case Tag::kCircle: {
      const double radius = context.size(AttributeId::kR, Axis::kDiagonal, context.style.r).value_or(0);
      return {ellipse_outline(context, {radius, radius})};
    }
    default: return written_outline(context);
  }
}

Node convert_shape(const Context& context) {
  Scene& scene = context.scene();
  const Style& style = context.style;
  // A scene's clip takes a shape whatever its paint.
  if (context.clipping && style.visibility != Visibility::kVisible) return {};
  const bool marked = (style.marker_start || style.marker_mid || style.marker_end) && !context.clipping &&
                      style.visibility == Visibility::kVisible;
  const Context inner = marked ? context.under(scene.add_group(context.parent)) : context;
  const Node shape = add_shape(inner);
  if (!shape) return marked ? inner.parent : shape;

  const bool needs_bounds = style.fill.server || style.stroke.server;
  const ShapePainter painter(context, needs_bounds ? object_bounds(context, shape) : std::nullopt,
                             dash_scale(context, *scene.path(shape)));
  if (!marked) {
    painter.paint(shape);
    return shape;
  }
  paint_with_markers(inner, shape, painter);
  return inner.parent;
}

}  // namespace druse::svg
