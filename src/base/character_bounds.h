#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

// Where UTF-8 may be cut.
namespace druse {

inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// The start of the character that holds byte `at`, or the text's end.
inline std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && continues_character(text[at])) --at;
  return std::min(at, text.size());
}

}  // namespace druse
