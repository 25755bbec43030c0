#include "svg/text/text_path.h"

#include <algorithm>

#include "svg/cache.h"
#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/shapes.h"

namespace druse::svg {
namespace {

/// Null if the path is empty or the load has failed.
std::shared_ptr<const geometry::PathMeasure> measure_text_path(const Context& context, const Path& path) {
  Converter& converter = context.converter;
  if (path.empty() ||
      !converter.report().spend_items(context.element, kItemsPerMeasuredSegment * path.size()))
    return nullptr;
  converter.cache().text_paths.measured_segments += path.size();
  return std::make_shared<const geometry::PathMeasure>(path);
}

TextPathCache::Entry measured_shape(const Context& context, const Element& target) {
  std::vector<TextPathCache::Entry>& entries = context.converter.cache().text_paths.by_element[&target];
  const auto known = std::ranges::find(entries, context.viewport, &TextPathCache::Entry::viewport);
  if (known != entries.end()) return *known;

  const Context shape = context.resource(target);
  const Rect viewport = {0, 0, context.viewport.width, context.viewport.height};
  const Path path = shape_outline(shape).path.transformed(style_transform(shape.style, viewport));
  TextPathCache::Entry entry = {context.viewport, measure_text_path(context, path),
                                shape.number(AttributeId::kPathLength).value_or(0)};
  if (context.converter.report().failed()) return entry;
  if (entries.size() == TextPathCache::kMaxViewports) entries.pop_back();
  return entries.emplace_back(std::move(entry));
}

}  // namespace

std::optional<TextPath> TextPath::read(const Context& context) {
  TextPathCache::Entry path = {.measure = measure_text_path(context, path_attribute(context))};
  if (const std::optional<std::string_view> url = context.element.href(); url && !path.measure) {
    if (const Element* target = context.find(*url); target != nullptr && is_shape(target->tag()))
      path = measured_shape(context, *target);
  }
  if (context.converter.report().failed()) return std::nullopt;
  if (!path.measure) {
    context.not_drawn("<textPath>", "it has no path, and refers to no shape");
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
