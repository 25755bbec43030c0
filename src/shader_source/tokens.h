#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace druse::shader_source {

struct Token {
  std::string_view text;  ///< A word, an operator or one other character; empty at the end.
  std::uint32_t line = 0;
  std::string_view comment = {};  ///< The line comment that follows it on its line.
  /// For the bracket that opens a pair or a template list, the index of the one that closes it. Otherwise 0.
  std::size_t closer = 0;
};

/// The tokens of WGSL, which view `text`, and then an empty one. A number may come in several.
std::vector<Token> tokens_of(std::string_view text);

}  // namespace druse::shader_source
