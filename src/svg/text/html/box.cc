#include "svg/text/html/box.h"

#include <cmath>

#include "svg/text/html/table_grid.h"

namespace druse::svg::html {
namespace {

template <typename Measure>
Edges each_side(const Measure& measure) {
  return {measure(kTop), measure(kRight), measure(kBottom), measure(kLeft)};
}

Edges padded(const Edges& border, const Style& style, double containing_width) {
  return each_side([&](Side side) {
    return border[side] + std::max(0.0, resolve(box_style(style).padding[side], containing_width));
  });
}

}  // namespace

double saturated(double pixels) {
  constexpr double kMost = 1U << 25U;
  return std::fmax(-kMost, std::fmin(pixels, kMost));
}

double resolve(const css::Length& length, double base) { return saturated(length.resolve(base)); }

Rect deflated(const Rect& rect, const Edges& edges) {
  return {rect.x + edges.left, rect.y + edges.top, std::max(0.0, rect.width - edges.horizontal()),
          std::max(0.0, rect.height - edges.vertical())};
}

Edges margins(const Style& style, double containing_width) {
  return each_side([&](Side side) {
    const OptionalLength& length = box_style(style).margin[side];
    return length ? resolve(*length, containing_width) : 0;
  });
}

Edges borders(const Style& style) {
  const BoxStyle& box = box_style(style);
  return each_side([&](Side side) {
    const BorderStyle line = box.border_style[side];
    return line == BorderStyle::kNone || line == BorderStyle::kHidden ? 0 : saturated(box.border_width[side]);
  });
}

Edges insets(const Style& style, double containing_width) {
  return padded(borders(style), style, containing_width);
}

Point relative_offset(const Style& style, double containing_width, std::optional<double> containing_height) {
  const BoxStyle& box = box_style(style);
  if (box.position != Positioning::kRelative) return {};
  const auto shift = [&](Side side, std::optional<double> base) -> std::optional<double> {
    const OptionalLength& length = box.inset[side];
    if (!length || (length->has_percentage() && !base)) return std::nullopt;
    return resolve(*length, base.value_or(0)) * (side == kLeft || side == kTop ? 1 : -1);
  };
  const bool is_rtl = style.direction == Direction::kRtl;
  return {shift(is_rtl ? kRight : kLeft, containing_width)
              .value_or(shift(is_rtl ? kLeft : kRight, containing_width).value_or(0)),
          shift(kTop, containing_height).value_or(shift(kBottom, containing_height).value_or(0))};
}

bool is_positioned(const Style& style) { return box_style(style).position != Positioning::kStatic; }

bool has_transform(const Style& style) {
  return style.transform || style.translate || style.rotate || style.scale || style.motion;
}

const Style& Box::style() const {
  static const Style kAnonymous;
  return is_anonymous ? kAnonymous : span->style;
}

double Box::content_shift() const {
  if (kind != BoxKind::kBlock) return 0;
  const double room = std::max(0.0, content_height() - content.height - content.bottom_margin.size());
  const BoxAlignment alignment = properties().align_content;
  const VerticalAlign align =
      display == Display::kTableCell ? properties().vertical_align.keyword : VerticalAlign::kTop;
  if (alignment == BoxAlignment::kCenter || alignment == BoxAlignment::kSafeCenter) return room / 2;
  if (alignment == BoxAlignment::kEnd || alignment == BoxAlignment::kFlexEnd ||
      alignment == BoxAlignment::kSafeEnd)
    return room;
  if (align == VerticalAlign::kMiddle) return room / 2;
  return align == VerticalAlign::kBottom ? room : 0;
}

std::optional<double> Box::first_baseline() const {
  return content.first_baseline.transform([&](double y) { return y + inset.top + content_shift(); });
}

std::optional<double> Box::last_baseline() const {
  return content.last_baseline.transform([&](double y) { return y + inset.top + content_shift(); });
}

Edges Box::insets(double containing_width) const {
  return grid && grid->collapses ? border : padded(border, style(), containing_width);
}

Rect Box::border_box() const { return grid ? deflated(frame, grid->captions) : frame; }

}  // namespace druse::svg::html
