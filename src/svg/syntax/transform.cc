#include "svg/syntax/transform.h"

#include <array>
#include <cmath>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "svg/syntax/number_list.h"

namespace druse::svg {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

Transform skew(double x_degrees, double y_degrees) {
  return {1, std::tan(y_degrees * kRadiansPerDegree), std::tan(x_degrees * kRadiansPerDegree), 1, 0, 0};
}

std::optional<Transform> attribute_function(std::string_view name, std::span<const double> v) {
  const std::size_t count = v.size();
  if (name == "matrix" && count == 6) return Transform{v[0], v[1], v[2], v[3], v[4], v[5]};
  if (name == "translate" && count <= 2) return Transform::translate(v[0], count == 2 ? v[1] : 0);
  if (name == "scale" && count <= 2) return Transform::scale(v[0], v.back());
  if (name == "rotate" && count == 1) return Transform::rotate(v[0]);
  if (name == "rotate" && count == 3) {
    return Transform::translate(v[1], v[2]) * Transform::rotate(v[0]) * Transform::translate(-v[1], -v[2]);
  }
  if (name == "skewX" && count == 1) return skew(v[0], 0);
  if (name == "skewY" && count == 1) return skew(0, v[0]);
  return std::nullopt;
}

/// Any function but a translation. `name` is in lower case, and `v` is not empty.
std::optional<Transform> css_function(std::string_view name, std::span<const double> v) {
  const std::size_t count = v.size();
  if (name == "matrix3d" && count == 16 && v[3] == 0 && v[7] == 0)
    return Transform{v[0], v[1], v[4], v[5], v[12], v[13]};
  if (name == "scale3d" && count == 3) return Transform::scale(v[0], v[1]);
  if (name == "rotate3d" && count == 4) return rotate_about(v[0], v[1], v[2], v[3]);
  if (name == "skew" && count <= 2) return skew(v[0], count == 2 ? v[1] : 0);
  if (name == "matrix" || name == "scale") return attribute_function(name, v);
  if (count != 1) return std::nullopt;
  if (name == "scalex") return Transform::scale(v[0], 1);
  if (name == "scaley") return Transform::scale(1, v[0]);
  if (name == "scalez") return Transform{};
  if (name == "rotate" || name == "rotatez") return Transform::rotate(v[0]);
  if (name == "rotatex") return rotate_about(1, 0, 0, v[0]);
  if (name == "rotatey") return rotate_about(0, 1, 0, v[0]);
  if (name == "skewx") return skew(v[0], 0);
  if (name == "skewy") return skew(0, v[0]);
  return std::nullopt;
}

bool append_translation(std::string_view name, css::Reader& arguments, const css::Units& units,
                        TransformList& list) {
  std::vector<css::Length> v;
  do {
    const std::optional<css::Length> length = css::read_length(arguments, units);
    if (!length) return false;
    v.push_back(*length);
  } while (arguments.take_delimiter(','));

  const std::size_t count = v.size();
  if ((name == "translate" && count == 2) || (name == "translate3d" && count == 3)) {
    list.append_translation(v[0], v[1]);
  } else if ((name == "translate" || name == "translatex") && count == 1) {
    list.append_translation(v[0], {});
  } else if (name == "translatey" && count == 1) {
    list.append_translation({}, v[0]);
  } else {
    return (name == "translatez" || name == "perspective") && count == 1;
  }
  return true;
}

bool append_function(std::string_view name, css::Reader& arguments, TransformList& list) {
  const bool angles = name.starts_with("rotate") || name.starts_with("skew");
  std::vector<double> values;
  do {
    const std::optional<double> value =
        angles ? css::read_angle(arguments) : css::read_number_or_percentage(arguments);
    if (!value) return false;
    values.push_back(*value);
  } while (arguments.take_delimiter(','));
  const std::optional<Transform> transform = css_function(name, values);
  if (transform) list.append(*transform);
  return transform.has_value();
}

}  // namespace

Transform rotate_about(double x, double y, double z, double degrees) {
  const double size = std::hypot(x, y, z);
  if (size == 0) return {};
  const Transform flat = Transform::rotate(degrees);
  const double along = (1 - flat.a) / (size * size);
  const double sine = flat.b * z / size;
  return {flat.a + along * x * x, along * x * y + sine, along * x * y - sine, flat.a + along * y * y, 0, 0};
}

void TransformList::append_translation(const css::Length& x, const css::Length& y) {
  per_width = per_width + matrix.apply_to_vector({(x.resolve(100) - x.resolve(0)) / 100, 0});
  per_height = per_height + matrix.apply_to_vector({0, (y.resolve(100) - y.resolve(0)) / 100});
  append(Transform::translate(x.resolve(0), y.resolve(0)));
}

Transform TransformList::resolve(Size box) const {
  const Point shift = per_width * box.width + per_height * box.height;
  return Transform::translate(shift.x, shift.y) * matrix;
}

std::optional<Transform> parse_transform(std::string_view text) {
  Transform result;
  for (text = css::trimmed(text); !text.empty(); text = css::trimmed(text)) {
    const std::string_view name = css::trimmed(css::take_until(text, '('));
    NumberScanner scanner(text);
    std::array<double, 6> values = {};
    std::size_t count = 0;
    for (std::optional<double> value; count < values.size() && (value = scanner.number());)
      values[count++] = *value;
    if (count == 0 || !scanner.rest().starts_with(')')) return std::nullopt;
    const std::optional<Transform> function = attribute_function(name, std::span(values).first(count));
    if (!function) return std::nullopt;
    result = result * *function;
    scanner.skip_character();
    text = scanner.rest().substr(scanner.rest().starts_with(',') ? 1 : 0);
  }
  return result;
}

std::optional<TransformList> read_transform_functions(css::Reader& reader, const css::Units& units) {
  TransformList list;
  if (reader.take_keyword("none")) return list;
  do {
    const css::Token function = reader.next();
    if (function.kind != css::TokenKind::kFunction) return std::nullopt;
    const std::string name = css::to_lower(function.value());
    css::Reader arguments(function.contents);
    const bool valid = name.starts_with("translate") || name == "perspective"
                           ? append_translation(name, arguments, units, list)
                           : append_function(name, arguments, list);
    if (!valid || !arguments.at_end()) return std::nullopt;
  } while (!reader.at_end());
  return list;
}

}  // namespace druse::svg
