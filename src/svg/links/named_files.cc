#include "svg/links/named_files.h"

#include <algorithm>
#include <string>

#include "css/ascii.h"
#include "css/reader.h"

namespace druse::svg {
namespace {

bool holds_url(std::string_view attribute) {
  return attribute == "href" || attribute.ends_with(":href") || attribute == "src" || attribute == "poster" ||
         attribute == "data";
}

bool ends_with_name(std::string_view text, std::string_view name) {
  return text.size() >= name.size() &&
         css::equals_ignoring_case(text.substr(text.size() - name.size()), name);
}

/// Most URLs are one of these, and the second kind is long.
bool is_fragment_or_data(std::string_view argument) {
  argument.remove_prefix(std::min(argument.find_first_not_of("\"' "), argument.size()));
  return argument.starts_with('#') || argument.starts_with("data:");
}

void note_attributes(const Element& element, const LinkBase& base, Links& links) {
  const auto is_hyperlink = [](const Element* link) { return link != nullptr && link->local_name() == "a"; };
  const bool animates_url = element.tag() == Tag::kAnimation && !is_hyperlink(element.parent()) &&
                            holds_url(element.attribute_by_key("attributeName").value_or(""));
  for (const Attribute& attribute : element.attributes()) {
    const std::string_view name = attribute.name->local;
    std::string_view value = attribute.value;
    if (holds_url(name)) {
      if (!is_hyperlink(&element)) links.note_named(value, base);
    } else if (animates_url && (name == "from" || name == "to" || name == "values")) {
      while (!value.empty()) links.note_named(css::take_until(value, ';'), base);
    } else if (name == "srcset") {
      while (!value.empty()) {
        std::string_view candidate = css::trimmed(css::take_until(value, ','));
        links.note_named(css::take_until(candidate, ' '), base);
      }
    } else {
      note_files_named_in_css(value, base, links);
    }
  }
}

}  // namespace

void note_files_named_in_css(std::string_view text, const LinkBase& base, Links& links) {
  for (std::size_t at = text.find('('); at != std::string_view::npos; at = text.find('(')) {
    const std::string_view before = text.substr(0, at);
    const std::string_view function = ends_with_name(before, "image-set") ? "image-set" : "url";
    if (!ends_with_name(before, function) ||
        (function == "url" && is_fragment_or_data(text.substr(at + 1)))) {
      text.remove_prefix(at + 1);
      continue;
    }
    css::Reader reader(text.substr(at - function.size()));
    const css::Token token = reader.next();
    text = reader.rest();
    if (token.kind == css::TokenKind::kUrl) links.note_named(token.value(), base);
    for (css::Reader arguments(token.contents); !arguments.at_end();) {
      if (const std::optional<std::string> url = arguments.take_url()) {
        links.note_named(*url, base);
      } else if (const css::Token argument = arguments.next(); argument.kind == css::TokenKind::kString) {
        links.note_named(argument.value(), base);
      }
    }
  }
}

void note_named_files(const Dom& dom, const LinkBase& base, Links& links) {
  // An SVG that is shown as an image has no folder to read from, but other programs follow its links.
  const LinkBase from = base.is_image ? LinkBase{std::filesystem::path(dom.file_name()).parent_path()} : base;
  if (base.is_image && from.folder.empty()) return;
  for (const Element* element = &dom.root(); element != nullptr; element = element->following()) {
    note_attributes(*element, from, links);
    if (element->local_name() == "style") note_files_named_in_css(element->child_text(), from, links);
  }
}

}  // namespace druse::svg
