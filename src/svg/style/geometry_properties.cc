// Transforms, and the geometry that SVG 2 lets CSS set.

#include <array>
#include <utility>

#include "svg/style/values.h"

namespace druse::svg {
namespace {

using css::Reader;
using values::shared;

std::optional<TransformList> transform(Reader& reader, const ValueContext& context) {
  if (context.in_attribute) {
    if (const std::optional<Transform> matrix = parse_transform(reader.rest())) {
      reader = Reader("");
      return TransformList{*matrix};
    }
  }
  return read_transform_functions(reader, context.style.units);
}

std::optional<Transform> motion(Reader& reader, const ValueContext& /*context*/) {
  return parse_transform(std::exchange(reader, Reader("")).rest());
}

std::optional<TransformList> translate(Reader& reader, const ValueContext& context) {
  const std::optional<css::Length> x = values::length(reader, context);
  if (!x) return std::nullopt;
  TransformList list;
  list.append_translation(*x, values::length(reader, context).value_or(css::Length{}));
  values::length(reader, context);  // A depth changes nothing in the plane.
  return list;
}

std::optional<TransformList> rotate(Reader& reader, const ValueContext& /*context*/) {
  std::array<double, 3> axis = {0, 0, 1};
  const auto take_axis = [&] {
    if (const std::optional<std::size_t> named = reader.take_one_of("x y z")) {
      axis = {};
      axis[*named] = 1;
      return true;
    }
    Reader ahead = reader;
    const std::array numbers = {css::read_number(ahead), css::read_number(ahead), css::read_number(ahead)};
    if (!numbers[0] || !numbers[1] || !numbers[2]) return false;
    axis = {numbers[0].value_or(0), numbers[1].value_or(0), numbers[2].value_or(0)};
    reader = ahead;
    return true;
  };
  const bool has_axis = take_axis();
  const std::optional<double> degrees = css::read_angle(reader);
  if (!degrees) return std::nullopt;
  if (!has_axis) take_axis();
  return TransformList{rotate_about(axis[0], axis[1], axis[2], *degrees)};
}

std::optional<TransformList> scale(Reader& reader, const ValueContext& /*context*/) {
  const std::optional<double> x = css::read_number_or_percentage(reader);
  if (!x) return std::nullopt;
  const double y = css::read_number_or_percentage(reader).value_or(*x);
  css::read_number_or_percentage(reader);
  return TransformList{Transform::scale(*x, y)};
}

std::optional<Position> transform_origin(Reader& reader, const ValueContext& context) {
  std::optional<Position> origin = read_short_position(reader, context.style.units);
  values::length(reader, context);
  return origin;
}

std::optional<std::string> path_data(Reader& reader, const ValueContext& /*context*/) {
  if (reader.take_keyword("none")) return "";
  std::optional<Reader> arguments = reader.take_function("path");
  if (!arguments) return std::nullopt;
  return arguments->take(css::TokenKind::kString).transform(&css::Token::value);
}

constexpr auto kCoordinate = shared<values::length, "">;
constexpr auto kSize = shared<values::non_negative_length, "auto|fit-content|max-content|min-content">;

constexpr std::array kGeometryProperties = {
    property<&Style::transform, transform>("transform"),
    property<&Style::translate, shared<translate>>("translate", Written::kInCssOnly),
    property<&Style::rotate, shared<rotate>>("rotate", Written::kInCssOnly),
    property<&Style::scale, shared<scale>>("scale", Written::kInCssOnly),
    property<&Style::motion, shared<motion>>(kMotionProperty, Written::kInCssOnly),
    property<&Style::transform_origin, shared<transform_origin, "">>("transform-origin"),
    property<&Style::transform_box,
             values::keyword<ReferenceBox, "view-box fill-box|content-box stroke-box|border-box">>(
        "transform-box", Written::kInCssOnly),

    // Attributes of these names mean other things on some elements, so each element reads its own.
    property<&Style::x, kCoordinate>("x", Written::kInCssOnly),
    property<&Style::y, kCoordinate>("y", Written::kInCssOnly),
    property<&Style::cx, kCoordinate>("cx", Written::kInCssOnly),
    property<&Style::cy, kCoordinate>("cy", Written::kInCssOnly),
    // `width` is among the box properties, for the sake of its keywords.
    property<&Style::height, kSize>("height", Written::kInCssOnly),
    property<&Style::r, kSize>("r", Written::kInCssOnly),
    property<&Style::rx, kSize>("rx", Written::kInCssOnly),
    property<&Style::ry, kSize>("ry", Written::kInCssOnly),
    property<&Style::d, shared<path_data, "">>("d", Written::kInCssOnly),
};

}  // namespace

std::span<const Property> geometry_properties() { return kGeometryProperties; }

}  // namespace druse::svg
