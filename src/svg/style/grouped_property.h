#pragma once

#include <memory>
#include <type_traits>

#include "svg/style/property.h"

namespace druse::svg {

/// The value of a group of rare properties that Style keeps out of line, where null means all are initial.
template <typename Group>
const Group& group_or_initial(const Shared<Group>& group) {
  static const Group kInitial;
  return group ? *group : kInitial;
}

/// Styles share their groups, so a change makes a new one.
template <typename Group, typename Value>
void set_in_group(Shared<Group>& group, Value Group::* member, const Value& value) {
  if constexpr (std::is_scalar_v<Value>) {
    if (group_or_initial(group).*member == value) return;
  }
  auto changed = std::make_shared<Group>(group_or_initial(group));
  (*changed).*member = value;
  group = std::move(changed);
}

/// As property(), for `kMember` of the group `kGroup`.
template <auto kGroup, auto kMember, auto kRead>
constexpr Property grouped_property(std::string_view name, Written written) {
  const auto apply = [](std::string_view text, const ValueContext& context, Style& style) {
    const auto value = css::parse_whole(text, kRead, context);
    if (value) set_in_group(style.*kGroup, kMember, *value);
    return value.has_value();
  };
  const auto copy = [](const Style& from, Style& to) {
    if (from.*kGroup != to.*kGroup)
      set_in_group(to.*kGroup, kMember, group_or_initial(from.*kGroup).*kMember);
  };
  return {name, apply, copy, std::is_invocable_v<decltype(kGroup), InheritedStyle&>, written};
}

}  // namespace druse::svg
