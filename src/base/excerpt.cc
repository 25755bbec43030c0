#include "base/excerpt.h"

#include <algorithm>

namespace druse {

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMaxBytes = 80;
  std::size_t size = std::min(text.size(), kMaxBytes);
  const auto continues_character = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; };
  while (size > 0 && size < text.size() && continues_character(text[size])) --size;

  std::string quoted = "\"";
  for (const char c : text.substr(0, size))
    quoted += static_cast<unsigned char>(c) < 0x20 || c == 0x7F ? ' ' : c;
  return quoted + (size < text.size() ? "...\"" : "\"");
}

}  // namespace druse
