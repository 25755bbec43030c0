#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "svg/style/grouped_property.h"

/// The properties that lay out HTML's boxes. Enumerators stand in the order of the keywords in
/// box_properties.cc and border_properties.cc.
namespace druse::svg {

/// Indices of sides. A corner has the index of the side that runs clockwise from it.
enum Side : std::uint8_t { kTop, kRight, kBottom, kLeft };  // NOLINT(cppcoreguidelines-use-enum-class)
template <typename T>
using Sides = std::array<T, 4>;

enum class BoxSizing : std::uint8_t { kContentBox, kBorderBox };
enum class Positioning : std::uint8_t { kStatic, kRelative, kAbsolute, kFixed, kSticky };
enum class FlexDirection : std::uint8_t { kRow, kRowReverse, kColumn, kColumnReverse };
enum class FlexWrap : std::uint8_t { kNowrap, kWrap, kWrapReverse };
enum class BoxAlignment : std::uint8_t {
  kAuto,
  kNormal,
  kStretch,
  kFlexStart,
  kFlexEnd,
  kStart,
  kEnd,
  kLeft,
  kRight,
  kCenter,
  kBaseline,
  kSpaceBetween,
  kSpaceAround,
  kSpaceEvenly,
  kSafeCenter,
  kSafeEnd
};
enum class VerticalAlign : std::uint8_t {
  kBaseline,
  kSub,
  kSuper,
  kTop,
  kMiddle,
  kBottom,
  kTextTop,
  kTextBottom
};
enum class ObjectFit : std::uint8_t { kFill, kContain, kCover, kNone, kScaleDown };
enum class ListStyle : std::uint8_t {
  kNone,
  kDisc,
  kCircle,
  kSquare,
  kDecimal,
  kDecimalLeadingZero,
  kLowerAlpha,
  kUpperAlpha,
  kLowerRoman,
  kUpperRoman,
  kOther
};

/// Nothing is `auto` or `none`.
using OptionalLength = std::optional<css::Length>;

/// A length, or else a keyword.
struct SizeValue {
  OptionalLength length = std::nullopt;
  SizeKeyword keyword = SizeKeyword::kAuto;
};

struct CornerRadius {
  css::Length x;
  css::Length y;
};

struct VerticalAlignment {
  VerticalAlign keyword = VerticalAlign::kBaseline;
  css::Length rise = {};  ///< Above the baseline. A percentage is of the line height.
};

struct BoxShadow {
  Point offset;
  double blur = 0;
  double spread = 0;
  ColorValue color = {.is_current = true};
  bool is_inset = false;
};

struct BoxStyle {
  Sides<OptionalLength> margin = {css::Length(), css::Length(), css::Length(), css::Length()};
  Sides<css::Length> padding;
  SizeValue min_width, max_width, min_height, max_height;
  BoxSizing box_sizing = BoxSizing::kContentBox;
  std::optional<double> aspect_ratio;
  ObjectFit object_fit = ObjectFit::kFill;

  Sides<BorderStyle> border_style = {};
  Sides<double> border_width = {3, 3, 3, 3};
  Sides<ColorValue> border_color = {
      {{.is_current = true}, {.is_current = true}, {.is_current = true}, {.is_current = true}}};
  Sides<CornerRadius> border_radius;
  Shared<std::vector<BoxShadow>> shadows;

  Positioning position = Positioning::kStatic;
  Sides<OptionalLength> inset;
  std::optional<double> z_index;

  FlexDirection flex_direction = FlexDirection::kRow;
  FlexWrap flex_wrap = FlexWrap::kNowrap;
  BoxAlignment align_items = BoxAlignment::kNormal;
  BoxAlignment align_self = BoxAlignment::kAuto;
  BoxAlignment align_content = BoxAlignment::kNormal;
  BoxAlignment justify_content = BoxAlignment::kNormal;
  css::Length row_gap, column_gap;
  double flex_grow = 0;
  double flex_shrink = 1;
  SizeValue flex_basis;
  double order = 0;

  VerticalAlignment vertical_align;
  bool has_fixed_table_layout = false;
  bool has_ellipsis = false;
  bool has_vertical_box_orient = false;
  std::optional<double> line_clamp;
};

struct InheritedBoxStyle {
  css::Length text_indent;
  double tab_size = 8;  ///< In spaces.
  ListStyle list_style = ListStyle::kDisc;
  bool has_marker_inside = false;
  Size border_spacing;
  bool collapses_borders = false;
  bool has_caption_below = false;
  bool hides_empty_cells = false;
  bool is_math_compact = false;  ///< By `math-style`.
  bool is_math_cramped = false;  ///< By `math-shift`.
  double math_depth = 0;
};

inline const BoxStyle& box_style(const Style& style) { return group_or_initial(style.box); }
inline const InheritedBoxStyle& inherited_box_style(const Style& style) {
  return group_or_initial(style.inherited_box);
}

}  // namespace druse::svg
