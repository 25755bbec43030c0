#include "svg/text/text_path.h"

#include "svg/converter.h"
#include "svg/measured_path.h"
#include "svg/shapes.h"

namespace druse::svg {

std::optional<TextPath> TextPath::read(const Context& context) {
  MeasuredPath path = measure_path(context, path_attribute(context));
  if (const std::optional<std::string_view> url = context.element.href(); url && !path.measure) {
    if (const Element* target = context.find(*url); target != nullptr && is_shape(target->tag()))
      path = measure_shape(context, *target, true);
  }
  if (context.converter.report().failed()) return std::nullopt;
  if (!path.measure) {
    context.missing("<textPath>", "it has no path, and refers to no shape");
    return std::nullopt;
  }

  TextPath result(std::move(path.measure));
  const css::Length offset = context.length(AttributeId::kStartOffset).value_or(css::Length());
  const double scale =
      path.stated_length > 0 && !offset.has_percentage() ? result.length() / path.stated_length : 1;
  result.start_offset_ = offset.resolve(result.length()) * scale;
  result.is_reversed_ = context.keyword(AttributeId::kSide, "left right") == 1;
  return result;
}

Transform TextPath::frame_at(double distance) const {
  const auto [point, tangent] = measure_->position_at(is_reversed_ ? length() - distance : distance);
  const Point forward = is_reversed_ ? tangent * -1 : tangent;
  return {forward.x, forward.y, -forward.y, forward.x, point.x, point.y};
}

}  // namespace druse::svg
