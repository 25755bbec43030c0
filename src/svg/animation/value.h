#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "css/color.h"
#include "css/numeric.h"

/// Animation works on the text of attributes and properties. A value is split into its numbers and the
/// text around them, and two values blend when that text is the same.
namespace druse::svg::animation {

/// How the values of one attribute or property are read.
struct Syntax {
  enum class Kind : std::uint8_t {
    kAny,
    kWord,
    kFraction,
    kColor,
    kDashes,
    kPath,
    kTransforms,
    kFilters,
    kScale
  };

  /// `is_css` is false for SMIL, which blends colours without premultiplying them.
  static Syntax of(std::string_view name, const css::Units& units, css::ColorContext colors, bool is_css);

  Kind kind = Kind::kAny;
  css::Units units = {};
  css::ColorContext colors = {};
  bool is_css = false;
  bool is_non_negative = false;
};

/// Lengths are in pixels and angles in degrees.
struct Number {
  double plain = 0;
  double percent = 0;
};

/// A function of a transform or filter list, or else a whole value.
struct Part {
  static constexpr char kNumber = '\1';
  static constexpr char kFlag = '\2';   ///< A number that is written as 0 or 1.
  static constexpr char kColor = '\3';  ///< Four numbers.

  std::string pattern;  ///< Its text, with one of those marks in place of each number.
  std::vector<Number> numbers = {};
};

struct Value {
  /// The value as it was written. Empty for one that was computed.
  std::string text = {};
  std::vector<Part> parts = {};

  static Value parse(std::string_view text, const Syntax& syntax);
  static Value of_numbers(const std::vector<double>& numbers);
  bool has_numbers() const;
  std::string to_text(const Syntax& syntax) const;
};

/// `one * weight + other * other_weight`, or nothing if the two differ in more than their numbers.
std::optional<Value> weighted_sum(const Value& one, double weight, const Value& other, double other_weight,
                                  const Syntax& syntax);
/// Values that cannot be blended change places half way.
Value blend(const Value& from, const Value& to, double progress, const Syntax& syntax);
/// For paced animation. Zero where there is no such thing.
double distance(const Value& from, const Value& to, const Syntax& syntax);

}  // namespace druse::svg::animation
