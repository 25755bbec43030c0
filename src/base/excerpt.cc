#include "base/excerpt.h"

#include "base/character_bounds.h"

namespace druse {

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMaxBytes = 80;
  const std::size_t size = character_start(text, kMaxBytes);

  std::string quoted = "\"";
  for (const char c : text.substr(0, size))
    quoted += static_cast<unsigned char>(c) < 0x20 || c == 0x7F ? ' ' : c;
  return quoted + (size < text.size() ? "...\"" : "\"");
}

}  // namespace druse
