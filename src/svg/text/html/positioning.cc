// The last pass of layout, which moves frames to user space and places positioned boxes:
// https://www.w3.org/TR/css-position-3/

#include "svg/text/html/layout.h"
#include "svg/text/html/math/formula.h"

namespace druse::svg::html {
namespace {

/// The padding boxes that absolute and fixed boxes are placed in.
struct ContainingBlocks {
  Rect absolute;
  Rect fixed;
};

/// An absolute box along one axis.
struct Anchoring {
  std::optional<double> start;  ///< The insets.
  std::optional<double> end;
  bool has_auto_start_margin = false;
  bool has_auto_end_margin = false;
  double length = 0;  ///< Of the containing block.
  /// With no insets, it stands in this stretch of the containing block, with this share of the room before
  /// it.
  double static_start = 0;
  double static_length = 0;
  double static_share = 0;
  bool prefers_end = false;

  bool is_stretched() const { return start && end; }

  double available() const {
    if (start || end) return length - start.value_or(0) - end.value_or(0);
    const double point = static_start + static_length * static_share;
    if (static_share == 0) return length - point;
    return static_share == 1 ? point : 2 * std::min(point, length - point);
  }

  /// Where a margin box of this size starts.
  double position(double size) const {
    if (!start && !end) return static_start + (static_length - size) * static_share;
    if (!is_stretched()) return start ? *start : length - *end - size;
    double share = prefers_end ? 1 : 0;
    if (has_auto_start_margin || has_auto_end_margin)
      share = !has_auto_start_margin ? 0 : has_auto_end_margin ? 0.5 : 1;
    return *start + (available() - size) * share;
  }
};

Anchoring anchoring(const BoxStyle& style, Side start, Side end, double length) {
  const auto inset = [&](Side side) {
    return style.inset[side].transform([&](const css::Length& value) { return resolve(value, length); });
  };
  return {inset(start), inset(end), !style.margin[start], !style.margin[end], length};
}

/// On entry the box's frame is the area where it would have stood in the flow.
void place_absolute(Layout& layout, Box& box, const Box& parent, const Rect& block) {
  const bool is_rtl = parent.span->style.direction == Direction::kRtl;
  const bool is_in_flex = parent.kind == BoxKind::kFlex;
  const Rect area = is_in_flex ? deflated(parent.frame, parent.inset) : box.frame;
  const Point shares = is_in_flex ? flex_static_shares(parent, box) : Point{is_rtl ? 1.0 : 0.0, 0};
  Anchoring across = anchoring(box.properties(), kLeft, kRight, block.width);
  across.static_start = area.x - block.x;
  across.static_length = area.width;
  across.static_share = shares.x;
  across.prefers_end = is_rtl;
  Anchoring down = anchoring(box.properties(), kTop, kBottom, block.height);
  down.static_start = area.y - block.y;
  down.static_length = area.height;
  down.static_share = shares.y;

  const Container container = {block.width, block.height};
  const bool can_stretch = box.kind != BoxKind::kReplaced && box.kind != BoxKind::kTable;
  layout.lay_out(
      box, container,
      layout.content_width(box, container, across.available(), can_stretch && across.is_stretched()));
  const Sizing height = height_sizing(box, container);
  if (can_stretch && down.is_stretched() && !height.size && !box.ratio)
    Layout::resize(box, height.clamp(down.available() - box.margin.vertical() - box.inset.vertical()), true);
  box.frame.x = block.x + across.position(box.outer_width()) + box.margin.left;
  box.frame.y = block.y + down.position(box.outer_height()) + box.margin.top;
}

/// The inline elements around a box move it if they are relative, and the nearest is its containing block.
Point follow_inline_ancestors(Layout& layout, const Box& parent, const Box& box, ContainingBlocks& blocks) {
  if (box.is_anonymous) return {};
  Point offset;
  bool has_block = false;
  for (const Span* span = box.span->parent; span != parent.span && layout.spend(box, 1);
       span = span->parent) {
    offset = offset + relative_offset(span->style, parent.content_width(), std::nullopt);
    if (has_block || !parent.lines) continue;
    const auto found = parent.lines->positioned_spans.find(span);
    has_block = found != parent.lines->positioned_spans.end();
    if (has_block)
      blocks.absolute = deflated(moved(found->second, parent.content_corner), borders(span->style));
  }
  return offset;
}

void place_children(Layout& layout, Box& box, ContainingBlocks blocks) {
  layout.settle(box);
  box.content_corner = {box.frame.x + box.inset.left, box.frame.y + box.inset.top + box.content_shift()};
  if (box.formula)
    box.content_corner.x += std::max(0.0, box.content_width() - box.content.width) * box.formula->left_share;
  const Style& style = box.style();
  if (has_transform(style) || style.filter) {
    blocks.fixed = blocks.absolute = deflated(box.frame, box.border);
  } else if (is_positioned(style)) {
    blocks.absolute = deflated(box.frame, box.border);
  }
  const bool has_height = style.height || box.span->parent == nullptr;
  for (Box& child : box.children) {
    if (!layout.spend(child, 1)) return;
    if (child.is_cut_off) continue;
    ContainingBlocks inner = blocks;
    child.frame = moved(child.frame, box.content_corner + follow_inline_ancestors(layout, box, child, inner));
    if (child.is_out_of_flow) {
      place_absolute(layout, child, box,
                     child.properties().position == Positioning::kFixed ? inner.fixed : inner.absolute);
    } else {
      child.frame = moved(child.frame,
                          relative_offset(child.style(), box.content_width(),
                                          has_height ? std::optional(box.content_height()) : std::nullopt));
    }
    place_children(layout, child, inner);
  }
}

}  // namespace

void place(Layout& layout, Box& root, const Rect& port) {
  root.frame = {port.x, port.y, saturated(port.width), saturated(port.height)};
  root.space = {root.frame.width, root.frame.height};
  place_children(layout, root, {root.frame, root.frame});
}

}  // namespace druse::svg::html
