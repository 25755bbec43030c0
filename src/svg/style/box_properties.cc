// The properties that lay out the HTML and MathML in a foreignObject.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "svg/style/box_property.h"

namespace druse::svg {
namespace box_table {
namespace {

using css::Reader;
using values::keyword;

constexpr auto kDisplayKeyword = keyword<
    Display,
    "inline none contents block list-item flow-root inline-block flex|-webkit-flex inline-flex -webkit-box "
    "grid "
    "inline-grid table inline-table table-caption table-header-group table-row-group table-footer-group "
    "table-row table-cell table-column-group table-column math "
    "run-in|compact|marker|ruby|ruby-text|-webkit-inline-box">;

/// One keyword, or `block` or `inline` and then the kind of content.
std::optional<Display> display(Reader& reader, const ValueContext& context) {
  using enum Display;
  const std::optional<Display> outer = kDisplayKeyword(reader, context);
  if (outer != kBlock && outer != kInline) return outer;
  const std::optional<std::size_t> inner = reader.take_one_of("flow flow-root flex grid table math");
  if (!inner) return outer;
  return outer == kBlock
             ? std::array{kBlock, kFlowRoot, kFlex, kGrid, kTable, kBlockMath}[*inner]
             : std::array{kInline, kInlineBlock, kInlineFlex, kInlineGrid, kInlineTable, kMath}[*inner];
}

std::optional<TextAlign> text_align(Reader& reader, const ValueContext& context) {
  const TextAlign inherited = context.parent.text_align;
  if (reader.take_one_of("match-parent|-webkit-match-parent")) return inherited;
  // For `th`, which is centred unless an ancestor says otherwise.
  if (reader.take_keyword("-druse-center"))
    return inherited == TextAlign::kStart ? TextAlign::kCenter : inherited;
  // For `table`, which the `center` around it does not reach into.
  if (reader.take_keyword("-druse-not-legacy"))
    return inherited >= TextAlign::kLegacyLeft ? TextAlign::kStart : inherited;
  return keyword<TextAlign, "start end left right center justify -webkit-left -webkit-right -webkit-center">(
      reader, context);
}

std::optional<OptionalLength> length_or_auto(Reader& reader, const ValueContext& context) {
  if (reader.take_keyword("auto")) return OptionalLength();
  const OptionalLength length = values::length(reader, context);
  return length ? std::make_optional<OptionalLength>(length) : std::nullopt;
}

std::optional<SizeValue> size_value(Reader& reader, const ValueContext& context) {
  if (const auto named = keyword<SizeKeyword,
                                 "auto|none min-content max-content|content fit-content|-webkit-fit-content "
                                 "stretch|-webkit-fill-available">(reader, context)) {
    return SizeValue{.keyword = *named};
  }
  const OptionalLength length = values::non_negative_length(reader, context);
  return length ? std::optional(SizeValue{length}) : std::nullopt;
}

bool apply_width(std::string_view text, const ValueContext& context, Style& style) {
  const std::optional<SizeValue> value = css::parse_whole(text, size_value, context);
  if (!value) return false;
  style.width = value->length ? std::make_shared<const css::Length>(*value->length) : nullptr;
  style.width_keyword = value->keyword;
  return true;
}

void copy_width(const Style& from, Style& to) {
  to.width = from.width;
  to.width_keyword = from.width_keyword;
}

std::optional<double> any_number(Reader& reader, const ValueContext& /*context*/) {
  return css::read_number(reader);
}

std::optional<double> non_negative_number(Reader& reader, const ValueContext& /*context*/) {
  return css::read_number(reader).and_then(
      [](double value) { return value >= 0 ? std::optional(value) : std::nullopt; });
}

/// A number, or nothing for `auto` or `none`.
std::optional<std::optional<double>> optional_number(Reader& reader, const ValueContext& /*context*/) {
  if (reader.take_one_of("auto none")) return std::make_optional(std::optional<double>());
  const std::optional<double> value = css::read_number(reader);
  return value ? std::make_optional<std::optional<double>>(value) : std::nullopt;
}

std::optional<std::optional<double>> aspect_ratio(Reader& reader, const ValueContext& context) {
  const bool is_auto = reader.take_keyword("auto");
  const std::optional<double> width = non_negative_number(reader, context);
  const std::optional<double> height =
      width && reader.take_delimiter('/') ? non_negative_number(reader, context) : 1;
  if (!height || (!width && !is_auto)) return std::nullopt;
  const double ratio = *height > 0 ? width.value_or(0) / *height : 0;
  return std::make_optional(std::isnormal(ratio) ? std::optional(ratio) : std::nullopt);
}

std::optional<css::Length> gap(Reader& reader, const ValueContext& context) {
  return reader.take_keyword("normal") ? css::Length() : values::non_negative_length(reader, context);
}

/// https://www.w3.org/TR/css-align-3/#overflow-values
std::optional<BoxAlignment> alignment(Reader& reader, const ValueContext& context) {
  const bool is_safe = reader.take_one_of("safe unsafe|first") == 0;
  const std::optional<BoxAlignment> value = keyword<
      BoxAlignment,
      "auto normal stretch flex-start flex-end start|self-start end|self-end left right center baseline "
      "space-between space-around space-evenly">(reader, context);
  if (is_safe && value == BoxAlignment::kCenter) return BoxAlignment::kSafeCenter;
  return is_safe && (value == BoxAlignment::kEnd || value == BoxAlignment::kFlexEnd) ? BoxAlignment::kSafeEnd
                                                                                     : value;
}

std::optional<VerticalAlignment> vertical_align(Reader& reader, const ValueContext& context) {
  // For rows and cells. Unlike `inherit`, it does not make every edit in the file restyle descendants.
  if (reader.take_keyword("-druse-parent")) return box_style(context.parent).vertical_align;
  if (const auto named = keyword<VerticalAlign, "baseline sub super top middle bottom text-top text-bottom">(
          reader, context))
    return VerticalAlignment{*named};
  return values::length(reader, context).transform([](const css::Length& rise) {
    return VerticalAlignment{.rise = rise};
  });
}

std::optional<Size> border_spacing(Reader& reader, const ValueContext& context) {
  const OptionalLength x = values::non_negative_length(reader, context);
  if (!x) return std::nullopt;
  const css::Length y = values::non_negative_length(reader, context).value_or(*x);
  return Size{std::floor(x->resolve(0)), std::floor(y.resolve(0))};
}

std::optional<ListStyle> list_style_type(Reader& reader, const ValueContext& context) {
  const auto known = keyword<ListStyle,
                             "none disc circle square decimal decimal-leading-zero lower-alpha|lower-latin "
                             "upper-alpha|upper-latin lower-roman upper-roman">(reader, context);
  if (known) return known;
  const bool is_other =
      reader.take(css::TokenKind::kIdentifier) || reader.take(css::TokenKind::kString) || reader.take_url();
  return is_other ? std::optional(ListStyle::kOther) : std::nullopt;
}

/// https://www.w3.org/TR/mathml-core/#the-math-script-level-property
std::optional<double> math_depth(Reader& reader, const ValueContext& context) {
  constexpr double kDeepest = 100;
  const InheritedBoxStyle& inherited = inherited_box_style(context.parent);
  if (reader.take_keyword("auto-add")) return inherited.math_depth + (inherited.is_math_compact ? 1 : 0);
  std::optional<Reader> added = reader.take_function("add");
  return css::read_number(added ? *added : reader).transform([&](double depth) {
    return std::clamp(depth + (added ? inherited.math_depth : 0), -kDeepest, kDeepest);
  });
}

template <auto kMember, auto kRead>
constexpr Property inherited(std::string_view name) {
  return grouped_property<&Style::inherited_box, kMember, kRead>(name, Written::kInCssOfHtml);
}

constexpr auto kOverflowWrap = keyword<OverflowWrap, "normal break-word anywhere">;
constexpr auto kOverflowOfAxis = keyword<Overflow, "visible hidden|scroll|clip auto">;
constexpr auto kFlexDirection = keyword<FlexDirection, "row row-reverse column column-reverse">;
constexpr auto kFlexWrap = keyword<FlexWrap, "nowrap wrap wrap-reverse">;
constexpr auto kMarkerPosition = keyword<bool, "outside inside">;
template <std::size_t kSide>
constexpr auto kMarginOf = side<&BoxStyle::margin, kSide, length_or_auto>;
template <std::size_t kSide>
constexpr auto kPaddingOf = side<&BoxStyle::padding, kSide, values::non_negative_length>;
template <std::size_t kSide>
constexpr auto kInsetOf = side<&BoxStyle::inset, kSide, length_or_auto>;

/// A box that clips along one axis clips along both, so `visible` undoes nothing.
bool apply_overflow_of_axis(std::string_view text, const ValueContext& context, Style& style) {
  const std::optional<Overflow> value = css::parse_whole(text, kOverflowOfAxis, context);
  if (value && value != Overflow::kVisible) style.overflow = *value;
  return value.has_value();
}

void copy_overflow(const Style& from, Style& to) { to.overflow = from.overflow; }

/// It sets one half of `white-space`: https://www.w3.org/TR/css-text-4/#text-wrap-mode
bool apply_text_wrap(std::string_view text, const ValueContext& context, Style& style) {
  using enum WhiteSpace;
  const auto wraps = css::parse_whole(text, keyword<bool, "nowrap wrap|auto|stable|pretty|balance">, context);
  if (!wraps) return false;
  WhiteSpace& mode = style.white_space;
  if (!*wraps) mode = mode >= kPreLine ? kPre : kNowrap;
  if (*wraps && (mode == kNowrap || mode == kPre)) mode = mode == kPre ? kPreWrap : kNormal;
  return true;
}

void copy_white_space(const Style& from, Style& to) { to.white_space = from.white_space; }

constexpr std::array kLayoutProperties = {
    property<&Style::display, display>("display"),
    Property{"width", apply_width, copy_width, false, Written::kInCssOnly},
    Property{"overflow-x", apply_overflow_of_axis, copy_overflow, false, Written::kInCssOfHtml},
    Property{"overflow-y", apply_overflow_of_axis, copy_overflow, false, Written::kInCssOfHtml},
    kMarginOf<kTop>("margin-top"),
    kMarginOf<kRight>("margin-right"),
    kMarginOf<kBottom>("margin-bottom"),
    kMarginOf<kLeft>("margin-left"),
    kMarginOf<kTop>("margin-block-start"),
    kMarginOf<kBottom>("margin-block-end"),
    kMarginOf<kInlineStart>("margin-inline-start"),
    kMarginOf<kInlineEnd>("margin-inline-end"),
    kPaddingOf<kTop>("padding-top"),
    kPaddingOf<kRight>("padding-right"),
    kPaddingOf<kBottom>("padding-bottom"),
    kPaddingOf<kLeft>("padding-left"),
    kPaddingOf<kTop>("padding-block-start"),
    kPaddingOf<kBottom>("padding-block-end"),
    kPaddingOf<kInlineStart>("padding-inline-start"),
    kPaddingOf<kInlineEnd>("padding-inline-end"),
    box<&BoxStyle::min_width, size_value>("min-width"),
    box<&BoxStyle::max_width, size_value>("max-width"),
    box<&BoxStyle::min_height, size_value>("min-height"),
    box<&BoxStyle::max_height, size_value>("max-height"),
    box<&BoxStyle::box_sizing, keyword<BoxSizing, "content-box border-box">>("box-sizing"),
    box<&BoxStyle::aspect_ratio, aspect_ratio>("aspect-ratio"),
    box<&BoxStyle::object_fit, keyword<ObjectFit, "fill contain cover none scale-down">>("object-fit"),

    box<&BoxStyle::position, keyword<Positioning, "static relative absolute fixed sticky">>("position"),
    kInsetOf<kTop>("top"),
    kInsetOf<kRight>("right"),
    kInsetOf<kBottom>("bottom"),
    kInsetOf<kLeft>("left"),
    kInsetOf<kTop>("inset-block-start"),
    kInsetOf<kBottom>("inset-block-end"),
    kInsetOf<kInlineStart>("inset-inline-start"),
    kInsetOf<kInlineEnd>("inset-inline-end"),
    box<&BoxStyle::z_index, optional_number>("z-index"),

    box<&BoxStyle::flex_direction, kFlexDirection>("flex-direction"),
    box<&BoxStyle::flex_wrap, kFlexWrap>("flex-wrap"),
    box<&BoxStyle::flex_grow, non_negative_number>("flex-grow"),
    box<&BoxStyle::flex_shrink, non_negative_number>("flex-shrink"),
    box<&BoxStyle::flex_basis, size_value>("flex-basis"),
    box<&BoxStyle::order, any_number>("order"),
    box<&BoxStyle::align_items, alignment>("align-items"),
    box<&BoxStyle::align_self, alignment>("align-self"),
    box<&BoxStyle::align_content, alignment>("align-content"),
    box<&BoxStyle::justify_content, alignment>("justify-content"),
    box<&BoxStyle::row_gap, gap>("row-gap"),
    box<&BoxStyle::column_gap, gap>("column-gap"),

    box<&BoxStyle::has_fixed_table_layout, keyword<bool, "auto fixed">>("table-layout"),
    inherited<&InheritedBoxStyle::border_spacing, border_spacing>("border-spacing"),
    inherited<&InheritedBoxStyle::collapses_borders, keyword<bool, "separate collapse">>("border-collapse"),
    inherited<&InheritedBoxStyle::has_caption_below, keyword<bool, "top bottom">>("caption-side"),
    inherited<&InheritedBoxStyle::hides_empty_cells, keyword<bool, "show hide">>("empty-cells"),

    property<&Style::text_align, text_align>("text-align", Written::kInCssOnly),
    property<&Style::overflow_wrap, kOverflowWrap>("overflow-wrap", Written::kInCssOfHtml),
    property<&Style::overflow_wrap, kOverflowWrap>("word-wrap", Written::kInCssOfHtml),
    property<&Style::word_break, keyword<WordBreak, "normal break-word break-all keep-all">>(
        "word-break", Written::kInCssOfHtml),
    Property{"text-wrap", apply_text_wrap, copy_white_space, true, Written::kInCssOfHtml},
    Property{"text-wrap-mode", apply_text_wrap, copy_white_space, true, Written::kInCssOfHtml},
    box<&BoxStyle::vertical_align, vertical_align>("vertical-align"),
    box<&BoxStyle::has_ellipsis, keyword<bool, "clip ellipsis">>("text-overflow"),
    // These two are written with `-webkit-` before them.
    box<&BoxStyle::line_clamp, optional_number>("line-clamp"),
    box<&BoxStyle::has_vertical_box_orient, keyword<bool, "horizontal|inline-axis vertical|block-axis">>(
        "box-orient"),
    inherited<&InheritedBoxStyle::text_indent, values::length>("text-indent"),
    inherited<&InheritedBoxStyle::tab_size, non_negative_number>("tab-size"),
    inherited<&InheritedBoxStyle::list_style, list_style_type>("list-style-type"),
    inherited<&InheritedBoxStyle::has_marker_inside, kMarkerPosition>("list-style-position"),

    inherited<&InheritedBoxStyle::is_math_compact, keyword<bool, "normal compact">>("math-style"),
    inherited<&InheritedBoxStyle::is_math_cramped, keyword<bool, "normal compact">>("math-shift"),
    inherited<&InheritedBoxStyle::math_depth, math_depth>("math-depth"),
};

/// https://www.w3.org/TR/css-flexbox-1/#flex-property
bool split_flex(Reader& reader, const ValueContext& context, std::span<std::string_view> parts) {
  if (reader.take_keyword("none")) {
    parts[1] = "0";
    return true;
  }
  std::optional<std::string_view> grow = values::text_of(reader, context, non_negative_number);
  std::optional<std::string_view> shrink = values::text_of(reader, context, non_negative_number);
  const std::optional<std::string_view> basis = values::text_of(reader, context, size_value);
  if (!grow) {
    grow = values::text_of(reader, context, non_negative_number);
    shrink = values::text_of(reader, context, non_negative_number);
  }
  parts[0] = grow.value_or("1");
  parts[1] = shrink.value_or("1");
  parts[2] = basis.value_or("0%");
  return grow || basis;
}

constexpr std::array kLayoutShorthands = {
    Shorthand{"margin", "margin-top margin-right margin-bottom margin-left", split_sides<length_or_auto>},
    Shorthand{"margin-block", "margin-top margin-bottom", split_sides<length_or_auto, 2>},
    Shorthand{"margin-inline", "margin-inline-start margin-inline-end", split_sides<length_or_auto, 2>},
    Shorthand{"padding", "padding-top padding-right padding-bottom padding-left",
              split_sides<values::non_negative_length>},
    Shorthand{"padding-block", "padding-top padding-bottom", split_sides<values::non_negative_length, 2>},
    Shorthand{"padding-inline", "padding-inline-start padding-inline-end",
              split_sides<values::non_negative_length, 2>},
    Shorthand{"inset", "top right bottom left", split_sides<length_or_auto>},
    Shorthand{"inset-block", "top bottom", split_sides<length_or_auto, 2>},
    Shorthand{"inset-inline", "inset-inline-start inset-inline-end", split_sides<length_or_auto, 2>},
    Shorthand{"flex", "flex-grow flex-shrink flex-basis", split_flex},
    Shorthand{"flex-flow", "flex-direction flex-wrap", split_any_order<kFlexDirection, kFlexWrap>},
    Shorthand{"gap", "row-gap column-gap", split_sides<gap, 2>},
    Shorthand{"grid-gap", "row-gap column-gap", split_sides<gap, 2>},
    Shorthand{"place-content", "align-content justify-content", split_sides<alignment, 2>},
    // The second value of these two is for grids.
    Shorthand{"place-items", "align-items", split_sides<alignment, 2>},
    Shorthand{"place-self", "align-self", split_sides<alignment, 2>},
    Shorthand{"list-style", "list-style-position list-style-type",
              split_any_order<kMarkerPosition, list_style_type>},
};

template <typename Entry>
std::vector<Entry> joined(std::span<const Entry> first, std::span<const Entry> second) {
  std::vector<Entry> all(first.begin(), first.end());
  all.insert(all.end(), second.begin(), second.end());
  return all;
}

}  // namespace
}  // namespace box_table

std::span<const Property> box_properties() {
  using namespace box_table;
  static const std::vector<Property> kAll = joined<Property>(kLayoutProperties, border_properties());
  return kAll;
}

std::span<const Shorthand> box_shorthands() {
  using namespace box_table;
  static const std::vector<Shorthand> kAll = joined<Shorthand>(kLayoutShorthands, border_shorthands());
  return kAll;
}

}  // namespace druse::svg
