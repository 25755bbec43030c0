#include "svg/text/html/paragraph.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "svg/converter.h"
#include "svg/style/box_style.h"
#include "text/unicode.h"

namespace druse::svg::html {
namespace {

/// Tools size a label's box from a browser's measure of it, which is rounded.
constexpr double kWrapTolerancePx = 1.0 / 32;

/// How much of a line's free space goes to its left.
double left_share(const Style& style) {
  if (style.text_align == TextAlign::kCenter) return 0.5;
  const bool is_rtl = style.direction == Direction::kRtl;
  return style.text_align == TextAlign::kRight ||
         style.text_align == (is_rtl ? TextAlign::kStart : TextAlign::kEnd);
}

}  // namespace

Paragraph::Paragraph(const Passage& passage, const text::ShapedText& shaped, Box& box,
                     std::span<const double> block_widths)
    : passage_(passage), box_(box) {
  std::size_t block = 0;
  for (const text::Cluster& cluster :
       std::span(shaped.clusters).subspan(box.first_cluster, box.cluster_count)) {
    if (block < box.children.size() && box.children[block].start == cluster.character) {
      add_item(cluster, &box.children[block], block_widths[block]);
      ++block;
    } else {
      add_item(cluster, nullptr,
               cluster.advance + passage.letter_spacing(cluster) + passage.word_spacing(cluster));
    }
  }
  for (Item& item : items_) {
    std::uint64_t depth = 0;
    for (const Span* span = item.span; span != box.span; span = span->parent, ++depth) {
      const Edges margin = margins(span->style, 0);
      const Edges inset = insets(span->style, 0);
      if (span->start == item.cluster->character) item.lead += margin.left + inset.left;
      if (span->end == character_after(item)) item.advance += margin.right + inset.right;
    }
    item.advance += item.lead + item.width;
    passage.report().spend_items(box.span->element, depth);
    if (passage.report().failed()) break;
  }
}

void Paragraph::add_item(const text::Cluster& cluster, Box* block, double width) {
  const Span* span = &passage_.span_at(cluster.character);
  Item item = {&cluster, block != nullptr ? span->parent : span, block, passage_.text()[cluster.character], 0,
               width};
  if (!items_.empty()) item.break_before = break_between(items_.back(), item);
  items_.push_back(item);
}

Paragraph::Break Paragraph::break_between(const Item& before, const Item& after) {
  // Between two elements, a space wraps as its own element does, and all else as the outer one does.
  const Style& style =
      (before.character == U' ' || before.span->index < after.span->index ? before : after).span->style;
  if (style.white_space == WhiteSpace::kNowrap || style.white_space == WhiteSpace::kPre ||
      after.character == U' ' || after.character == U'\n') {
    return Break::kNever;
  }
  if (before.block != nullptr || after.block != nullptr || style.word_break == WordBreak::kBreakAll ||
      text::allows_line_break(before.character, after.character)) {
    return Break::kAllowed;
  }
  const bool breaks_words =
      style.word_break == WordBreak::kBreakWord || style.overflow_wrap != OverflowWrap::kNormal;
  return breaks_words ? Break::kToFit : Break::kNever;
}

std::uint32_t Paragraph::character_after(const Item& item) const {
  if (item.block != nullptr) return item.block->span->end;
  return &item == &items_.back() ? box_.end : (&item + 1)->cluster->character;
}

Paragraph::Line Paragraph::line_from(std::size_t start, double limit, Break weakest) const {
  Line line = {start, start};
  std::optional<Line> natural;
  std::optional<Line> forced;
  for (double x = 0; line.end < items_.size();) {
    const Item& item = items_[line.end];
    if (line.end > start && item.break_before >= weakest)
      (item.break_before == Break::kAllowed ? natural : forced) = line;
    x += item.advance;
    ++line.end;
    if (item.character == U'\n') break;
    if (item.character == U' ' && item.span->style.white_space != WhiteSpace::kPre) continue;
    if (x > limit + kWrapTolerancePx && (natural || forced)) return natural ? *natural : *forced;
    line.width = x;
  }
  return line;
}

double Paragraph::width_within(double limit) const {
  const Style& style = box_.span->style;
  const bool shrinks =
      style.overflow_wrap == OverflowWrap::kAnywhere || style.word_break == WordBreak::kBreakWord;
  double width = 0;
  for (Line line; line.end < items_.size();) {
    line = line_from(line.end, limit, shrinks ? Break::kToFit : Break::kAllowed);
    width = std::max(width, line.width);
  }
  return width;
}

// Browsers round a font's metrics to whole pixels, and labels' boxes are made to fit the result.

Paragraph::Extent Paragraph::glyph_extent(const Span& span) const {
  const text::FontMetrics& metrics = passage_.fonts(span).primary().metrics();
  return {std::round(metrics.ascent), std::round(metrics.descent)};
}

Paragraph::Extent Paragraph::line_extent(const Span& span) const {
  const auto [ascent, descent] = glyph_extent(span);
  const std::optional<LineHeight>& stated = span.style.line_height;
  const double height =
      stated ? stated->value * (stated->is_factor ? span.style.units.font_size : 1)
             : ascent + descent + std::round(passage_.fonts(span).primary().metrics().line_gap);
  const double above = ascent + std::floor((height - ascent - descent) / 2);
  return {above + rise(span), height - above - rise(span)};
}

Paragraph::Extent Paragraph::block_extent(const Item& item) const {
  const Box& block = *item.block;
  const double height = block.outer_height();
  const bool has_baseline = block.baseline && block.span->style.overflow == Overflow::kVisible;
  double above = has_baseline ? block.margin.top + *block.baseline : height;
  if (box_style(block.span->style).vertical_align == VerticalAlign::kMiddle)
    above = (height + passage_.fonts(*item.span).primary().metrics().x_height) / 2;
  return {above + rise(*block.span), height - above - rise(*block.span)};
}

double Paragraph::rise(const Span& span) const {
  if (&span == box_.span) return 0;
  if (const auto known = rises_.find(&span); known != rises_.end()) return known->second;
  const VerticalAlign align = box_style(span.style).vertical_align;
  const double size = span.parent->style.units.font_size;
  double total = rise(*span.parent);
  if (align == VerticalAlign::kSuper) total += size / 3 + 1;
  if (align == VerticalAlign::kSub) total -= size / 5 + 1;
  return rises_[&span] = total;
}

Paragraph::Extent Paragraph::extent_of(const Line& line) const {
  Extent total = line_extent(*box_.span);
  const auto add = [&](Extent extent) {
    total = {std::max(total.above, extent.above), std::max(total.below, extent.below)};
  };
  double least_height = 0;
  const Span* previous = nullptr;
  for (const Item& item : std::span(items_).subspan(line.start, line.end - line.start)) {
    if (item.block != nullptr) {
      const VerticalAlign align = box_style(item.block->span->style).vertical_align;
      if (align != VerticalAlign::kTop && align != VerticalAlign::kBottom) add(block_extent(item));
      least_height = std::max(least_height, item.block->outer_height());
    }
    if (std::exchange(previous, item.span) == item.span) continue;
    for (const Span* span = item.span; span != box_.span; span = span->parent) add(line_extent(*span));
  }
  return {total.above, std::max(total.below, least_height - total.above)};
}

void Paragraph::add_fragments(const Item& item, Point origin,
                              std::map<std::uint32_t, InlineFragment>& fragments) const {
  double left = origin.x;
  double right = origin.x + item.width;
  for (const Span* span = item.span; span != box_.span; span = span->parent) {
    const Edges margin = margins(span->style, 0);
    const Edges inset = insets(span->style, 0);
    const bool starts = span->start == item.cluster->character;
    const bool ends = span->end == character_after(item);
    left -= starts ? inset.left : 0;
    right += ends ? inset.right : 0;
    if (span->style.background_color.resolve(span->style).alpha > 0 || border_width(span->style) > 0) {
      const auto [ascent, descent] = glyph_extent(*span);
      const double baseline = origin.y - rise(*span);
      const Rect rect =
          Rect::from_edges(left, baseline - ascent - inset.top, right, baseline + descent + inset.bottom);
      Rect& whole = fragments.try_emplace(span->index, span, rect).first->second.rect;
      whole = whole.united(rect);
    }
    left -= starts ? margin.left : 0;
    right += ends ? margin.right : 0;
  }
}

void Paragraph::place(const Line& line, Point origin, Extent extent) {
  std::span<const Item> items = std::span(items_).subspan(line.start, line.end - line.start);
  while (!items.empty() && (items.back().character == U' ' || items.back().character == U'\n'))
    items = items.first(items.size() - 1);
  std::vector<text::BidiLevel> levels;
  for (const Item& item : items) levels.push_back(item.cluster->level);

  std::map<std::uint32_t, InlineFragment> fragments;  // In document order, which is that of painting.
  for (const std::uint32_t index : text::visual_order(levels)) {
    const Item& item = items[index];
    const Point left = origin + Point{item.lead, 0};
    origin.x += item.advance;
    add_fragments(item, left, fragments);
    if (item.block == nullptr) {
      box_.cluster_origins[line.start + index] = left - Point{0, rise(*item.span)};
      continue;
    }
    const VerticalAlign align = box_style(item.block->span->style).vertical_align;
    double above = align == VerticalAlign::kTop ? extent.above : block_extent(item).above;
    if (align == VerticalAlign::kBottom) above = item.block->outer_height() - extent.below;
    item.block->frame.x = left.x + item.block->margin.left;
    item.block->frame.y = left.y - above + item.block->margin.top;
  }
  for (const auto& [index, fragment] : fragments) box_.fragments.push_back(fragment);
  passage_.report().spend_items(box_.span->element, kItemsPerElement * fragments.size());
}

void Paragraph::lay_out(double width) {
  const Style& style = box_.span->style;
  box_.cluster_origins.resize(items_.size());
  box_.frame = {0, 0, width, 0};
  for (Line line; line.end < items_.size() && !passage_.report().failed();) {
    line = line_from(line.end, width, Break::kToFit);
    const Extent extent = extent_of(line);
    // A line that is too long overflows at its end.
    const double room = width - line.width;
    const double share = room >= 0 ? left_share(style) : style.direction == Direction::kRtl;
    box_.baseline = box_.frame.height + extent.above;
    place(line, {room * share, *box_.baseline}, extent);
    box_.frame.height = *box_.baseline + extent.below;
  }
}

}  // namespace druse::svg::html
