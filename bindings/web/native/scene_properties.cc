#include "scene_properties.h"

#include <string>

#include "druse/document.h"
#include "members.h"
#include "values.h"

namespace druse::web {
namespace {

// In the orders of paint.ts and properties.ts.
enum class PaintKind : std::uint8_t { kLinear, kRadial, kConic, kImage, kPattern };
enum class Property : std::uint8_t {
  kTransforms,
  kPositions,
  kOpacities,
  kVisibilities,
  kFillColors,
  kStrokeColors,
  kFill,
  kStroke,
  kBlendMode,
  kPaintOrder,
  kHitArea,
  kIsolated,
  kSeamless,
  kAntialias
};
enum class HitKind : std::uint8_t { kPainted, kNone, kFill, kBounds };

/// From CSS colours, or from bytes of red, green, blue and alpha.
std::vector<Color> colors_from(const char* name, const val& source) {
  if (source.isString()) return {color_from(source)};
  std::vector<Color> colors;
  if (source.isArray()) {
    colors.resize(count_of(source, "length"));
    for (std::size_t index = 0; index < colors.size(); ++index) {
      const std::string text = text_from(source[index]);
      const std::optional<Color> color = parse_color(text);
      if (!color) {
        raise({ErrorCode::kInvalidArgument, std::string(name) + "[" + std::to_string(index) +
                                                "] must be a CSS colour, not \"" + text.substr(0, 40) +
                                                "\""});
      }
      colors[index] = *color;
    }
    return colors;
  }
  const auto bytes = numbers_from<std::uint8_t>(source);
  const auto channel = [&bytes](std::size_t index) { return static_cast<float>(bytes[index]) / 255; };
  colors.resize(bytes.size() / 4);
  for (std::size_t index = 0; Color& color : colors) {
    color = {channel(index), channel(index + 1), channel(index + 2), channel(index + 3)};
    index += 4;
  }
  return colors;
}

std::vector<GradientStop> stops_of(const val& gradient) {
  const std::vector<double> offsets = numbers_from<double>(gradient["offsets"]);
  const std::vector<Color> colors = colors_from("stops", gradient["stops"]);
  std::vector<GradientStop> stops(offsets.size());
  for (std::size_t index = 0; index < stops.size(); ++index)
    stops[index] = {static_cast<float>(offsets[index]), colors[index]};
  return stops;
}

Paint paint_from(const Scene& scene, const val& paint) {
  if (paint.isString()) return color_from(paint);
  const Transform transform = transform_from(paint["transform"]);
  const auto spread = choice_of<Spread>(paint, "spread");
  switch (choice_of<PaintKind>(paint, "type")) {
    case PaintKind::kLinear:
      return LinearGradient{point_from(paint["start"]), point_from(paint["end"]), stops_of(paint), spread,
                            transform};
    case PaintKind::kRadial:
      return RadialGradient{point_from(paint["center"]),
                            number_of(paint, "radius"),
                            point_from(paint["focalCenter"]),
                            number_of(paint, "focalRadius"),
                            stops_of(paint),
                            spread,
                            transform};
    case PaintKind::kConic:
      return ConicGradient{point_from(paint["center"]),
                           number_of(paint, "startDegrees"),
                           number_of(paint, "endDegrees"),
                           stops_of(paint),
                           spread,
                           transform};
    case PaintKind::kImage:
      return ImagePaint{paint["image"].as<const SharedImage*>(emscripten::allow_raw_pointers())->image,
                        transform, choice_of<ImageSampling>(paint, "sampling"), spread};
    case PaintKind::kPattern: break;
  }
  const Node content = {paint["content"].as<std::uint64_t>()};
  if (!scene.contains(content))
    raise({ErrorCode::kInvalidArgument, "the pattern's content has been removed"});
  return PatternPaint{content, {number_of(paint, "width"), number_of(paint, "height")}, transform};
}

std::optional<Fill> fill_from(const Scene& scene, const val& fill) {
  if (fill.isNull()) return std::nullopt;
  return Fill{paint_from(scene, fill["paint"]), float_of(fill, "opacity"), choice_of<FillRule>(fill, "rule")};
}

std::optional<Stroke> stroke_from(const Scene& scene, const val& stroke) {
  if (stroke.isNull()) return std::nullopt;
  return Stroke{
      paint_from(scene, stroke["paint"]),
      float_of(stroke, "opacity"),
      {number_of(stroke, "width"), choice_of<LineCap>(stroke, "cap"), choice_of<LineJoin>(stroke, "join"),
       number_of(stroke, "miterLimit"), numbers_from<double>(stroke["dashes"]),
       number_of(stroke, "dashOffset"), flag_of(stroke, "nonScaling")}};
}

std::optional<HitArea> hit_area_for(HitKind kind) {
  if (kind == HitKind::kPainted) return std::nullopt;
  HitArea area = {.bounding_box = kind == HitKind::kBounds};
  if (kind == HitKind::kFill) area.fill = FillRule::kNonZero;
  return area;
}

/// The node's own `width` values, or those that are for all.
template <typename Value>
const Value* values_at(const std::vector<Value>& values, std::size_t index, std::size_t width = 1) {
  return values.data() + (values.size() > width ? index * width : 0);
}

}  // namespace

Properties::Properties(const Scene& scene, const val& entries) {
  const std::uint32_t length = count_of(entries, "length");
  for (std::uint32_t index = 0; index < length; index += 2) {
    const val value = entries[index + 1];
    switch (static_cast<Property>(entries[index].as<int>())) {
      case Property::kTransforms: transforms_ = numbers_from<double>(value); break;
      case Property::kPositions: positions_ = numbers_from<double>(value); break;
      case Property::kOpacities: opacities_ = numbers_from<double>(value); break;
      case Property::kVisibilities: visibilities_ = numbers_from<double>(value); break;
      case Property::kFillColors: fill_colors_ = colors_from("fillColors", value); break;
      case Property::kStrokeColors: stroke_colors_ = colors_from("strokeColors", value); break;
      case Property::kFill: fill_.emplace(fill_from(scene, value)); break;
      case Property::kStroke: stroke_.emplace(stroke_from(scene, value)); break;
      case Property::kBlendMode: blend_mode_ = static_cast<BlendMode>(value.as<int>()); break;
      case Property::kPaintOrder: paint_order_ = static_cast<PaintOrder>(value.as<int>()); break;
      case Property::kHitArea: hit_area_.emplace(hit_area_for(static_cast<HitKind>(value.as<int>()))); break;
      case Property::kIsolated: isolated_ = value.isTrue(); break;
      case Property::kSeamless: seamless_ = value.isTrue(); break;
      case Property::kAntialias: antialias_ = value.isTrue(); break;
    }
  }
}

bool Properties::needs_shapes() const {
  return fill_ || stroke_ || paint_order_ || antialias_ || hit_area_ || !fill_colors_.empty() ||
         !stroke_colors_.empty();
}

void Properties::apply(Scene& scene, std::span<const std::uint64_t> nodes) const {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const Node node = {nodes[index]};
    if (!transforms_.empty()) {
      const double* m = values_at(transforms_, index, 6);
      checked(scene.set_transform(node, {m[0], m[1], m[2], m[3], m[4], m[5]}));
    }
    if (!positions_.empty()) {
      const double* position = values_at(positions_, index, 2);
      Transform transform = scene.transform(node);
      transform.e = position[0];
      transform.f = position[1];
      checked(scene.set_transform(node, transform));
    }
    if (!opacities_.empty())
      checked(scene.set_opacity(node, static_cast<float>(*values_at(opacities_, index))));
    if (!visibilities_.empty()) checked(scene.set_visible(node, *values_at(visibilities_, index) != 0));
    if (blend_mode_) checked(scene.set_blend_mode(node, *blend_mode_));
    if (isolated_) checked(scene.set_isolated(node, *isolated_));
    if (seamless_) checked(scene.set_seamless(node, *seamless_));
    apply_to_shape(scene, node, index);
  }
}

void Properties::apply_to_shape(Scene& scene, Node shape, std::size_t index) const {
  if (fill_) checked(scene.set_fill(shape, *fill_));
  if (stroke_) checked(scene.set_stroke(shape, *stroke_));
  if (!fill_colors_.empty()) checked(scene.set_fill_color(shape, *values_at(fill_colors_, index)));
  if (!stroke_colors_.empty()) checked(scene.set_stroke_color(shape, *values_at(stroke_colors_, index)));
  if (paint_order_) checked(scene.set_paint_order(shape, *paint_order_));
  if (antialias_) checked(scene.set_antialias(shape, *antialias_));
  if (hit_area_) checked(scene.set_hit_area(shape, *hit_area_));
}

}  // namespace druse::web
