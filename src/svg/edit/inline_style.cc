#include "svg/edit/inline_style.h"

#include <vector>

#include "base/format.h"
#include "css/ascii.h"
#include "css/declaration.h"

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
  std::string text;
  const auto append = [&](std::string_view name, std::string_view written) {
    text += formatted("{}{}:{}", text.empty() ? "" : ";", name, written);
  };
  for (const css::Declaration& declaration : declarations_of(style)) {
    // The last one may end inside a bracket or a string, and would swallow the new one.
    if (!declares(declaration, property) && is_one_declaration(declaration.name, declaration.value))
      append(declaration.name, value_of(declaration));
  }
  if (value) append(property, *value);
  return text;
}

bool is_one_declaration(std::string_view property, std::string_view value) {
  const std::string text = formatted("{}:{};next:0", property, value);
  std::vector<css::Declaration> declarations;
  return css::parse_declarations(text, declarations) && declarations.size() == 2 &&
         declarations[0].name == property &&
         declarations[1].name.data() == &text[property.size() + value.size() + 2];
}

}  // namespace druse::svg
