#pragma once

#include <array>
#include <memory>
#include <span>

#include "svg/style/box_style.h"
#include "svg/style/values.h"

/// What the tables of HTML's properties share.
namespace druse::svg::box_table {

/// The style's own copy of the group, which it makes at the first change.
inline BoxStyle& edit(Style& style) {
  if (style.box.use_count() != 1) style.box = std::make_shared<BoxStyle>(box_style(style));
  return const_cast<BoxStyle&>(*style.box);  // NOLINT(cppcoreguidelines-pro-type-const-cast): made just above
}

template <auto kMember, auto kRead>
constexpr Property box(std::string_view name) {
  const auto apply = [](std::string_view text, const ValueContext& context, Style& style) {
    const auto value = css::parse_whole(text, kRead, context);
    if (value) edit(style).*kMember = *value;
    return value.has_value();
  };
  const auto copy = [](const Style& from, Style& to) {
    if (from.box != to.box) edit(to).*kMember = box_style(from).*kMember;
  };
  return {name, apply, copy, false, Written::kInCssOfHtml};
}

/// These follow the four sides, and stand for the left or the right one as `direction` says.
inline constexpr std::size_t kInlineStart = 4;
inline constexpr std::size_t kInlineEnd = 5;

inline std::size_t physical_side(std::size_t side, const Style& style) {
  if (side < kInlineStart) return side;
  return (side == kInlineStart) == (style.direction == Direction::kLtr) ? kLeft : kRight;
}

/// One side or corner of `kMember`.
template <auto kMember, std::size_t kSide, auto kRead>
constexpr Property side(std::string_view name) {
  const auto apply = [](std::string_view text, const ValueContext& context, Style& style) {
    const auto value = css::parse_whole(text, kRead, context);
    if (value) (edit(style).*kMember)[physical_side(kSide, style)] = *value;
    return value.has_value();
  };
  const auto copy = [](const Style& from, Style& to) {
    const std::size_t index = physical_side(kSide, to);
    if (from.box != to.box) (edit(to).*kMember)[index] = (box_style(from).*kMember)[index];
  };
  return {name, apply, copy, false, Written::kInCssOfHtml};
}

/// A value for each of `kCount` sides, clockwise from the top. A missing one repeats its opposite.
template <auto kRead, std::size_t kCount = 4>
bool split_sides(css::Reader& reader, const ValueContext& context, std::span<std::string_view> parts) {
  for (std::size_t index = 0; index < kCount; ++index) {
    const std::optional<std::string_view> text = values::text_of(reader, context, kRead);
    if (!text && index == 0) return false;
    parts[index] = text.value_or(parts[index == 3 ? 1 : 0]);
  }
  return true;
}

/// At most one value for each of `kReads`, in any order.
template <auto... kReads>
bool split_any_order(css::Reader& reader, const ValueContext& context, std::span<std::string_view> parts) {
  return values::split_any_order(reader, context, parts, kReads...);
}

std::span<const Property> border_properties();
std::span<const Shorthand> border_shorthands();

}  // namespace druse::svg::box_table
