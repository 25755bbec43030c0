// The properties that lay out the HTML in a foreignObject.

#include <array>

#include "svg/style/box_style.h"
#include "svg/style/values.h"

namespace druse::svg {
namespace {

using css::Reader;
using values::keyword;

std::optional<OptionalLength> optional_length(Reader& reader, const ValueContext& context) {
  if (reader.take_one_of("auto none")) return OptionalLength();
  return values::length(reader, context).transform([](css::Length length) {
    return OptionalLength(std::move(length));
  });
}

std::optional<double> border_width(Reader& reader, const ValueContext& context) {
  if (const auto named = reader.take_one_of("thin medium thick")) return 1 + 2 * static_cast<double>(*named);
  return values::non_negative_length(reader, context).transform([](const css::Length& length) {
    return length.resolve(0);
  });
}

/// `unsafe` is how items that overflow are aligned anyway.
std::optional<Alignment> alignment(Reader& reader, const ValueContext& context) {
  reader.take_keyword("unsafe");
  return keyword<Alignment,
                 "normal|stretch flex-start|start|left|baseline center flex-end|end|right space-between "
                 "space-around">(reader, context);
}

constexpr auto kDisplay = keyword<
    Display,
    "inline none block|list-item|flow-root inline-block flex|inline-flex table|inline-table table-cell "
    "contents "
    "grid|inline-grid|run-in|compact|marker|table-row|table-row-group|table-header-group|table-footer-group|"
    "table-column|table-column-group|table-caption">;
constexpr auto kOverflowWrap = keyword<OverflowWrap, "normal break-word anywhere">;
constexpr auto kBorderStyle = keyword<bool, "none|hidden solid|inset|outset">;

template <auto kMember, auto kRead>
constexpr Property box(std::string_view name) {
  return grouped_property<&Style::box, kMember, kRead>(name, Written::kInCssOfHtml);
}

/// A property that is known only so that using it gets a warning.
constexpr Property unsupported(std::string_view name) {
  const auto apply = [](std::string_view text, const ValueContext& /*context*/, Style& /*style*/) {
    Reader reader(text);
    return reader.take_one_of("none normal static relative nowrap auto") || css::read_number(reader) == 0;
  };
  return {name, apply, [](const Style& /*from*/, Style& /*to*/) {}, false, Written::kInCssOfHtml};
}

constexpr std::array kBoxProperties = {
    property<&Style::display, kDisplay>("display"),
    property<
        &Style::text_align,
        keyword<TextAlign, "start|justify end left|-webkit-left right|-webkit-right center|-webkit-center">>(
        "text-align", Written::kInCssOnly),
    property<&Style::overflow_wrap, kOverflowWrap>("overflow-wrap", Written::kInCssOfHtml),
    property<&Style::overflow_wrap, kOverflowWrap>("word-wrap", Written::kInCssOfHtml),
    property<&Style::word_break, keyword<WordBreak, "normal|keep-all break-word break-all">>(
        "word-break", Written::kInCssOfHtml),
    property<&Style::list_style, keyword<ListStyle, "none disc circle square decimal">>(
        "list-style-type", Written::kInCssOfHtml),
    property<&Style::list_style, keyword<ListStyle, "none disc circle square decimal">>(
        "list-style", Written::kInCssOfHtml),
    box<&BoxStyle::margin_top, optional_length>("margin-top"),
    box<&BoxStyle::margin_right, optional_length>("margin-right"),
    box<&BoxStyle::margin_bottom, optional_length>("margin-bottom"),
    box<&BoxStyle::margin_left, optional_length>("margin-left"),
    box<&BoxStyle::padding_top, values::non_negative_length>("padding-top"),
    box<&BoxStyle::padding_right, values::non_negative_length>("padding-right"),
    box<&BoxStyle::padding_bottom, values::non_negative_length>("padding-bottom"),
    box<&BoxStyle::padding_left, values::non_negative_length>("padding-left"),
    box<&BoxStyle::min_width, optional_length>("min-width"),
    box<&BoxStyle::max_width, optional_length>("max-width"),
    box<&BoxStyle::min_height, optional_length>("min-height"),
    box<&BoxStyle::max_height, optional_length>("max-height"),
    box<&BoxStyle::box_sizing, keyword<BoxSizing, "content-box border-box">>("box-sizing"),
    box<&BoxStyle::has_border, kBorderStyle>("border-style"),
    box<&BoxStyle::border_width, border_width>("border-width"),
    box<&BoxStyle::border_color, values::color>("border-color"),
    box<&BoxStyle::border_radius, values::non_negative_length>("border-radius"),
    box<&BoxStyle::flex_direction, keyword<FlexDirection, "row column">>("flex-direction"),
    box<&BoxStyle::align_items, alignment>("align-items"),
    box<&BoxStyle::justify_content, alignment>("justify-content"),
    box<&BoxStyle::gap, values::non_negative_length>("gap"),
    box<&BoxStyle::vertical_align,
        keyword<VerticalAlign, "baseline sub super top|text-top middle bottom|text-bottom">>(
        "vertical-align"),
    unsupported("position"),
    unsupported("top"),
    unsupported("right"),
    unsupported("bottom"),
    unsupported("left"),
    unsupported("float"),
    unsupported("flex"),
    unsupported("flex-grow"),
    unsupported("flex-wrap"),
    unsupported("align-self"),
    unsupported("columns"),
    unsupported("border-top"),
    unsupported("border-right"),
    unsupported("border-bottom"),
    unsupported("border-left"),
    unsupported("box-shadow"),
    unsupported("text-indent"),
    unsupported("text-overflow"),
};

/// One to four values, clockwise from the top. A missing one repeats its opposite.
template <auto kRead>
bool split_sides(Reader& reader, const ValueContext& context, std::span<std::string_view> parts) {
  for (std::size_t side = 0; side < 4; ++side) {
    const std::optional<std::string_view> text = values::text_of(reader, context, kRead);
    if (!text && side == 0) return false;
    parts[side] = text.value_or(parts[side == 3 ? 1 : 0]);
  }
  return true;
}

bool split_border(Reader& reader, const ValueContext& context, std::span<std::string_view> parts) {
  const auto take = [&](std::size_t part, auto read) {
    const std::optional<std::string_view> text = values::text_of(reader, context, read);
    if (text) parts[part] = *text;
    return text.has_value();
  };
  while (take(0, border_width) || take(1, kBorderStyle) || take(2, values::color)) {
  }
  return true;
}

constexpr std::array kBoxShorthands = {
    Shorthand{"margin", "margin-top margin-right margin-bottom margin-left", split_sides<optional_length>},
    Shorthand{"padding", "padding-top padding-right padding-bottom padding-left",
              split_sides<values::non_negative_length>},
    Shorthand{"border", "border-width border-style border-color", split_border},
};

}  // namespace

std::span<const Property> box_properties() { return kBoxProperties; }

std::span<const Shorthand> box_shorthands() { return kBoxShorthands; }

}  // namespace druse::svg
