// The properties of SVG's text chapter, CSS Text, CSS Writing Modes and CSS Inline Layout.

#include <array>

#include "svg/style/values.h"

namespace druse::svg {
namespace {

using css::Reader;
using values::keyword;

std::optional<css::Length> spacing(Reader& reader, const ValueContext& context) {
  return reader.take_keyword("normal") ? css::Length{} : values::length(reader, context);
}

std::optional<BaselineShift> baseline_shift(Reader& reader, const ValueContext& context) {
  if (const auto kind = keyword<BaselineShift::Kind, "sub super baseline">(reader, context))
    return BaselineShift{*kind};
  return values::length(reader, context).transform([&](const css::Length& length) {
    return BaselineShift{.pixels = length.resolve(context.style.units.font_size)};
  });
}

/// SVG 1.1's spelling of `text-orientation`.
std::optional<text::Orientation> glyph_orientation(Reader& reader, const ValueContext& /*context*/) {
  if (reader.take_keyword("auto")) return text::Orientation::kMixed;
  const std::optional<double> degrees = css::read_angle(reader);
  if (degrees == 0) return text::Orientation::kUpright;
  return degrees == 90 ? std::optional(text::Orientation::kSideways) : std::nullopt;
}

/// A line's style, colour and thickness are read past: it is solid, and painted like its text.
std::optional<Decorations> decorations(Reader& reader, const ValueContext& context) {
  std::optional<Decorations> lines;
  while (!reader.at_end()) {
    const std::optional<std::size_t> line = reader.take_one_of("underline overline line-through");
    if (!line && !reader.take_one_of("none|blink|auto|from-font|solid|double|dotted|dashed|wavy") &&
        !values::color(reader, context) && !values::length(reader, context)) {
      return std::nullopt;
    }
    lines = lines.value_or(0) | (line ? 1U << *line : 0);
  }
  return lines;
}

bool apply_decorations(std::string_view text, const ValueContext& context, Style& style) {
  const std::optional<Decorations> lines = css::parse_whole(text, decorations, context);
  if (!lines) return false;
  style.decorations = *lines;
  style.decorations_in_effect = context.parent.decorations_in_effect | *lines;
  return true;
}

void copy_decorations(const Style& from, Style& to) { to.decorations = from.decorations; }

constexpr auto kBaseline =
    keyword<Baseline,
            "auto|baseline|use-script alphabetic middle central mathematical hanging "
            "text-top|text-before-edge|before-edge text-bottom|text-after-edge|after-edge|ideographic">;

std::optional<Baseline> dominant_baseline(Reader& reader, const ValueContext& context) {
  return reader.take_one_of("no-change reset-size") ? context.parent.dominant_baseline
                                                    : kBaseline(reader, context);
}

constexpr std::array kTextProperties = {
    property<&Style::letter_spacing, spacing>("letter-spacing"),
    property<&Style::word_spacing, spacing>("word-spacing"),
    property<&Style::text_anchor, keyword<TextAnchor, "start middle end">>("text-anchor"),
    property<&Style::direction, keyword<Direction, "ltr rtl">>("direction"),
    property<&Style::writing_mode,
             keyword<WritingMode, "horizontal-tb|lr|lr-tb|rl|rl-tb vertical-rl|vertical-lr|tb|tb-rl">>(
        "writing-mode"),
    property<&Style::text_orientation, keyword<text::Orientation, "mixed upright sideways|sideways-right">>(
        "text-orientation", Written::kInCssOnly),
    property<&Style::text_orientation, glyph_orientation>("glyph-orientation-vertical"),
    property<&Style::unicode_bidi,
             keyword<UnicodeBidi, "normal embed isolate bidi-override isolate-override plaintext">>(
        "unicode-bidi"),
    property<&Style::dominant_baseline, dominant_baseline>("dominant-baseline"),
    property<&Style::alignment_baseline, kBaseline>("alignment-baseline"),
    property<&Style::baseline_shift, baseline_shift>("baseline-shift"),
    Property{"text-decoration", apply_decorations, copy_decorations},
    Property{"text-decoration-line", apply_decorations, copy_decorations, false, Written::kInCssOnly},
    property<&Style::text_rendering,
             keyword<TextRendering, "auto|optimizelegibility|geometricprecision optimizespeed">>(
        "text-rendering"),
    property<&Style::text_transform, keyword<TextTransform, "none uppercase lowercase capitalize">>(
        "text-transform", Written::kInCssOnly),
    property<&Style::white_space, keyword<WhiteSpace, "normal nowrap pre-line pre pre-wrap|break-spaces">>(
        "white-space"),
};

}  // namespace

std::span<const Property> text_properties() { return kTextProperties; }

}  // namespace druse::svg
