#include "css/calculation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <vector>

#include "css/ascii.h"

namespace druse::css {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

std::optional<double> font_unit_size(std::string_view name, const Units& units) {
  constexpr auto kRatios =
      std::to_array<std::pair<std::string_view, double FontRatios::*>>({{"ex", &FontRatios::ex},
                                                                        {"ch", &FontRatios::ch},
                                                                        {"cap", &FontRatios::cap},
                                                                        {"ic", &FontRatios::ic},
                                                                        {"lh", &FontRatios::lh}});
  const bool of_root = name.starts_with('r');
  for (const auto& [unit, ratio] : kRatios) {
    if (unit != name.substr(of_root ? 1 : 0)) continue;
    const FontRatios ratios =
        units.font ? (of_root ? units.font->root() : *units.font).ratios() : FontRatios{};
    return ratios.*ratio * (of_root ? units.root_font_size : units.font_size);
  }
  return std::nullopt;
}

std::optional<Quantity> unit_size(const Token& token, const Units& units) {
  if (token.named("px")) return Quantity{1, kLength};
  const std::string spelling = to_lower(token.value());
  std::string_view name = spelling;
  // A picture has no toolbars, so its small, large and dynamic viewports are all the same.
  if (name.starts_with("sv") || name.starts_with("lv") || name.starts_with("dv")) name.remove_prefix(1);

  const double view_width = units.viewport.width / 100;
  const double view_height = units.viewport.height / 100;
  const auto lengths = std::to_array<std::pair<std::string_view, double>>({
      {"em", units.font_size},
      {"rem", units.root_font_size},
      {"in", units.dpi},
      {"cm", units.dpi / 2.54},
      {"mm", units.dpi / 25.4},
      {"q", units.dpi / 101.6},
      {"pt", units.dpi / 72},
      {"pc", units.dpi / 6},
      {"vw", view_width},
      {"vi", view_width},
      {"vh", view_height},
      {"vb", view_height},
      {"vmin", std::min(view_width, view_height)},
      {"vmax", std::max(view_width, view_height)},
  });
  for (const auto& [unit, pixels] : lengths) {
    if (unit == name) return Quantity{pixels, kLength};
  }
  if (const std::optional<double> pixels = font_unit_size(name, units)) return Quantity{*pixels, kLength};
  constexpr auto kAngles = std::to_array<std::pair<std::string_view, double>>(
      {{"deg", 1}, {"grad", 0.9}, {"rad", kDegreesPerRadian}, {"turn", 360}});
  for (const auto& [unit, degrees] : kAngles) {
    if (unit == name) return Quantity{degrees, kAngle};
  }
  return std::nullopt;
}

using Values = std::span<const double>;

struct MathFunction {
  std::string_view name;
  std::size_t least_arguments;
  std::size_t most_arguments;
  std::optional<Dimension> takes;  ///< Nothing: any, if all arguments agree. Angles are passed as radians.
  std::optional<Dimension> gives;  ///< Nothing: that of the arguments.
  double (*apply)(Values);
};

constexpr std::size_t kMany = std::numeric_limits<std::size_t>::max();

double hypotenuse(Values values) {
  double result = 0;
  for (const double value : values) result = std::hypot(result, value);
  return result;
}

double round_to_step(Values values) {
  const double step = values.size() > 1 ? std::abs(values[1]) : 1;
  return std::floor(values[0] / step + 0.5) * step;
}

constexpr auto kMathFunctions = std::to_array<MathFunction>({
    {"calc", 1, 1, {}, {}, [](Values v) { return v[0]; }},
    {"min", 1, kMany, {}, {}, [](Values v) { return std::ranges::min(v); }},
    {"max", 1, kMany, {}, {}, [](Values v) { return std::ranges::max(v); }},
    {"clamp", 3, 3, {}, {}, [](Values v) { return std::max(v[0], std::min(v[1], v[2])); }},
    {"abs", 1, 1, {}, {}, [](Values v) { return std::abs(v[0]); }},
    {"sign", 1, 1, {}, kNumber, [](Values v) { return v[0] == 0 ? 0 : std::copysign(1.0, v[0]); }},
    {"round", 1, 2, {}, {}, round_to_step},
    {"mod", 2, 2, {}, {}, [](Values v) { return v[0] - v[1] * std::floor(v[0] / v[1]); }},
    {"rem", 2, 2, {}, {}, [](Values v) { return std::fmod(v[0], v[1]); }},
    {"hypot", 1, kMany, {}, {}, hypotenuse},
    {"sqrt", 1, 1, kNumber, kNumber, [](Values v) { return std::sqrt(v[0]); }},
    {"pow", 2, 2, kNumber, kNumber, [](Values v) { return std::pow(v[0], v[1]); }},
    {"exp", 1, 1, kNumber, kNumber, [](Values v) { return std::exp(v[0]); }},
    {"log", 1, 2, kNumber, kNumber,
     [](Values v) { return std::log(v[0]) / (v.size() > 1 ? std::log(v[1]) : 1); }},
    {"sin", 1, 1, kAngle, kNumber, [](Values v) { return std::sin(v[0]); }},
    {"cos", 1, 1, kAngle, kNumber, [](Values v) { return std::cos(v[0]); }},
    {"tan", 1, 1, kAngle, kNumber, [](Values v) { return std::tan(v[0]); }},
    {"asin", 1, 1, kNumber, kAngle, [](Values v) { return std::asin(v[0]) * kDegreesPerRadian; }},
    {"acos", 1, 1, kNumber, kAngle, [](Values v) { return std::acos(v[0]) * kDegreesPerRadian; }},
    {"atan", 1, 1, kNumber, kAngle, [](Values v) { return std::atan(v[0]) * kDegreesPerRadian; }},
    {"atan2", 2, 2, {}, kAngle, [](Values v) { return std::atan2(v[0], v[1]) * kDegreesPerRadian; }},
});

std::optional<Quantity> call(const MathFunction& math, std::vector<double>& values, Dimension dimension) {
  if (values.size() < math.least_arguments || values.size() > math.most_arguments) return std::nullopt;
  if (math.takes && dimension != *math.takes && dimension != kNumber) return std::nullopt;
  if (math.takes == kAngle && dimension == kAngle) values[0] /= kDegreesPerRadian;
  return Quantity{math.apply(values), math.gives.value_or(dimension)};
}

/// The dimension of a sum. A bare number may stand beside a length, as SVG's user units do.
std::optional<Dimension> common(Dimension a, Dimension b) {
  if (a == b) return a;
  if ((a == kNumber && b == kLength) || (a == kLength && b == kNumber)) return kLength;
  return std::nullopt;
}

}  // namespace

std::optional<Quantity> Evaluator::evaluate(const Token& token) {
  switch (token.kind) {
    case TokenKind::kNumber: return Quantity{token.number, kNumber};
    case TokenKind::kPercentage:
      met_percentage_ = true;
      if (!full_) return std::nullopt;
      return Quantity{token.number * full_->value / 100, full_->dimension};
    case TokenKind::kDimension: {
      std::optional<Quantity> quantity = unit_size(token, units_);
      if (quantity) quantity->value *= token.number;
      return quantity;
    }
    case TokenKind::kFunction: return function(token);
    case TokenKind::kIdentifier:
      for (const auto& [name, value] : names_) {
        if (token.named(name)) return Quantity{value, kNumber};
      }
      return std::nullopt;
    default: return std::nullopt;
  }
}

/// Parentheses count as calc().
std::optional<Quantity> Evaluator::function(const Token& token) {
  const auto math = std::ranges::find_if(kMathFunctions, [&](const MathFunction& candidate) {
    return token.kind == TokenKind::kParentheses || token.named(candidate.name);
  });
  if (math == kMathFunctions.end() || depth_ >= kMaxNesting) return std::nullopt;

  ++depth_;
  Reader reader(token.contents);
  std::vector<double> values;
  std::optional<Dimension> dimension;
  do {
    const std::optional<Quantity> argument = sum(reader);
    dimension =
        argument ? common(dimension.value_or(argument->dimension), argument->dimension) : std::nullopt;
    if (argument) values.push_back(argument->value);
  } while (dimension && reader.take_delimiter(','));
  --depth_;
  if (!dimension || !reader.at_end()) return std::nullopt;
  return call(*math, values, *dimension);
}

std::optional<Quantity> Evaluator::sum(Reader& reader) {
  std::optional<Quantity> total = product(reader);
  while (total) {
    const bool subtracts = reader.take_delimiter('-');
    if (!subtracts && !reader.take_delimiter('+')) break;
    const std::optional<Quantity> term = product(reader);
    const std::optional<Dimension> dimension =
        term ? common(total->dimension, term->dimension) : std::nullopt;
    if (!term || !dimension) return std::nullopt;
    total = Quantity{total->value + (subtracts ? -term->value : term->value), *dimension};
  }
  return total;
}

std::optional<Quantity> Evaluator::product(Reader& reader) {
  std::optional<Quantity> total = operand(reader.next());
  while (total) {
    const bool divides = reader.take_delimiter('/');
    if (!divides && !reader.take_delimiter('*')) break;
    const std::optional<Quantity> factor = operand(reader.next());
    if (!factor) return std::nullopt;
    const int power = divides ? -1 : 1;
    total->value = divides ? total->value / factor->value : total->value * factor->value;
    total->dimension.length += power * factor->dimension.length;
    total->dimension.angle += power * factor->dimension.angle;
  }
  return total;
}

std::optional<Quantity> Evaluator::operand(const Token& token) {
  if (token.kind == TokenKind::kParentheses) return function(token);
  if (token.is_keyword("pi")) return Quantity{std::numbers::pi, kNumber};
  if (token.is_keyword("e")) return Quantity{std::numbers::e, kNumber};
  if (token.is_keyword("infinity")) return Quantity{std::numeric_limits<float>::max(), kNumber};
  if (token.is_keyword("-infinity")) return Quantity{std::numeric_limits<float>::lowest(), kNumber};
  return evaluate(token);
}

}  // namespace druse::css
