#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "css/reader.h"
#include "svg/style/property.h"

/// Readers of the kinds of value that several properties share.
namespace druse::svg::values {

/// A string literal as a template argument.
template <std::size_t kSize>
struct Names {
  consteval Names(const char (&literal)[kSize]) { std::copy_n(literal, kSize, text.begin()); }  // NOLINT
  std::array<char, kSize> text = {};
};

/// The enumerator at the keyword's position in `kNames`, as css::Reader::take_one_of() counts them.
template <typename Enum, Names kNames>
std::optional<Enum> keyword(css::Reader& reader, const ValueContext& /*context*/) {
  const std::optional<std::size_t> index = reader.take_one_of(kNames.text.data());
  if (!index) return std::nullopt;
  return static_cast<Enum>(*index);
}

/// A rendering hint, whose `auto` is the user's choice.
template <auto kMember, Names kNames>
auto hint(css::Reader& reader, const ValueContext& context) {
  auto chosen = context.initial.*kMember;
  return reader.take_keyword("auto") ? std::optional(chosen)
                                     : keyword<decltype(chosen), kNames>(reader, context);
}

/// What `kRead` gives, kept out of line; or null for one of `kNames`.
template <auto kRead, Names kNames = "none">
auto shared(css::Reader& reader, const ValueContext& context) {
  using Value = decltype(kRead(reader, context))::value_type;
  if (reader.take_keyword(kNames.text.data())) return std::optional(Shared<Value>());
  return kRead(reader, context).transform([](Value&& value) {
    return std::make_shared<const Value>(std::move(value));
  });
}

/// One or more of what `kRead` gives, with commas between them.
template <auto kRead>
auto list(css::Reader& reader, const ValueContext& context) {
  using Items = std::vector<typename decltype(kRead(reader, context))::value_type>;
  Items items;
  do {
    auto item = kRead(reader, context);
    if (!item) return std::optional<Items>();
    items.push_back(std::move(*item));
  } while (reader.take_delimiter(','));
  return std::optional(std::move(items));
}

std::optional<BlendMode> blend_mode(css::Reader& reader, const ValueContext& context);
/// A length with no percentage.
std::optional<double> pixels(css::Reader& reader, const ValueContext& context);
std::optional<css::Length> length(css::Reader& reader, const ValueContext& context);
std::optional<css::Length> non_negative_length(css::Reader& reader, const ValueContext& context);
/// A number or a percentage, clamped to between 0 and 1.
std::optional<float> opacity(css::Reader& reader, const ValueContext& context);
std::optional<ColorValue> color(css::Reader& reader, const ValueContext& context);
std::optional<std::string> url(css::Reader& reader, const ValueContext& context);

/// The text that `read` consumes, if it succeeds: for splitting shorthands.
template <typename Read>
std::optional<std::string_view> text_of(css::Reader& reader, const ValueContext& context, Read read) {
  css::Reader ahead = reader;
  if (!read(ahead, context)) return std::nullopt;
  const std::string_view text = css::text_before(reader.rest(), ahead.rest());
  reader = ahead;
  return text;
}

/// Splits a shorthand whose parts may come in any order, each at most once: CSS's `||`.
template <typename... Reads>
bool split_any_order(css::Reader& reader, const ValueContext& context, std::span<std::string_view> parts,
                     Reads... reads) {
  std::array<bool, sizeof...(Reads)> taken = {};
  const auto take = [&](std::size_t part, auto read) {
    const std::optional<std::string_view> text = taken[part] ? std::nullopt : text_of(reader, context, read);
    if (text) parts[part] = *text;
    taken[part] = taken[part] || text;
    return text.has_value();
  };
  for (std::size_t part = 0; (take(part++, reads) || ...);) part = 0;
  return std::ranges::contains(taken, true);
}

}  // namespace druse::svg::values
