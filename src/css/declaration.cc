#include "css/declaration.h"

namespace druse::css {

std::optional<Declaration> read_declaration(Reader& reader) {
  Reader ahead = reader;
  const Token name = ahead.next();
  if (name.kind != TokenKind::kIdentifier || !ahead.next().is_delimiter(':')) return std::nullopt;

  Declaration declaration = {name.text};
  Token token = ahead.next();
  const char* const start = token.source.data();
  const char* end = start;
  for (; token && !token.is_delimiter(';'); token = ahead.next()) {
    if (declaration.important || (token.kind == TokenKind::kBraces && !declaration.is_custom())) {
      return std::nullopt;
    }
    declaration.important = token.is_delimiter('!') && ahead.take_keyword("important");
    if (!declaration.important) end = ahead.rest().data();
  }
  declaration.value = {start, end};
  reader = ahead;
  return declaration;
}

bool parse_declarations(std::string_view text, std::vector<Declaration>& declarations) {
  bool clean = true;
  for (Reader reader(text); !reader.rest().empty();) {
    if (const std::optional<Declaration> declaration = read_declaration(reader)) {
      declarations.push_back(*declaration);
    } else if (!Reader(reader.take_until(';')).at_end()) {
      clean = false;
    }
  }
  return clean;
}

}  // namespace druse::css
