// Font and text properties.

#include <array>

#include "svg/style/values.h"

namespace druse::svg {
namespace {

using css::Reader;
using values::keyword;

std::optional<double> font_size(Reader& reader, const ValueContext& context) {
  const css::Units& inherited = context.parent.units;
  if (const auto size =
          reader.take_one_of("xx-small x-small small medium large x-large xx-large xxx-large")) {
    constexpr std::array kFactors = {3.0 / 5, 3.0 / 4, 8.0 / 9, 1.0, 6.0 / 5, 3.0 / 2, 2.0, 3.0};
    return context.initial.units.font_size * kFactors[*size];
  }
  if (reader.take_keyword("larger")) return inherited.font_size * 1.2;
  if (reader.take_keyword("smaller")) return inherited.font_size / 1.2;
  const std::optional<css::Length> length = css::read_length(reader, inherited);
  if (!length || length->is_negative()) return std::nullopt;
  return std::max(0.0, length->resolve(inherited.font_size));
}

bool apply_font_size(std::string_view text, const ValueContext& context, Style& style) {
  const std::optional<double> size = css::parse_whole(text, font_size, context);
  if (size) style.units.font_size = *size;
  return size.has_value();
}

void copy_font_size(const Style& from, Style& to) { to.units.font_size = from.units.font_size; }

std::optional<std::vector<FontFamily>> font_family(Reader& reader, const ValueContext& /*context*/) {
  std::vector<FontFamily> families;
  do {
    FontFamily& family = families.emplace_back();
    if (const std::optional<css::Token> string = reader.take(css::TokenKind::kString)) {
      family = {string->value(), true};
      continue;
    }
    while (const std::optional<css::Token> word = reader.take(css::TokenKind::kIdentifier)) {
      family.name += (family.name.empty() ? "" : " ") + word->value();
    }
    if (family.name.empty()) return std::nullopt;
  } while (reader.take_delimiter(','));
  return families;
}

std::optional<double> font_weight(Reader& reader, const ValueContext& context) {
  const double inherited = context.parent.font_weight;
  if (const auto named = reader.take_one_of("normal bold")) return named == 0 ? 400 : 700;
  if (reader.take_keyword("bolder")) {
    if (inherited < 350) return 400;
    return inherited < 550 ? 700 : std::max(inherited, 900.0);
  }
  if (reader.take_keyword("lighter")) {
    if (inherited < 550) return std::min(inherited, 100.0);
    return inherited < 750 ? 400 : 700;
  }
  const std::optional<double> weight = css::read_number(reader);
  if (!weight || *weight < 1 || *weight > 1000) return std::nullopt;
  return weight;
}

std::optional<double> named_stretch(Reader& reader, const ValueContext& /*context*/) {
  constexpr std::array kPercentages = {50.0, 62.5, 75.0, 87.5, 100.0, 112.5, 125.0, 150.0, 200.0};
  return reader
      .take_one_of(
          "ultra-condensed extra-condensed condensed|narrower semi-condensed normal semi-expanded "
          "expanded|wider extra-expanded ultra-expanded")
      .transform([&](std::size_t index) { return kPercentages[index]; });
}

std::optional<double> font_stretch(Reader& reader, const ValueContext& context) {
  if (const std::optional<double> share = css::read_percentage(reader)) return std::max(0.0, *share * 100);
  return named_stretch(reader, context);
}

std::optional<std::optional<LineHeight>> line_height(Reader& reader, const ValueContext& context) {
  using Height = std::optional<LineHeight>;
  if (reader.take_keyword("normal")) return Height();
  if (const std::optional<double> factor = css::read_number(reader)) return Height({*factor, true});
  return values::non_negative_length(reader, context).transform([&](const css::Length& length) {
    return Height({length.resolve(context.style.units.font_size)});
  });
}

std::optional<css::Length> spacing(Reader& reader, const ValueContext& context) {
  return reader.take_keyword("normal") ? css::Length{} : values::length(reader, context);
}

constexpr auto kFontStyle = keyword<FontStyle, "normal italic oblique">;
constexpr auto kFontVariant = keyword<FontVariant, "normal small-caps">;

constexpr std::array kProperties = {
    Property{"font-size", apply_font_size, copy_font_size, true, Written::kAnywhere,
             Phase::kFontSizeAndScheme},
    property<&Style::font_family, values::shared<font_family, "">>("font-family"),
    property<&Style::font_style, kFontStyle>("font-style"),
    property<&Style::font_variant, kFontVariant>("font-variant"),
    property<&Style::font_weight, font_weight>("font-weight"),
    property<&Style::font_stretch, font_stretch>("font-stretch"),
    property<&Style::line_height, line_height>("line-height", Written::kInCssOnly),
    property<&Style::letter_spacing, spacing>("letter-spacing"),
    property<&Style::word_spacing, spacing>("word-spacing"),
    property<&Style::text_anchor, keyword<TextAnchor, "start middle end">>("text-anchor"),
    property<&Style::direction, keyword<Direction, "ltr rtl">>("direction"),
    property<&Style::writing_mode,
             keyword<WritingMode, "horizontal-tb|lr|lr-tb|rl|rl-tb vertical-rl|tb|tb-rl vertical-lr">>(
        "writing-mode"),
    property<&Style::unicode_bidi,
             keyword<UnicodeBidi, "normal embed isolate bidi-override isolate-override plaintext">>(
        "unicode-bidi"),
};

bool split_font(Reader& reader, const ValueContext& context, std::span<std::string_view> parts) {
  const auto take = [&](std::size_t part, auto read) {
    const std::optional<std::string_view> text = values::text_of(reader, context, read);
    if (text) parts[part] = *text;
    return text.has_value();
  };
  while (reader.take_keyword("normal") || take(0, kFontStyle) || take(1, kFontVariant) ||
         take(2, font_weight) || take(3, named_stretch)) {
  }
  return take(4, font_size) && (!reader.take_delimiter('/') || take(5, line_height)) && take(6, font_family);
}

constexpr std::array kShorthands = {
    Shorthand{"font", "font-style font-variant font-weight font-stretch font-size line-height font-family",
              split_font},
};

}  // namespace

std::span<const Property> text_properties() { return kProperties; }

std::span<const Shorthand> text_shorthands() { return kShorthands; }

}  // namespace druse::svg
