#include "css/numeric.h"

#include <cmath>
#include <string>

#include "css/calculation.h"

namespace druse::css {
namespace {

/// A calculation with a percentage is read again for each element that inherits it.
constexpr std::size_t kLongestDeferredBytes = 1024;

/// Reads a value of dimension `wanted` or a bare number, and leaves the reader alone otherwise.
std::optional<double> read_quantity(Reader& reader, Evaluator& evaluator, Dimension wanted) {
  Reader ahead = reader;
  const std::optional<Quantity> quantity = evaluator.evaluate(ahead.next());
  if (!quantity || (quantity->dimension != wanted && quantity->dimension != kNumber)) return std::nullopt;
  if (!std::isfinite(quantity->value)) return std::nullopt;
  reader = ahead;
  return quantity->value;
}

}  // namespace

struct Length::Calculation {
  std::string function;
  Units units;
  /// The latest base with its result. Like a style, it belongs to one document, and so to one thread.
  mutable std::optional<std::pair<double, double>> latest = {};
};

Length Length::deferred(std::string_view function, const Units& units) {
  Length length(0, true);
  length.calculation_ = std::make_shared<Calculation>(std::string(function), units);
  return length;
}

double Length::calculate(double base) const {
  auto& latest = calculation_->latest;
  if (!latest || latest->first != base) {
    Reader reader(calculation_->function);
    Evaluator evaluator(calculation_->units, Quantity{base, kLength});
    latest = {base, read_quantity(reader, evaluator, kLength).value_or(0)};
  }
  return latest->second;
}

std::optional<double> read_number(Reader& reader) {
  Evaluator evaluator(kNoUnits, std::nullopt);
  return read_quantity(reader, evaluator, kNumber);
}

std::optional<double> read_percentage(Reader& reader) {
  Reader ahead = reader;
  Evaluator evaluator(kNoUnits, Quantity{1, kNumber});
  const std::optional<double> value = read_quantity(ahead, evaluator, kNumber);
  if (!value || !evaluator.met_percentage()) return std::nullopt;
  reader = ahead;
  return value;
}

std::optional<double> read_number_or_percentage(Reader& reader, double full) {
  Evaluator evaluator(kNoUnits, Quantity{full, kNumber});
  return read_quantity(reader, evaluator, kNumber);
}

std::optional<double> read_angle(Reader& reader) {
  Evaluator evaluator(kNoUnits, std::nullopt);
  return read_quantity(reader, evaluator, kAngle);
}

std::optional<double> read_turns(Reader& reader) {
  Evaluator evaluator(kNoUnits, Quantity{360, kAngle});
  return read_quantity(reader, evaluator, kAngle).transform([](double degrees) { return degrees / 360; });
}

std::optional<Length> read_length(Reader& reader, const Units& units) {
  const Reader start = reader;
  Evaluator evaluator(units, Quantity{100, kLength});
  const std::optional<double> value = read_quantity(reader, evaluator, kLength);
  if (!value) return std::nullopt;
  if (!evaluator.met_percentage()) return Length::pixels(*value);
  const Token token = start.peek();
  if (token.kind == TokenKind::kPercentage) return Length::percent(token.number);
  if (token.source.size() > kLongestDeferredBytes) {
    reader = start;
    return std::nullopt;
  }
  return Length::deferred(token.source, units);
}

std::optional<double> read_pixels(Reader& reader, const Units& units) {
  Reader ahead = reader;
  const std::optional<Length> length = read_length(ahead, units);
  if (!length || length->has_percentage()) return std::nullopt;
  reader = ahead;
  return length->resolve(0);
}

}  // namespace druse::css
