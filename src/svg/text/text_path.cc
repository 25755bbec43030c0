#include "svg/text/text_path.h"

#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/shapes.h"

namespace druse::svg {

std::optional<TextPath> TextPath::read(const Context& context) {
  Path path = path_attribute(context);
  double stated_length = 0;
  if (const std::optional<std::string_view> url = context.element.href(); url && path.empty()) {
    if (const Element* target = context.find(*url); target != nullptr && is_shape(target->tag())) {
      const Context shape = context.resource(*target);
      const Rect viewport = {0, 0, context.viewport.width, context.viewport.height};
      path = shape_outline(shape).path.transformed(style_transform(shape.style, viewport));
      stated_length = shape.number(AttributeId::kPathLength).value_or(0);
    }
  }
  if (path.empty()) {
    context.not_drawn("<textPath>", "it has no path, and refers to no shape");
    return std::nullopt;
  }

  if (!context.converter.report().spend_items(context.element, kItemsPerMeasuredSegment * path.size()))
    return std::nullopt;
  TextPath result(path);
  const css::Length offset = context.length(AttributeId::kStartOffset).value_or(css::Length());
  const double scale = stated_length > 0 && !offset.has_percentage() ? result.length() / stated_length : 1;
  result.start_offset_ = offset.resolve(result.length()) * scale;
  result.is_reversed_ = context.keyword(AttributeId::kSide, "left right") == 1;
  return result;
}

Transform TextPath::frame_at(double distance) const {
  const auto [point, tangent] = measure_.position_at(is_reversed_ ? length() - distance : distance);
  const Point forward = is_reversed_ ? tangent * -1 : tangent;
  return {forward.x, forward.y, -forward.y, forward.x, point.x, point.y};
}

}  // namespace druse::svg
