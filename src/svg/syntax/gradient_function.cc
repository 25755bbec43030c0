#include "svg/syntax/gradient_function.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace druse::svg {
namespace {

using css::Reader;

/// Only zero may go without a unit.
bool starts_with_bare_number(const Reader& reader) {
  const css::Token token = reader.peek();
  return token.kind == css::TokenKind::kNumber && token.number != 0;
}

bool read_direction(Reader& reader, GradientFunction& gradient) {
  if (!reader.take_keyword("to")) {
    const std::optional<double> degrees =
        starts_with_bare_number(reader) ? std::nullopt : css::read_angle(reader);
    gradient.degrees = degrees.value_or(180);
    return true;
  }
  Point signs;
  while (const std::optional<std::size_t> side = reader.take_one_of("left right top bottom")) {
    if (std::exchange(*side < 2 ? signs.x : signs.y, *side % 2 == 0 ? -1 : 1) != 0) return false;
  }
  if (signs.x != 0 && signs.y != 0) gradient.corner = signs;
  gradient.degrees = std::atan2(signs.x, -signs.y) * 180 / std::numbers::pi;
  return signs != Point{};
}

bool read_ending_shape(Reader& reader, const css::Units& units, GradientFunction& gradient) {
  std::optional<std::size_t> shape = reader.take_one_of("ellipse circle");
  if (const std::optional<Extent> extent = read_extent(reader)) {
    gradient.extent = *extent;
  } else {
    while (const std::optional<css::Length> radius = css::read_length(reader, units))
      gradient.radii.push_back(*radius);
  }
  if (!shape) shape = reader.take_one_of("ellipse circle");
  gradient.is_circle = shape ? *shape == 1 : gradient.radii.size() == 1;
  if (std::ranges::any_of(gradient.radii, &css::Length::is_negative)) return false;
  if (gradient.radii.empty()) return true;
  return gradient.is_circle ? gradient.radii.size() == 1 && !gradient.radii.front().has_percentage()
                            : gradient.radii.size() == 2;
}

/// What may stand before the stops, but for the interpolation method.
bool read_geometry(Reader& reader, const css::Units& units, GradientFunction& gradient) {
  using enum GradientFunction::Kind;
  if (gradient.kind == kLinear) return read_direction(reader, gradient);
  if (gradient.kind == kRadial && !read_ending_shape(reader, units, gradient)) return false;
  if (gradient.kind == kConic && reader.take_keyword("from")) {
    const std::optional<double> degrees = css::read_angle(reader);
    if (!degrees) return false;
    gradient.degrees = *degrees;
  }
  if (!reader.take_keyword("at")) return true;
  const std::optional<Position> center = read_position(reader, units);
  if (center) gradient.center = *center;
  return center.has_value();
}

/// Stops that are all in sRGB's old syntaxes are interpolated in sRGB, and others in Oklab.
bool is_legacy_color(const css::Token& token) {
  return token.kind != css::TokenKind::kFunction ||
         Reader(token.text).take_keyword("rgb|rgba|hsl|hsla|hwb|light-dark");
}

bool read_stop(Reader& reader, const css::Units& units, const css::ColorContext& colors,
               GradientFunction& gradient) {
  const auto position = [&]() -> std::optional<css::Length> {
    if (starts_with_bare_number(reader)) return std::nullopt;
    if (gradient.kind != GradientFunction::Kind::kConic) return css::read_length(reader, units);
    return css::read_turns(reader).transform([](double turns) { return css::Length::percent(100 * turns); });
  };
  const std::optional<Color> color = css::read_color(reader, colors);
  const std::optional<css::Length> first = position();
  if (!color && (!first || gradient.stops.empty() || !gradient.stops.back().color)) return false;
  gradient.stops.push_back({color, first});
  if (const std::optional<css::Length> second = color ? position() : std::nullopt)
    gradient.stops.push_back({color, second});
  return true;
}

}  // namespace

std::optional<Extent> read_extent(Reader& reader) {
  return reader.take_one_of("closest-side farthest-side closest-corner farthest-corner")
      .transform([](std::size_t index) { return static_cast<Extent>(index); });
}

Point distances_to(Extent extent, Point point, const Rect& box) {
  const auto pick = [extent](double first, double second) {
    const bool is_closest = extent == Extent::kClosestSide || extent == Extent::kClosestCorner;
    return is_closest == (std::abs(first) < std::abs(second)) ? std::abs(first) : std::abs(second);
  };
  return {pick(point.x - box.x, point.x - box.right()), pick(point.y - box.y, point.y - box.bottom())};
}

double distance_to(Extent extent, Point point, const Rect& box) {
  const auto [x, y] = distances_to(extent, point, box);
  if (extent == Extent::kClosestSide) return std::min(x, y);
  return extent == Extent::kFarthestSide ? std::max(x, y) : std::hypot(x, y);
}

std::optional<GradientFunction> read_gradient_function(Reader& reader, const css::Units& units,
                                                       const css::ColorContext& colors) {
  Reader ahead = reader;
  const std::optional<css::Token> function = ahead.take(css::TokenKind::kFunction);
  const auto index = Reader(function ? function->text : "")
                         .take_one_of(
                             "linear-gradient radial-gradient conic-gradient repeating-linear-gradient "
                             "repeating-radial-gradient repeating-conic-gradient");
  if (!function || !index) return std::nullopt;
  GradientFunction gradient = {static_cast<GradientFunction::Kind>(*index % 3), *index >= 3};

  Reader arguments(function->contents);
  std::optional<css::InterpolationMethod> method = css::read_interpolation_method(arguments);
  if (!read_geometry(arguments, units, gradient)) return std::nullopt;
  if (!method) method = css::read_interpolation_method(arguments);
  const bool has_prelude = arguments.rest().size() < function->contents.size();
  if (has_prelude && !arguments.take_delimiter(',')) return std::nullopt;

  bool is_legacy = true;
  do {
    const css::Token first = arguments.peek();
    const std::size_t stop = gradient.stops.size();
    if (!read_stop(arguments, units, colors, gradient)) return std::nullopt;
    is_legacy = is_legacy && (!gradient.stops[stop].color || is_legacy_color(first));
  } while (arguments.take_delimiter(','));
  if (!arguments.at_end() || !gradient.stops.back().color) return std::nullopt;
  if (is_legacy) gradient.method.space = css::ColorSpace::kSrgb;
  gradient.method = method.value_or(gradient.method);
  reader = ahead;
  return gradient;
}

}  // namespace druse::svg
