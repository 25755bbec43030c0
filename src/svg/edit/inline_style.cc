#include "svg/edit/inline_style.h"

#include <algorithm>
#include <vector>

#include "base/format.h"
#include "css/ascii.h"
#include "css/declaration.h"
#include "svg/style/property.h"

namespace druse::svg {
namespace {

bool declares(const css::Declaration& declaration, std::string_view property) {
  return declaration.is_custom() ? declaration.name == property
                                 : css::equals_ignoring_case(declaration.name, property);
}

std::string value_of(const css::Declaration& declaration) {
  return std::string(declaration.value) + (declaration.important ? " !important" : "");
}

std::vector<css::Declaration> declarations_of(std::string_view style) {
  std::vector<css::Declaration> declarations;
  css::parse_declarations(style, declarations);
  return declarations;
}

/// What stands before a semicolon: a declaration, broken or not, with the comments around it.
struct Statement {
  std::string_view text;
  bool has_semicolon = false;
  std::optional<css::Declaration> declaration;
};

std::vector<Statement> statements_of(std::string_view style) {
  std::vector<Statement> statements;
  for (css::Reader reader(style); !reader.rest().empty();) {
    const std::size_t size = reader.rest().size();
    const std::string_view text = reader.take_until(';');
    css::Reader own(text);
    statements.push_back({text, text.size() < size, css::read_declaration(own)});
  }
  return statements;
}

/// False for text that ends inside a bracket, a string or a comment, and so would swallow what follows it.
bool is_closed(std::string_view text) { return css::Reader(std::string(text) + ";").take_until(';') == text; }

/// Whether the two may set one longhand, so that their order matters.
bool may_overlap(const css::Declaration& declaration, std::string_view property) {
  if (declares(declaration, property)) return true;
  if (declaration.is_custom() || property.starts_with("--")) return false;
  const auto is_longhand = [](std::string_view name) {
    // The font properties have synonyms and shorthands among them.
    return find_property(name) != nullptr && !css::starts_with_ignoring_case(name, "font");
  };
  const auto stem = [](std::string_view name) { return css::take_until(name, '-'); };
  if (is_longhand(declaration.name) && is_longhand(property)) return false;
  return css::equals_ignoring_case(stem(declaration.name), stem(property)) ||
         find_shorthand(declaration.name) != nullptr || find_shorthand(property) != nullptr;
}

/// The comments between its tokens, each closed and after a space, but for those that `known` holds.
std::string comments_in(std::string_view text, std::string_view known = {}) {
  std::string comments;
  for (css::Reader reader(text); !reader.rest().empty();) {
    const std::string_view rest = reader.rest();
    const std::string_view comment = css::text_before(rest, reader.next_with_whitespace().source);
    if (!known.contains(comment)) comments += formatted(" {}{}", comment, is_closed(comment) ? "" : "*/");
  }
  return comments;
}

/// A declaration with its name, spacing and comments, and another value.
std::string with_value(std::string_view declaration, std::string_view value) {
  css::Reader reader(declaration);
  reader.take_until(':');
  const std::string_view old = reader.rest();
  return formatted("{}{}{}{}", css::text_before(declaration, old),
                   old.starts_with(' ') && !value.starts_with(' ') ? " " : "", value,
                   comments_in(old, value));
}

}  // namespace

std::optional<std::string> declared_value(std::string_view style, std::string_view property) {
  std::optional<css::Declaration> strongest;
  for (const css::Declaration& declaration : declarations_of(style)) {
    if (declares(declaration, property) && (!strongest || declaration.important || !strongest->important))
      strongest = declaration;
  }
  return strongest.transform(value_of);
}

std::string with_declaration(std::string_view style, std::string_view property,
                             std::optional<std::string_view> value) {
  const std::vector<Statement> statements = statements_of(style);
  // The new value takes the place of the old, unless a later declaration would then override it.
  const auto last = std::ranges::find_last_if(statements, [&](const Statement& statement) {
    return statement.declaration && may_overlap(*statement.declaration, property);
  });
  const bool in_place = value && !last.empty() && declares(*last.front().declaration, property);

  std::string text;
  std::string_view unclosed;
  for (const Statement& statement : statements) {
    if (in_place && &statement == &last.front()) {
      text += with_value(statement.text, *value) + (statement.has_semicolon ? ";" : "");
    } else if (statement.declaration && declares(*statement.declaration, property)) {
      text += comments_in(statement.text);
    } else if (statement.has_semicolon || is_closed(statement.text)) {
      text.append(statement.text).append(statement.has_semicolon ? ";" : "");
    } else {
      unclosed = statement.text;
    }
  }
  if (value && !in_place) {
    const std::vector<Statement> kept = statements_of(text);
    if (!kept.empty() && !kept.back().has_semicolon && !css::Reader(kept.back().text).at_end()) text += ';';
    text += formatted("{}:{}{}", property, *value, unclosed.empty() ? "" : ";");
  }
  return text.append(unclosed);
}

bool is_one_declaration(std::string_view property, std::string_view value) {
  const std::string text = formatted("{}:{};next:0", property, value);
  std::vector<css::Declaration> declarations;
  return css::parse_declarations(text, declarations) && declarations.size() == 2 &&
         declarations[0].name == property &&
         declarations[1].name.data() == &text[property.size() + value.size() + 2];
}

}  // namespace druse::svg
