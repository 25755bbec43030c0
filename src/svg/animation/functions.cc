#include "svg/animation/functions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "svg/syntax/transform.h"

namespace druse::svg::animation {
namespace {

std::string_view name_of(const Part& function) {
  return std::string_view(function.pattern).substr(0, function.pattern.find('('));
}

Part function_of(std::string_view name, std::vector<Number> numbers) {
  Part part = {std::string(name) + "(", std::move(numbers)};
  for (std::size_t index = 0; index < part.numbers.size(); ++index)
    part.pattern += {Part::kNumber, index + 1 < part.numbers.size() ? ',' : ')'};
  part.pattern += ' ';
  return part;
}

Part matrix_of(const Transform& m) {
  return function_of("matrix", {{m.a}, {m.b}, {m.c}, {m.d}, {m.e}, {m.f}});
}

struct Factors {
  Point translation;
  double degrees = 0;
  double shear = 0;
  Point scale;
};

std::optional<Factors> factors_of(std::string_view text) {
  const auto list =
      text.empty() ? TransformList{} : css::parse_whole(text, read_transform_functions, css::Units{});
  if (!list || list->per_width != Point{} || list->per_height != Point{} || !list->matrix.inverse())
    return std::nullopt;
  const Transform& m = list->matrix;
  // A mirror image flips the axis that needs less turning.
  const double scale_x = std::hypot(m.a, m.b) * (m.determinant() < 0 && m.a < m.d ? -1 : 1);
  return Factors{{m.e, m.f},
                 std::atan2(m.b / scale_x, m.a / scale_x) * 180 / std::numbers::pi,
                 (m.a * m.c + m.b * m.d) / m.determinant(),
                 {scale_x, m.determinant() / scale_x}};
}

}  // namespace

void generalize_transform(Part& function) {
  const std::string name(name_of(function));
  std::vector<Number> numbers = function.numbers;
  if (numbers.empty() || name.ends_with('z')) {
    if (name == "rotatez") function = function_of("rotate", numbers);
    return;
  }
  for (const std::string_view general : {"translate", "scale", "skew"}) {
    if (!name.starts_with(general)) continue;
    const bool is_scale = general == "scale";
    const Number neutral = name == "scale" ? numbers.front() : Number{is_scale ? 1.0 : 0.0};
    if (name.ends_with('y')) numbers.insert(numbers.begin(), neutral);
    numbers.resize(2, neutral);
    for (Number& number : numbers) number = is_scale ? Number{number.plain + number.percent / 100} : number;
    function = function_of(general, numbers);
  }
}

Part identity_like(const Part& function) {
  constexpr auto kFactors =
      std::to_array<std::string_view>({"scale", "brightness", "contrast", "saturate", "opacity"});
  const std::string_view name = name_of(function);
  if (name.starts_with("matrix")) return matrix_of({});
  Part identity = function;
  const std::size_t first = name == "rotate3d" ? 3 : 0;  // It keeps its axis.
  for (std::size_t index = first; index < identity.numbers.size(); ++index)
    identity.numbers[index] = {std::ranges::contains(kFactors, name) ? 1.0 : 0.0};
  return identity;
}

std::optional<Part> blend_as_matrices(std::string_view from, std::string_view to, double progress) {
  const std::optional<Factors> start = factors_of(from);
  const std::optional<Factors> end = factors_of(to);
  if (!start || !end) return std::nullopt;
  const Point translation = start->translation + (end->translation - start->translation) * progress;
  const Point scale = start->scale + (end->scale - start->scale) * progress;
  const double turn = std::remainder(end->degrees - start->degrees, 360);
  return matrix_of(Transform::translate(translation.x, translation.y) *
                   Transform::rotate(start->degrees + turn * progress) *
                   Transform{.c = std::lerp(start->shear, end->shear, progress)} *
                   Transform::scale(scale.x, scale.y));
}

}  // namespace druse::svg::animation
