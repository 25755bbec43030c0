#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "css/reader.h"

namespace druse::css {

/// `name: value`, as views of the source text. The value is parsed when it is applied to an element.
struct Declaration {
  std::string_view name;
  std::string_view value;
  bool important = false;

  bool is_custom() const { return name.starts_with("--"); }
};

/// Reads one declaration and its semicolon. What looks like a nested rule is not a declaration.
std::optional<Declaration> read_declaration(Reader& reader);
/// Appends the declarations of a `style` attribute or a block. Returns false if it skipped a broken one.
bool parse_declarations(std::string_view text, std::vector<Declaration>& declarations);

/// Every browser takes a name with `-webkit-` before it as another name of the standard one.
constexpr std::string_view without_webkit_prefix(std::string_view name) {
  constexpr std::string_view kPrefix = "-webkit-";
  return name.substr(name.starts_with(kPrefix) ? kPrefix.size() : 0);
}

}  // namespace druse::css
