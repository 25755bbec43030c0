#include "inspect/html_text.h"

#include <algorithm>

#include "base/try.h"

namespace druse::inspect {

std::string escaped(std::string_view text) {
  std::string html;
  for (const char character : text) {
    switch (character) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      case '\'': html += "&#39;"; break;
      default: html += character;
    }
  }
  return html;
}

Result<std::string> data_url(const Image& image) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const auto png = encode_png(image);
  DRUSE_TRY(png);
  std::string url = "data:image/png;base64,";
  for (std::size_t first = 0; first < png->size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(png->size() - first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < count; ++i) bits |= std::uint32_t{(*png)[first + i]} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) url += i <= count ? kDigits[(bits >> (18 - 6 * i)) & 63U] : '=';
  }
  return url;
}

}  // namespace druse::inspect
