#include "svg/style/values.h"

namespace druse::svg::values {

std::optional<BlendMode> blend_mode(css::Reader& reader, const ValueContext& context) {
  return keyword<BlendMode,
                 "normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light "
                 "difference exclusion hue saturation color luminosity plus-lighter">(reader, context);
}

std::optional<double> pixels(css::Reader& reader, const ValueContext& context) {
  return css::read_pixels(reader, context.style.units);
}

std::optional<css::Length> length(css::Reader& reader, const ValueContext& context) {
  return css::read_length(reader, context.style.units);
}

std::optional<css::Length> non_negative_length(css::Reader& reader, const ValueContext& context) {
  std::optional<css::Length> value = length(reader, context);
  if (value && value->is_negative()) return std::nullopt;
  return value;
}

std::optional<float> opacity(css::Reader& reader, const ValueContext& /*context*/) {
  return css::read_number_or_percentage(reader).transform(
      [](double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); });
}

std::optional<ColorValue> color(css::Reader& reader, const ValueContext& context) {
  if (reader.take_keyword("currentcolor")) return ColorValue{.is_current = true};
  const std::optional<Color> value = css::read_color(reader, context.style.color_context());
  if (!value) return std::nullopt;
  // SVG 1.1 lets a profile's colour follow, for which the sRGB one stands in.
  if (!reader.rest().empty()) reader.take_function("icc-color");
  return ColorValue{*value};
}

std::optional<std::string> url(css::Reader& reader, const ValueContext& /*context*/) {
  return reader.take_url();
}

}  // namespace druse::svg::values
