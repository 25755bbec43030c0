// The borders and shadows of HTML's boxes: https://www.w3.org/TR/css-backgrounds-3/#borders

#include <array>
#include <cmath>
#include <vector>

#include "svg/style/box_property.h"

namespace druse::svg::box_table {
namespace {

using css::Reader;

/// https://www.w3.org/TR/css-values-4/#snap-a-length-as-a-border-width
std::optional<double> line_width(Reader& reader, const ValueContext& context) {
  if (const auto named = reader.take_one_of("thin medium thick")) return 1 + 2 * static_cast<double>(*named);
  const std::optional<double> width = values::pixels(reader, context);
  if (!width || *width < 0) return std::nullopt;
  return *width < 1 ? std::ceil(*width) : std::floor(*width);
}

constexpr auto kLineStyle =
    values::keyword<BorderStyle, "none inset groove outset ridge dotted dashed solid double hidden">;

std::optional<double> outline_width(Reader& reader, const ValueContext& context) {
  // SVG's units may be far larger than pixels, so a length is not snapped.
  const std::optional<double> width = values::pixels(reader, context);
  if (!width) return line_width(reader, context);
  return *width >= 0 ? width : std::nullopt;
}

std::optional<BorderStyle> outline_style(Reader& reader, const ValueContext& context) {
  return reader.take_keyword("auto") ? BorderStyle::kSolid : kLineStyle(reader, context);
}

template <auto kMember, auto kRead>
constexpr Property outline_property(std::string_view name) {
  return grouped_property<&Style::outline, kMember, kRead>(name, Written::kInCssOnly);
}

std::optional<CornerRadius> corner_radius(Reader& reader, const ValueContext& context) {
  const OptionalLength x = values::non_negative_length(reader, context);
  if (!x) return std::nullopt;
  return CornerRadius{*x, values::non_negative_length(reader, context).value_or(*x)};
}

/// A corner's two radii are not adjacent in `border-radius`, so it cannot be split as other shorthands are.
std::optional<Sides<CornerRadius>> corner_radii(Reader& reader, const ValueContext& context) {
  Sides<CornerRadius> radii;
  const auto read = [&](css::Length CornerRadius::* axis) {
    for (std::size_t corner = 0; corner < radii.size(); ++corner) {
      const OptionalLength length = values::non_negative_length(reader, context);
      if (!length && corner == 0) return false;
      radii[corner].*axis = length.value_or(radii[corner == 3 ? 1 : 0].*axis);
    }
    return true;
  };
  if (!read(&CornerRadius::x)) return std::nullopt;
  for (CornerRadius& radius : radii) radius.y = radius.x;
  if (reader.take_delimiter('/') && !read(&CornerRadius::y)) return std::nullopt;
  return radii;
}

std::optional<std::vector<BoxShadow>> box_shadows(Reader& reader, const ValueContext& context) {
  std::vector<BoxShadow> shadows;
  do {
    BoxShadow& shadow = shadows.emplace_back();
    const auto read_options = [&] {
      shadow.is_inset |= reader.take_keyword("inset");
      shadow.color = values::color(reader, context).value_or(shadow.color);
      shadow.is_inset |= reader.take_keyword("inset");
    };
    read_options();
    const std::optional<double> x = values::pixels(reader, context);
    const std::optional<double> y = values::pixels(reader, context);
    shadow.blur = values::pixels(reader, context).value_or(0);
    shadow.spread = values::pixels(reader, context).value_or(0);
    if (!x || !y || shadow.blur < 0) return std::nullopt;
    shadow.offset = {*x, *y};
    read_options();
  } while (reader.take_delimiter(','));
  return shadows;
}

template <std::size_t kSide>
constexpr auto kWidthOf = side<&BoxStyle::border_width, kSide, line_width>;
template <std::size_t kSide>
constexpr auto kStyleOf = side<&BoxStyle::border_style, kSide, kLineStyle>;
template <std::size_t kSide>
constexpr auto kColorOf = side<&BoxStyle::border_color, kSide, values::color>;

constexpr std::array kBorderProperties = {
    outline_property<&Outline::width, outline_width>("outline-width"),
    outline_property<&Outline::line, outline_style>("outline-style"),
    outline_property<&Outline::color, values::color>("outline-color"),
    outline_property<&Outline::offset, values::pixels>("outline-offset"),
    kWidthOf<kTop>("border-top-width"),
    kWidthOf<kRight>("border-right-width"),
    kWidthOf<kBottom>("border-bottom-width"),
    kWidthOf<kLeft>("border-left-width"),
    kWidthOf<kInlineStart>("border-inline-start-width"),
    kWidthOf<kInlineEnd>("border-inline-end-width"),
    kStyleOf<kTop>("border-top-style"),
    kStyleOf<kRight>("border-right-style"),
    kStyleOf<kBottom>("border-bottom-style"),
    kStyleOf<kLeft>("border-left-style"),
    kStyleOf<kInlineStart>("border-inline-start-style"),
    kStyleOf<kInlineEnd>("border-inline-end-style"),
    kColorOf<kTop>("border-top-color"),
    kColorOf<kRight>("border-right-color"),
    kColorOf<kBottom>("border-bottom-color"),
    kColorOf<kLeft>("border-left-color"),
    kColorOf<kInlineStart>("border-inline-start-color"),
    kColorOf<kInlineEnd>("border-inline-end-color"),
    box<&BoxStyle::border_radius, corner_radii>("border-radius"),
    side<&BoxStyle::border_radius, kTop, corner_radius>("border-top-left-radius"),
    side<&BoxStyle::border_radius, kRight, corner_radius>("border-top-right-radius"),
    side<&BoxStyle::border_radius, kBottom, corner_radius>("border-bottom-right-radius"),
    side<&BoxStyle::border_radius, kLeft, corner_radius>("border-bottom-left-radius"),
    box<&BoxStyle::shadows, values::shared<box_shadows>>("box-shadow"),
};

/// A width, a style and a colour, for each of `kCount` sides.
template <std::size_t kCount = 1>
bool split_border(Reader& reader, const ValueContext& context, std::span<std::string_view> parts) {
  if (!split_any_order<line_width, kLineStyle, values::color>(reader, context, parts)) return false;
  for (std::size_t part = 3; part < 3 * kCount; ++part) parts[part] = parts[part - 3];
  return true;
}

constexpr std::array kBorderShorthands = {
    Shorthand{"outline", "outline-width outline-style outline-color",
              split_any_order<outline_width, outline_style, values::color>},
    Shorthand{"border",
              "border-top-width border-top-style border-top-color border-right-width border-right-style "
              "border-right-color border-bottom-width border-bottom-style border-bottom-color "
              "border-left-width border-left-style border-left-color",
              split_border<4>},
    Shorthand{"border-top", "border-top-width border-top-style border-top-color", split_border},
    Shorthand{"border-right", "border-right-width border-right-style border-right-color", split_border},
    Shorthand{"border-bottom", "border-bottom-width border-bottom-style border-bottom-color", split_border},
    Shorthand{"border-left", "border-left-width border-left-style border-left-color", split_border},
    Shorthand{"border-block-start", "border-top-width border-top-style border-top-color", split_border},
    Shorthand{"border-block-end", "border-bottom-width border-bottom-style border-bottom-color",
              split_border},
    Shorthand{"border-inline-start",
              "border-inline-start-width border-inline-start-style border-inline-start-color", split_border},
    Shorthand{"border-inline-end", "border-inline-end-width border-inline-end-style border-inline-end-color",
              split_border},
    Shorthand{"border-block",
              "border-top-width border-top-style border-top-color border-bottom-width border-bottom-style "
              "border-bottom-color",
              split_border<2>},
    Shorthand{"border-inline",
              "border-left-width border-left-style border-left-color border-right-width border-right-style "
              "border-right-color",
              split_border<2>},
    Shorthand{"border-width", "border-top-width border-right-width border-bottom-width border-left-width",
              split_sides<line_width>},
    Shorthand{"border-style", "border-top-style border-right-style border-bottom-style border-left-style",
              split_sides<kLineStyle>},
    Shorthand{"border-color", "border-top-color border-right-color border-bottom-color border-left-color",
              split_sides<values::color>},
};

}  // namespace

std::span<const Property> border_properties() { return kBorderProperties; }

std::span<const Shorthand> border_shorthands() { return kBorderShorthands; }

}  // namespace druse::svg::box_table
