#include "svg/text/html/paragraph.h"

#include <algorithm>

#include "text/unicode.h"

namespace druse::svg::html {

Paragraph::Paragraph(const Passage& passage, const text::ShapedText& shaped, Box& box,
                     std::span<const double> box_widths, double width)
    : passage_(passage),
      box_(box),
      indent_(box.lines->is_indented ? resolve(inherited_box_style(box.span->style).text_indent, width) : 0) {
  std::size_t child = 0;
  const auto [first, count] = box.lines->clusters;
  for (const text::Cluster& cluster : std::span(shaped.clusters).subspan(first, count)) {
    if (child < box.children.size() && box.children[child].placeholder == cluster.character) {
      add_item(cluster, &box.children[child], box_widths[child]);
      ++child;
    } else {
      add_item(cluster, nullptr,
               saturated(cluster.advance + passage.letter_spacing(cluster) + passage.word_spacing(cluster)));
    }
  }
  for (Item& item : items_) {
    std::uint64_t depth = 1;
    for (const Span* span = item.span; span != box.span; span = span->parent, ++depth) {
      if (starts(*span, item))
        item.lead += margins(span->style, width).left + insets(span->style, width).left;
      if (ends(*span, item))
        item.advance += margins(span->style, width).right + insets(span->style, width).right;
    }
    item.advance += item.lead + item.width;
    if (!passage.report().spend_items(box.span->element, depth)) break;
  }
}

void Paragraph::add_item(const text::Cluster& cluster, Box* box, double width) {
  const Span* span = &passage_.span_at(cluster.character);
  Item item = {&cluster, box != nullptr && !box->is_anonymous ? span->parent : span,
               box,      passage_.text()[cluster.character],
               0,        width};
  if (!items_.empty()) item.break_before = break_between(items_.back(), item);
  items_.push_back(item);
}

Paragraph::Break Paragraph::break_between(const Item& before, const Item& after) {
  // Between two elements, a space wraps as its own element does, and all else as the outer one does.
  const Style& style =
      (before.character == U' ' || before.span->index < after.span->index ? before : after).span->style;
  if (style.white_space == WhiteSpace::kBreakSpaces && before.character == U' ' && after.character != U'\n')
    return Break::kAllowed;
  if (style.white_space == WhiteSpace::kNowrap || style.white_space == WhiteSpace::kPre ||
      after.character == U' ' || after.character == U'\n') {
    return Break::kNever;
  }
  const auto is_atomic = [](const Item& item) {
    return item.box != nullptr && !item.box->is_out_of_flow && item.box->kind != BoxKind::kBullet;
  };
  const bool is_kept = style.word_break == WordBreak::kKeepAll && text::is_alphanumeric(before.character) &&
                       text::is_alphanumeric(after.character);
  if (is_atomic(before) || is_atomic(after) || style.word_break == WordBreak::kBreakAll ||
      (!is_kept && text::allows_line_break(before.character, after.character))) {
    return Break::kAllowed;
  }
  const bool breaks_words =
      style.word_break == WordBreak::kBreakWord || style.overflow_wrap != OverflowWrap::kNormal;
  return breaks_words ? Break::kToFit : Break::kNever;
}

bool Paragraph::ends(const Span& span, const Item& item) const {
  if (item.box != nullptr && !item.box->is_anonymous) return span.end == item.box->span->end;
  return span.end == (&item == &items_.back() ? box_.lines->end : (&item + 1)->cluster->character);
}

Paragraph::Line Paragraph::line_from(std::size_t start, double limit, Break weakest) const {
  Line line = {start, start};
  std::optional<Line> natural;
  std::optional<Line> forced;
  for (double x = indent_at(start); line.end < items_.size();) {
    const Item& item = items_[line.end];
    if (line.end > start && item.break_before >= weakest)
      (item.break_before == Break::kAllowed ? natural : forced) = line;
    x += item.advance;
    ++line.end;
    if (item.character == U'\n') break;
    if (item.hangs()) {
      // Preserved spaces before a forced break hang only if they do not fit.
      const bool is_last = line.end == items_.size() || items_[line.end].character == U'\n';
      if (is_last && item.span->style.white_space == WhiteSpace::kPreWrap && x <= limit + kWrapTolerancePx)
        line.width = x;
      continue;
    }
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

}  // namespace druse::svg::html
