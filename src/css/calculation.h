#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "css/numeric.h"
#include "css/reader.h"

namespace druse::css {

/// The powers of pixels and degrees in a value's unit.
struct Dimension {
  int length = 0;
  int angle = 0;

  bool operator==(const Dimension&) const = default;
};

inline constexpr Dimension kNumber = {0, 0};
inline constexpr Dimension kLength = {1, 0};
inline constexpr Dimension kAngle = {0, 1};

struct Quantity {
  double value = 0;
  Dimension dimension;
};

/// A keyword that stands for a number, such as a channel of a relative colour.
struct NamedNumber {
  std::string_view name;
  double value = 0;
};

/// For values that hold no lengths.
inline const Units kNoUnits;

/// Evaluates numbers, dimensions and the math functions of CSS Values 4.
class Evaluator {
 public:
  /// `full` is what 100% stands for. Without it a percentage is invalid. `units` outlives it.
  Evaluator(const Units& units, std::optional<Quantity> full, std::span<const NamedNumber> names = {})
      : units_(units), full_(full), names_(names) {}

  std::optional<Quantity> evaluate(const Token& token);
  bool met_percentage() const { return met_percentage_; }

 private:
  std::optional<Quantity> function(const Token& token);
  std::optional<Quantity> sum(Reader& reader);
  std::optional<Quantity> product(Reader& reader);
  std::optional<Quantity> operand(const Token& token);

  const Units& units_;
  std::optional<Quantity> full_;
  std::span<const NamedNumber> names_;
  bool met_percentage_ = false;
  int depth_ = 0;
};

}  // namespace druse::css
