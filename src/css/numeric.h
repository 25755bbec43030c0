#pragma once

#include <memory>
#include <optional>

#include "css/reader.h"
#include "druse/geometry.h"

namespace druse::css {

/// What the font-relative units measure, in ems. The defaults are CSS's, for a font that is not at hand.
/// https://www.w3.org/TR/css-values-4/#font-relative-lengths
struct FontRatios {
  double ex = 0.5;
  double ch = 0.5;
  double cap = 0.7;
  double ic = 1;
  double lh = 1.2;
};

/// An element's font, which is opened only if a unit asks for it.
class UnitFont {
 public:
  virtual ~UnitFont() = default;

  virtual FontRatios ratios() const = 0;
  virtual const UnitFont& root() const = 0;
};

/// What relative and physical units stand for, in pixels.
struct Units {
  double font_size = 16;
  double root_font_size = 16;
  double dpi = 96;
  Size viewport = {};
  std::shared_ptr<const UnitFont> font = nullptr;
};

/// A computed length: pixels, a percentage, or a calculation that waits for its percentages' base.
class Length {
 public:
  Length() = default;
  static Length pixels(double value) { return {value, false}; }
  static Length percent(double value) { return {value, true}; }
  /// `function` is a valid math function that holds a percentage.
  static Length deferred(std::string_view function, const Units& units);

  /// In pixels, where 100% is `base`.
  double resolve(double base) const {
    if (calculation_) return calculate(base);
    return has_percentage_ ? value_ * base / 100 : value_;
  }
  bool has_percentage() const { return has_percentage_; }
  /// False for a calculation, whose sign is not known yet.
  bool is_negative() const { return value_ < 0; }

 private:
  struct Calculation;
  Length(double value, bool has_percentage) : value_(value), has_percentage_(has_percentage) {}
  double calculate(double base) const;

  double value_ = 0;
  bool has_percentage_ = false;
  std::shared_ptr<const Calculation> calculation_;
};

// Each of these also takes calc() and the other math functions, and gives only finite values.

std::optional<double> read_number(Reader& reader);
/// 50% gives 0.5.
std::optional<double> read_percentage(Reader& reader);
/// A number, or a percentage of `full`.
std::optional<double> read_number_or_percentage(Reader& reader, double full = 1);
/// In degrees, which a bare number means too.
std::optional<double> read_angle(Reader& reader);
/// In turns: an angle, a percentage of a turn, or zero.
std::optional<double> read_turns(Reader& reader);
/// A bare number means pixels, as everywhere in SVG.
std::optional<Length> read_length(Reader& reader, const Units& units);
/// A length with no percentage.
std::optional<double> read_pixels(Reader& reader, const Units& units);

}  // namespace druse::css
