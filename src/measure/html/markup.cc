#include "measure/html/markup.h"

#include <algorithm>

namespace druse::profile::html {

namespace {

/// U+202A to U+202E and U+2066 to U+2069, which would reverse the words and figures that follow them.
bool starts_with_direction_control(std::string_view text) {
  const std::string_view first = text.substr(0, 3);
  return (first >= "\xE2\x80\xAA" && first <= "\xE2\x80\xAE") ||
         (first >= "\xE2\x81\xA6" && first <= "\xE2\x81\xA9");
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (starts_with_direction_control(text.substr(at))) {
      safe += "\uFFFD";
      at += 2;
      continue;
    }
    const char character = text[at];
    switch (character) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      case '\'': safe += "&#39;"; break;
      case '\t':
      case '\n': safe += character; break;
      default:
        safe += static_cast<unsigned char>(character) < 0x20 ? "\uFFFD" : std::string_view(&character, 1);
    }
  }
  return safe;
}

double percent(double part, double whole) {
  const double share = whole > 0 ? part / whole : 0;
  return share > 0 ? 100 * std::min(share, 1.0) : 0;
}

std::string base64(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(bytes.size() - first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < count; ++i) bits |= std::uint32_t{bytes[first + i]} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[(bits >> (18 - 6 * i)) & 63U] : '=';
  }
  return text;
}

Markup panel(std::string_view title, std::string_view caption, const Markup& body) {
  if (body.empty()) return {};
  return markup("<section class=\"panel\"><h3>{}</h3><p class=\"caption\">{}</p>\n{}</section>\n", title,
                caption, body);
}

Markup folded_list(std::span<const Markup> rows) {
  constexpr std::size_t kShownRows = 8;
  // Folding one or two rows away would save no room.
  const std::size_t shown = rows.size() > kShownRows + 2 ? kShownRows : rows.size();
  const auto list = [](std::span<const Markup> items) {
    Markup joined;
    for (const Markup& item : items) joined += item;
    return items.empty() ? joined : markup("<ol class=\"rows\">\n{}</ol>\n", joined);
  };
  if (shown == rows.size()) return list(rows);
  return markup("{}<details class=\"more\"><summary>{} more</summary>{}</details>\n", list(rows.first(shown)),
                rows.size() - shown, list(rows.subspan(shown)));
}

Markup text_list(std::string_view style_class, std::span<const std::string> texts) {
  Markup items;
  for (const std::string& text : texts) items += markup("<li>{}</li>\n", text);
  return texts.empty() ? items : markup("<ul class=\"{}\">\n{}</ul>\n", style_class, items);
}

}  // namespace druse::profile::html
