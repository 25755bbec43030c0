#pragma once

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
    const std::optional<double> value = css::take_number(rest_);
    if (value) skip_separator();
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
