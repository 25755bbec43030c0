#include "svg/text/html/list_marker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "base/format.h"
#include "css/ascii.h"

namespace druse::svg::html {
namespace {

std::string alphabetic(int number) {
  constexpr int kLetters = 26;
  std::string text;
  for (; number > 0; number = (number - 1) / kLetters)
    text.insert(text.begin(), static_cast<char>('A' + (number - 1) % kLetters));
  return text;
}

std::string roman(int number) {
  constexpr std::array kValues = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
  std::string_view numerals = "M CM D CD C XC L XL X IX V IV I";
  std::string text;
  for (const int value : kValues) {
    for (const std::string_view numeral = css::take_word(numerals); number >= value; number -= value)
      text += numeral;
  }
  return text;
}

}  // namespace

/// https://www.w3.org/TR/css-counter-styles-3/#predefined-counters
std::string counter_text(ListStyle style, double number) {
  using enum ListStyle;
  constexpr int kLargestRoman = 3999;
  const int value = static_cast<int>(std::clamp(number, -1e9, 1e9));
  std::string text = style == kDecimalLeadingZero ? formatted("{:02}", value) : std::to_string(value);
  if (value > 0 && (style == kLowerAlpha || style == kUpperAlpha)) text = alphabetic(value);
  if (value > 0 && value <= kLargestRoman && (style == kLowerRoman || style == kUpperRoman))
    text = roman(value);
  return (style == kLowerAlpha || style == kLowerRoman ? css::to_lower(text) : text) + ".\u00A0";
}

/// CSS leaves the proportions open. These give Chromium's pictures.
Bullet::Bullet(const text::Font& font, bool is_inside, bool is_rtl) {
  constexpr double kGapPx = 7;
  const double ascent = std::round(font.metrics().ascent);
  const double reach = std::floor(ascent * 2 / 3);
  const double size = std::floor((reach + 1) / 2);
  advance = is_inside ? size + 1 + font.size() : reach + kGapPx;
  shape = {is_rtl ? advance - size : 0, std::floor((ascent - reach) * 3 / 2) - ascent, size, size};
}

}  // namespace druse::svg::html
