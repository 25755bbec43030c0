#include "css/keys.h"

#include "css/ascii.h"

namespace druse::css {
namespace {

using Kind = SimpleSelector::Kind;

Key key_of_name(Kind kind, std::string_view name) {
  return combine(std::hash<std::string_view>{}(name), std::to_underlying(kind));
}

/// FNV-1a, without case, so that it serves the `i` flag too.
Key key_of_part(Key attribute, char comparison, std::string_view part) {
  Key hash = 0xCBF29CE484222325U;
  for (const char c : part) hash = (hash ^ static_cast<unsigned char>(to_lower(c))) * 0x100000001B3U;
  return combine(combine(attribute, static_cast<unsigned char>(comparison)), hash);
}

/// Adds a key for each part of `value` that the comparison could find.
void read_parts(Key attribute, char comparison, std::size_t length, std::string_view value, Allowance& steps,
                std::vector<Key>& keys) {
  const auto add = [&](std::string_view part) {
    if (steps.spend(1 + part.size() / kBytesPerStep))
      keys.push_back(key_of_part(attribute, comparison, part));
  };
  if (value.size() < length) {
    steps.spend(1);
    return;
  }
  switch (comparison) {
    case '=': return add(value);
    case '^':
    case '|': return add(value.substr(0, length));
    case '$': return add(value.substr(value.size() - length));
    case '~':
      while (!value.empty() && !steps.exhausted()) add(take_word(value));
      return;
    default:
      for (std::size_t start = 0; start + length <= value.size() && !steps.exhausted(); ++start)
        add(value.substr(start, length));
  }
}

}  // namespace

std::optional<Key> name_key(const SimpleSelector& test) {
  const bool is_named = test.kind == Kind::kType || test.kind == Kind::kId || test.kind == Kind::kClass ||
                        (test.kind == Kind::kAttribute && !test.any_namespace);
  return is_named ? std::optional(key_of_name(test.kind, test.name)) : std::nullopt;
}

std::optional<Key> value_key(const SimpleSelector& test) {
  if (test.comparison == 0) return std::nullopt;
  return name_key(test).transform([&](Key name) { return key_of_part(name, test.comparison, test.value); });
}

void KeyReader::want_name(const SimpleSelector& test) {
  types_ = types_ || test.kind == Kind::kType;
  ids_ = ids_ || test.kind == Kind::kId;
  classes_ = classes_ || test.kind == Kind::kClass;
  if (test.kind == Kind::kAttribute) attributes_.try_emplace(test.name);
}

void KeyReader::want_value(const SimpleSelector& test) {
  const bool is_whole = test.comparison == '=' || test.comparison == '~';
  attributes_[test.name].emplace(test.comparison, is_whole ? 0 : test.value.size());
}

void KeyReader::read(const Element& element, Allowance& steps, std::vector<Key>& keys) const {
  const auto add = [&](Kind kind, std::string_view name) {
    if (steps.spend(1 + name.size() / kBytesPerStep)) keys.push_back(key_of_name(kind, name));
  };
  if (types_) keys.push_back(key_of_name(Kind::kType, element.local_name()));
  if (ids_) add(Kind::kId, element.id().value_or(""));
  for (std::string_view names = classes_ ? element.class_names() : ""; !names.empty() && !steps.exhausted();)
    add(Kind::kClass, take_word(names));
  if (attributes_.empty()) return;
  for (std::size_t index = 0; const std::optional<std::string_view> name = element.attribute_key_at(index);
       ++index) {
    if (!steps.spend(1 + name->size() / kBytesPerStep)) return;
    const auto wanted = attributes_.find(*name);
    if (wanted == attributes_.end()) continue;
    const Key attribute = keys.emplace_back(key_of_name(Kind::kAttribute, *name));
    if (wanted->second.empty() || !steps.spend(index / 8)) continue;
    const std::string_view value = element.attribute_by_key(*name).value_or("");
    for (const auto& [comparison, length] : wanted->second)
      read_parts(attribute, comparison, length, value, steps, keys);
  }
}

}  // namespace druse::css
