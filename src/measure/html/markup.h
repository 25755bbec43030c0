#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/format.h"

namespace druse::profile::html {

/// Finished HTML. Make it with markup(), so that no text from a user can be taken for it.
struct Markup {
  std::string source = {};

  bool empty() const { return source.empty(); }
  Markup& operator+=(const Markup& more) {
    source += more.source;
    return *this;
  }
  friend Markup operator+(Markup first, const Markup& second) { return std::move(first += second); }
};

/// Any text, made safe between tags and in a quoted attribute.
std::string escaped(std::string_view text);
inline std::string escaped(const Markup& finished) { return finished.source; }
template <typename Number>
  requires std::is_arithmetic_v<Number>
Number escaped(Number number) {
  return number;
}

template <typename Value>
using Escaped = decltype(escaped(std::declval<const Value&>()));

/// As formatted(), but every argument that is text is escaped.
template <typename... Values>
Markup markup(formatting::format_string<const Escaped<Values>&...> pattern, const Values&... values) {
  return {formatted<Escaped<Values>...>(pattern, escaped(values)...)};
}

/// From 0 to 100, whatever the figures are.
double percent(double part, double whole);
std::string base64(std::span<const std::uint8_t> bytes);

/// A titled box, or nothing if `body` is empty.
Markup panel(std::string_view title, std::string_view caption, const Markup& body);
/// A list that shows its first rows, and folds the others away.
Markup folded_list(std::span<const Markup> rows);
Markup text_list(std::string_view style_class, std::span<const std::string> texts);

}  // namespace druse::profile::html
