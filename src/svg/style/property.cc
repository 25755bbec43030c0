#include "svg/style/property.h"

#include <algorithm>
#include <initializer_list>
#include <unordered_map>

#include "css/ascii.h"
#include "css/declaration.h"

namespace druse::svg {
namespace {

template <typename Entry>
std::vector<const Entry*> entries_of(std::initializer_list<std::span<const Entry>> tables) {
  std::vector<const Entry*> entries;
  for (const std::span<const Entry> table : tables) {
    for (const Entry& entry : table) entries.push_back(&entry);
  }
  return entries;
}

template <typename Entry>
class Index {
 public:
  explicit Index(const std::vector<const Entry*>& entries) {
    for (const Entry* entry : entries) entries_[entry->name] = entry;
  }

  const Entry* find(std::string_view name) const {
    name = css::without_webkit_prefix(name);
    const bool lower = std::ranges::all_of(name, [](char c) { return css::to_lower(c) == c; });
    const auto found = lower ? entries_.find(name) : entries_.find(css::to_lower(name));
    return found != entries_.end() ? found->second : nullptr;
  }

 private:
  std::unordered_map<std::string_view, const Entry*> entries_;
};

}  // namespace

std::vector<const Property*> all_properties() {
  return entries_of({painting_properties(), layer_properties(), geometry_properties(), motion_properties(),
                     font_properties(), text_properties(), box_properties()});
}

std::vector<const Shorthand*> all_shorthands() {
  return entries_of({painting_shorthands(), motion_shorthands(), font_shorthands(), box_shorthands()});
}

const Property* find_property(std::string_view name) {
  static const Index kIndex(all_properties());
  return kIndex.find(name);
}

const Shorthand* find_shorthand(std::string_view name) {
  static const Index kIndex(all_shorthands());
  return kIndex.find(name);
}

const Property* presentation_property(AttributeId attribute) {
  if (attribute == AttributeId::kUnknown) return nullptr;
  // SVG 2 makes these two the presentation attributes of `transform` on their elements.
  if (attribute == AttributeId::kGradientTransform || attribute == AttributeId::kPatternTransform)
    attribute = AttributeId::kTransform;
  const std::string_view name = attribute_key(attribute);
  const Property* found = find_property(name);
  return found != nullptr && found->name == name && found->written == Written::kAnywhere ? found : nullptr;
}

}  // namespace druse::svg
