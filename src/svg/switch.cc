#include "svg/switch.h"

#include <algorithm>

#include "css/ascii.h"
#include "svg/converter.h"
#include "svg/shapes.h"

namespace druse::svg {
namespace {

bool speaks_any(std::string_view tags, const std::vector<std::string>& languages) {
  while (!tags.empty()) {
    const std::string_view tag = css::trimmed(css::take_until(tags, ','));
    const auto matches = [&](const std::string& language) {
      return css::is_within_language(tag, language) ||
             (!tag.empty() && css::is_within_language(language, tag));
    };
    if (std::ranges::any_of(languages, matches)) return true;
  }
  return false;
}

bool is_candidate(Tag tag) {
  return is_shape(tag) || tag == Tag::kA || tag == Tag::kForeignObject || tag == Tag::kG ||
         tag == Tag::kImage || tag == Tag::kSvg || tag == Tag::kSwitch || tag == Tag::kText ||
         tag == Tag::kUse;
}

}  // namespace

bool passes_conditions(const Element& element, const LoadOptions& options) {
  const std::optional<std::string_view> extensions = element.attribute(AttributeId::kRequiredExtensions);
  if (extensions && css::trimmed(*extensions) != kHtmlNamespace) return false;
  const std::optional<std::string_view> tags = element.attribute(AttributeId::kSystemLanguage);
  return !tags || speaks_any(*tags, options.languages);
}

Node convert_switch(const Context& context) {
  for (const Element* child = context.element.first_child(); child != nullptr;
       child = child->next_sibling()) {
    if (!is_candidate(child->tag()) || !passes_conditions(*child, context.converter.options())) continue;
    const Node group = context.scene().add_group(context.parent);
    context.converter.convert(*child, context.under(group));
    return group;
  }
  return {};
}

}  // namespace druse::svg
