#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "css/ascii.h"
#include "css/reader.h"

namespace druse::svg {

/// Reads the numbers of path data, points and transforms, which whitespace, a comma or nothing separates.
class NumberScanner {
 public:
  explicit NumberScanner(std::string_view text) : rest_(text) { skip_space(); }

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  /// Each of these also consumes the separator after what it reads.
  std::optional<double> number() {
    double value = 0;
    if (!take_short_decimal(value)) {
      const std::optional<double> other = css::take_number(rest_);
      if (!other) return std::nullopt;
      value = *other;
    }
    skip_separator();
    return value;
  }
  std::optional<bool> flag() {
    if (!rest_.starts_with('0') && !rest_.starts_with('1')) return std::nullopt;
    const bool value = rest_.front() == '1';
    rest_.remove_prefix(1);
    skip_separator();
    return value;
  }
  /// Consumes one character and the whitespace after it.
  void skip_character() {
    rest_.remove_prefix(1);
    skip_space();
  }

 private:
  /// Nearly every coordinate has at most 15 digits and no exponent. Its digits and their power of ten are
  /// then both exact, so one division rounds as the general parser does.
  bool take_short_decimal(double& value) {
    static constexpr std::array<double, 16> kPowersOfTen = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char* const end = rest_.data() + rest_.size();
    const bool negative = rest_.starts_with('-');
    const char* at = rest_.data() + (negative ? 1 : 0);
    std::uint64_t digits = 0;
    const auto take_digits = [&] {
      const char* const first = at;
      for (; at != end && css::is_digit(*at); ++at) digits = digits * 10 + static_cast<unsigned>(*at - '0');
      return static_cast<std::size_t>(at - first);
    };
    const std::size_t whole = take_digits();
    std::size_t decimals = 0;
    if (at != end && *at == '.') {
      ++at;
      decimals = take_digits();
    }
    if (whole + decimals == 0 || whole + decimals >= kPowersOfTen.size() ||
        (at != end && (*at == 'e' || *at == 'E'))) {
      return false;
    }
    value = static_cast<double>(static_cast<std::int64_t>(digits)) / kPowersOfTen[decimals];
    if (negative) value = -value;
    rest_ = {at, end};
    return true;
  }

  void skip_space() {
    while (!rest_.empty() && css::is_space(rest_.front())) rest_.remove_prefix(1);
  }
  void skip_separator() {
    skip_space();
    if (rest_.starts_with(',')) skip_character();
  }

  std::string_view rest_;
};

/// Nothing if the text holds anything but numbers.
inline std::optional<std::vector<double>> parse_numbers(std::string_view text) {
  NumberScanner scanner(text);
  std::vector<double> numbers;
  while (const std::optional<double> number = scanner.number()) numbers.push_back(*number);
  if (!scanner.at_end()) return std::nullopt;
  return numbers;
}

}  // namespace druse::svg
