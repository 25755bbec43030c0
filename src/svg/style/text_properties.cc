// The properties of SVG's text chapter, CSS Text, CSS Writing Modes and CSS Inline Layout.

#include <array>

#include "svg/style/grouped_property.h"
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

std::optional<Decorations> decoration_lines(Reader& reader, const ValueContext& /*context*/) {
  if (reader.take_keyword("none")) return 0;
  std::optional<Decorations> lines;
  // Browsers take `blink`, and do not.
  while (const std::optional<std::size_t> line = reader.take_one_of("underline overline line-through blink"))
    lines = lines.value_or(0) | (1U << *line) % 8;
  return lines;
}

std::optional<std::optional<double>> decoration_thickness(Reader& reader, const ValueContext& context) {
  if (reader.take_keyword("auto|from-font")) return std::optional<double>();
  return values::length(reader, context).transform([&](const css::Length& length) {
    return std::optional(length.resolve(context.style.units.font_size));
  });
}

std::optional<std::optional<css::Length>> underline_offset(Reader& reader, const ValueContext& context) {
  if (reader.take_keyword("auto")) return std::optional<css::Length>();
  return values::length(reader, context).transform([](css::Length length) {
    return std::optional(std::move(length));
  });
}

constexpr auto kDecorationLine = keyword<DecorationStyle::Line, "solid double dotted dashed wavy">;

template <auto kMember, auto kRead>
constexpr Property decoration_property(std::string_view name) {
  return grouped_property<&Style::decoration_style, kMember, kRead>(name, Written::kInCssOnly);
}

/// The shorthand is also a presentation attribute, so it is one Property.
bool apply_decoration(std::string_view text, const ValueContext& context, Style& style) {
  std::array<std::string_view, 4> parts = {"none", "solid", "auto", "currentcolor"};
  Reader reader(text);
  if (!values::split_any_order(reader, context, parts, decoration_lines, kDecorationLine,
                               decoration_thickness, values::color) ||
      !reader.at_end()) {
    return false;
  }
  const DecorationStyle initial;
  style.decorations = css::parse_whole(parts[0], decoration_lines, context).value_or(0);
  style.decoration_style = std::make_shared<const DecorationStyle>(
      css::parse_whole(parts[1], kDecorationLine, context).value_or(initial.line),
      css::parse_whole(parts[2], decoration_thickness, context).value_or(initial.thickness),
      css::parse_whole(parts[3], values::color, context).value_or(initial.color));
  return true;
}

void copy_decoration(const Style& from, Style& to) {
  to.decorations = from.decorations;
  to.decoration_style = from.decoration_style;
}

std::optional<TextShadow> text_shadow(Reader& reader, const ValueContext& context) {
  std::optional<ColorValue> color = values::color(reader, context);
  const std::optional<double> x = values::pixels(reader, context);
  const std::optional<double> y = values::pixels(reader, context);
  const double radius = values::pixels(reader, context).value_or(0);
  if (!color) color = values::color(reader, context);
  if (!x || !y || radius < 0) return std::nullopt;
  return TextShadow{{*x, *y}, radius, color.value_or(TextShadow{}.color)};
}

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
    Property{"text-decoration", apply_decoration, copy_decoration},
    property<&Style::decorations, decoration_lines>("text-decoration-line", Written::kInCssOnly),
    decoration_property<&DecorationStyle::line, kDecorationLine>("text-decoration-style"),
    decoration_property<&DecorationStyle::thickness, decoration_thickness>("text-decoration-thickness"),
    decoration_property<&DecorationStyle::color, values::color>("text-decoration-color"),
    property<&Style::underline_offset, underline_offset>("text-underline-offset", Written::kInCssOnly),
    property<&Style::text_shadows, values::shared<values::list<text_shadow>>>("text-shadow",
                                                                              Written::kInCssOnly),
    property<&Style::text_rendering,
             values::hint<&Style::text_rendering, "optimizelegibility|geometricprecision optimizespeed">>(
        "text-rendering"),
    property<&Style::text_transform, keyword<TextTransform, "none uppercase lowercase capitalize">>(
        "text-transform", Written::kInCssOnly),
    property<&Style::white_space, keyword<WhiteSpace, "normal nowrap pre-line pre pre-wrap break-spaces">>(
        "white-space"),
};

}  // namespace

std::span<const Property> text_properties() { return kTextProperties; }

}  // namespace druse::svg
