// Blocks in normal flow: https://www.w3.org/TR/CSS22/visuren.html#block-formatting

#include "svg/text/html/layout.h"

namespace druse::svg::html {
namespace {

double left_of(const Box& child, const Style& parent, double width) {
  const auto& margin = child.properties().margin;
  const double room = width - child.outer_width();
  double share = parent.direction == Direction::kRtl ? 1 : 0;
  if (room > 0 && (!margin[kLeft] || !margin[kRight])) {
    share = margin[kLeft] ? 0 : margin[kRight] ? 1 : 0.5;
  } else if (room > 0 && parent.text_align >= TextAlign::kLegacyLeft) {
    share =
        parent.text_align == TextAlign::kLegacyCenter ? 0.5 : parent.text_align == TextAlign::kLegacyRight;
  }
  return child.margin.left + room * share;
}

/// A marker stands outside its item's border, on the item's first baseline.
void hang_marker(Layout& layout, const Box& item, Box& marker, double width, Content& content) {
  layout.lay_out(marker, {width}, layout.content_widths(marker).most);
  const bool is_rtl = item.span->style.direction == Direction::kRtl;
  marker.frame.x = is_rtl ? width + item.inset.right : -item.inset.left - marker.frame.width;
  if (content.first_baseline) {
    marker.frame.y = *content.first_baseline - marker.first_baseline().value_or(0);
  } else {
    content.height = std::max(content.height, marker.frame.height);
    content.is_empty = false;
  }
}

}  // namespace

Widths block_widths(Layout& layout, Box& box) {
  Widths total;
  for (Box& child : box.children) {
    const Widths widths = layout.outer_widths(child);
    total = {std::max(total.least, widths.least), std::max(total.most, widths.most)};
  }
  return total;
}

Content arrange_blocks(Layout& layout, Box& box, const Space& space) {
  const Container container = {space.width, space.height};
  Content content = {.is_empty = true};
  bool is_at_shared_top = box.shares_margins && box.inset.top == 0;
  CollapsedMargin margin;
  for (Box& child : box.children) {
    if (child.is_marker) continue;
    if (child.is_out_of_flow) {
      child.frame = {0, is_at_shared_top ? 0 : content.height + margin.size(), space.width, 0};
      continue;
    }
    layout.lay_out(child, container,
                   layout.content_width(child, container, space.width, child.kind != BoxKind::kTable));
    margin.add(child.top_margin);
    child.frame.x = left_of(child, box.span->style, space.width);
    child.frame.y = is_at_shared_top ? 0 : content.height + margin.size();
    if (child.content.is_empty && child.frame.height == 0 &&
        (child.shares_margins || child.kind == BoxKind::kParagraph)) {
      margin.add(child.bottom_margin);
      continue;
    }
    if (std::exchange(is_at_shared_top, false)) content.top_margin = margin;
    margin = child.bottom_margin;
    content.height = child.frame.bottom();
    content.is_empty = false;
    if (const auto baseline = child.first_baseline(); baseline && !content.first_baseline)
      content.first_baseline = child.frame.y + *baseline;
    if (const auto baseline = child.last_baseline()) content.last_baseline = child.frame.y + *baseline;
  }
  (is_at_shared_top ? content.top_margin : content.bottom_margin) = margin;
  if (!box.children.empty() && box.children.front().is_marker)
    hang_marker(layout, box, box.children.front(), space.width, content);
  return content;
}

}  // namespace druse::svg::html
