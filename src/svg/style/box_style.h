#pragma once

#include <cstdint>
#include <optional>

#include "svg/style/grouped_property.h"

/// The properties that lay out HTML's boxes. Enumerators stand in the order of the keywords in
/// box_properties.cc.
namespace druse::svg {

enum class BoxSizing : std::uint8_t { kContentBox, kBorderBox };
enum class FlexDirection : std::uint8_t { kRow, kColumn };
enum class Alignment : std::uint8_t { kNormal, kStart, kCenter, kEnd, kSpaceBetween, kSpaceAround };
enum class VerticalAlign : std::uint8_t { kBaseline, kSub, kSuper, kTop, kMiddle, kBottom };

/// Nothing is `auto` or `none`.
using OptionalLength = std::optional<css::Length>;

struct BoxStyle {
  OptionalLength margin_top = css::Length();
  OptionalLength margin_right = css::Length();
  OptionalLength margin_bottom = css::Length();
  OptionalLength margin_left = css::Length();
  css::Length padding_top, padding_right, padding_bottom, padding_left;
  OptionalLength min_width, max_width, min_height, max_height;
  BoxSizing box_sizing = BoxSizing::kContentBox;

  // One border serves all four sides.
  bool has_border = false;
  double border_width = 3;
  ColorValue border_color = {.is_current = true};
  css::Length border_radius;

  FlexDirection flex_direction = FlexDirection::kRow;
  Alignment align_items = Alignment::kNormal;
  Alignment justify_content = Alignment::kNormal;
  css::Length gap;
  VerticalAlign vertical_align = VerticalAlign::kBaseline;
};

inline const BoxStyle& box_style(const Style& style) { return group_or_initial(style.box); }

}  // namespace druse::svg
