#include "svg/gradient.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "css/color_space.h"
#include "svg/cache.h"
#include "svg/converter.h"
#include "svg/effects.h"

namespace druse::svg {
namespace {

using Stops = std::vector<GradientStop>;

Stops read_stops(const Context& gradient) {
  Stops stops;
  for (const Element* child = gradient.element.first_child(); child != nullptr;
       child = child->next_sibling()) {
    if (child->tag() != Tag::kStop || !gradient.converter.spend_element(*child)) continue;
    const Style style = gradient.converter.style(*child, gradient.style);
    const auto offset = css::parse_whole(child->attribute(AttributeId::kOffset).value_or("0"),
                                         css::read_number_or_percentage, 1.0);
    if (!offset) gradient.at(*child, style).warn_invalid(AttributeId::kOffset);
    const double least = stops.empty() ? 0 : stops.back().offset;
    const Color color = style.stop_color.resolve(style);
    stops.push_back({static_cast<float>(std::clamp(offset.value_or(0), least, 1.0)),
                     color.with_alpha(color.alpha * style.stop_opacity)});
  }
  return stops;
}

Color mix_in_linear_rgb(Color from, Color to, float share) {
  using css::ColorSpace;
  const auto linear = [](Color color) {
    return css::convert({color.red, color.green, color.blue}, ColorSpace::kSrgb, ColorSpace::kSrgbLinear);
  };
  css::Channels mixed = linear(from);
  const css::Channels end = linear(to);
  for (std::size_t index = 0; index < mixed.size(); ++index)
    mixed[index] = std::lerp(mixed[index], end[index], share);
  const auto [red, green, blue] = css::convert(mixed, ColorSpace::kSrgbLinear, ColorSpace::kSrgb);
  return {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue),
          std::lerp(from.alpha, to.alpha, share)};
}

/// Scenes interpolate in sRGB, so linear interpolation is followed with more stops. They crowd towards each
/// end, since the curve is steepest near black.
Stops interpolated_in_linear_rgb(const Stops& stops) {
  constexpr int kSteps = 32;
  Stops dense = {stops.front()};
  for (std::size_t index = 1; index < stops.size(); ++index) {
    const GradientStop& from = stops[index - 1];
    const GradientStop& to = stops[index];
    for (int step = 1; step < kSteps && from.offset < to.offset; ++step) {
      const float even = static_cast<float>(step) / kSteps;
      const float share = even * even * (3 - 2 * even);
      dense.push_back(
          {std::lerp(from.offset, to.offset, share), mix_in_linear_rgb(from.color, to.color, share)});
    }
    dense.push_back(to);
  }
  return dense;
}

ResolvedGradient resolve_gradient(const Context& user, const Element& element) {
  const Templates templates(user, element);
  const Units units = templates.units(AttributeId::kGradientUnits).value_or(Units::kObjectBoundingBox);
  Stops stops;
  for (auto link = templates.chain().begin(); stops.empty() && link != templates.chain().end(); ++link) {
    stops = read_stops(*link);
  }
  if (stops.empty()) return {user.viewport};
  ResolvedGradient solid = {user.viewport, false, stops.back().color};
  if (stops.size() == 1) return solid;
  if (templates.chain().front().style.color_interpolation == ColorInterpolation::kLinearRgb) {
    if (!user.converter.report().spend_items(element, 4 * kItemsPerElement * stops.size())) return solid;
    stops = interpolated_in_linear_rgb(stops);
  }

  const Transform transform =
      style_transform(templates.transform_style(), {0, 0, user.viewport.width, user.viewport.height});
  if (!transform.inverse()) return {user.viewport};
  const auto method = templates.first(
      [](const Context& link) { return link.keyword(AttributeId::kSpreadMethod, "pad reflect repeat"); });
  const auto spread = static_cast<Spread>(method.value_or(0));
  const auto read = [&](AttributeId name, Axis axis, const css::Length& fallback) {
    return resolve_in(units, templates.length(name).value_or(fallback), axis, user);
  };
  const std::size_t stop_count = stops.size();
  const bool in_box = units == Units::kObjectBoundingBox;

  if (element.tag() == Tag::kLinearGradient) {
    const Point start = {read(AttributeId::kX1, Axis::kX, {}), read(AttributeId::kY1, Axis::kY, {})};
    const Point end = {read(AttributeId::kX2, Axis::kX, css::Length::percent(100)),
                       read(AttributeId::kY2, Axis::kY, {})};
    if (start == end) return solid;
    return {user.viewport, in_box, LinearGradient{start, end, std::move(stops), spread, transform},
            stop_count};
  }
  const css::Length half = css::Length::percent(50);
  const Point center = {read(AttributeId::kCx, Axis::kX, half), read(AttributeId::kCy, Axis::kY, half)};
  const Point focus = {read(AttributeId::kFx, Axis::kX, css::Length::pixels(center.x)),
                       read(AttributeId::kFy, Axis::kY, css::Length::pixels(center.y))};
  const double radius = read(AttributeId::kR, Axis::kDiagonal, half);
  if (radius <= 0) return solid;
  const double focal_radius = std::max(0.0, read(AttributeId::kFr, Axis::kDiagonal, {}));
  return {user.viewport, in_box,
          RadialGradient{center, radius, focus, focal_radius, std::move(stops), spread, transform},
          stop_count};
}

}  // namespace

ServedPaint serve_gradient(const Context& user, const Element& gradient, const Rect& box) {
  const auto [entry, added] = user.converter.cache().gradients.by_element.try_emplace(&gradient);
  ResolvedGradient& resolved = entry->second;
  if (added || resolved.viewport != user.viewport) resolved = resolve_gradient(user, gradient);
  if (!user.converter.report().spend_items(user.element, kItemsPerCopy * resolved.stop_count)) return {true};
  if (!resolved.in_box || !resolved.paint) return {true, resolved.paint};
  if (box.empty()) return {};
  return {true, transformed(*resolved.paint, box_transform(box))};
}

}  // namespace druse::svg
