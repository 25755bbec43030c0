#include "svg/text/html/layout.h"

#include "svg/text/html/math/formula.h"
#include "svg/text/html/table_grid.h"

namespace druse::svg::html {
namespace {

/// Arranging a box takes about as long as this many items.
constexpr std::uint64_t kItemsPerBox = 8;

OptionalLength length_of(const Shared<css::Length>& property) {
  return property ? OptionalLength(*property) : std::nullopt;
}

bool is_content_keyword(SizeKeyword keyword) {
  return keyword != SizeKeyword::kAuto && keyword != SizeKeyword::kStretch;
}

/// Leaves out what the box's content does not depend on, so that more spaces are equal.
Space reduced(const Box& box, const Space& space) {
  if (box.kind == BoxKind::kMath) return {.stretch = box.formula->stretch};
  if (box.kind == BoxKind::kFlex || box.kind == BoxKind::kTable) return space;
  return {space.width, box.depends_on_height ? space.height : std::nullopt};
}

/// The width that the box's ratio gives it, or its natural one.
std::optional<double> implied_width(const Box& box, const Sizing& height) {
  if (box.ratio && height.size) return saturated(height.clamp(*height.size) * *box.ratio);
  if (!box.natural_size) return std::nullopt;
  const double width = box.natural_size->width;
  return box.ratio ? saturated(height.clamp(width / *box.ratio) * *box.ratio) : width;
}

}  // namespace

std::optional<double> content_size(const Box& box, const OptionalLength& length, std::optional<double> base,
                                   double inset) {
  if (!length || (length->has_percentage() && !base)) return std::nullopt;
  const bool includes_inset = box.properties().box_sizing == BoxSizing::kBorderBox;
  return std::max(0.0, resolve(*length, base.value_or(0)) - (includes_inset ? inset : 0));
}

Sizing height_sizing(const Box& box, Container container) {
  const double inset = box.insets(container.width).vertical();
  const auto size = [&](const OptionalLength& length) {
    return content_size(box, length, container.height, inset);
  };
  return {size(length_of(box.style().height)), size(box.properties().min_height.length).value_or(0),
          size(box.properties().max_height.length).value_or(kUnlimited)};
}

bool Layout::spend(const Box& box, std::uint64_t steps) const {
  return passage_.report().spend_items(box.span->element, steps);
}

Sizing Layout::width_sizing(Box& box, std::optional<double> containing_width) {
  const double base = containing_width.value_or(0);
  const double inset = box.insets(base).horizontal();
  const double available = std::max(0.0, base - inset - margins(box.style(), base).horizontal());
  const auto size = [&](const SizeValue& value) -> std::optional<double> {
    if (value.keyword == SizeKeyword::kAuto) return content_size(box, value.length, containing_width, inset);
    if (value.keyword == SizeKeyword::kMinContent) return content_widths(box).least;
    if (value.keyword == SizeKeyword::kMaxContent) return content_widths(box).most;
    if (!containing_width) return std::nullopt;
    if (value.keyword == SizeKeyword::kStretch) return available;
    return std::max(content_widths(box).least, std::min(available, content_widths(box).most));
  };
  Sizing sizing = {size({length_of(box.style().width), box.style().width_keyword}),
                   size(box.properties().min_width).value_or(0),
                   size(box.properties().max_width).value_or(kUnlimited)};
  if (box.kind == BoxKind::kTable) sizing.least = std::max(sizing.least, content_widths(box).least);
  return sizing;
}

Widths Layout::measure_widths(Box& box) {
  if (const std::optional<double> width = implied_width(box, height_sizing(box, {}))) return {*width, *width};
  switch (box.kind) {
    case BoxKind::kParagraph: return paragraph_widths(*this, box);
    case BoxKind::kFlex: return flex_widths(*this, box);
    case BoxKind::kTable: return table_widths(*this, box);
    default: return block_widths(*this, box);
  }
}

Widths Layout::content_widths(Box& box) {
  if (box.kind == BoxKind::kMath) {
    const double width = measure(box, reduced(box, {})).width;
    return {width, width};
  }
  if (!box.content_widths) box.content_widths = measure_widths(box);
  return *box.content_widths;
}

Widths Layout::outer_widths(Box& box) {
  if (box.is_marker || box.is_out_of_flow) return {};
  const Sizing width = width_sizing(box, std::nullopt);
  Widths content = width.size ? Widths{*width.size, *width.size} : content_widths(box);
  // A column's percentage widens its table, but not what is around that.
  if (box.grid && !width.size) content.most = box.grid->content_most;
  // https://www.w3.org/TR/css-sizing-3/#min-content-zero
  const OptionalLength& limit = box.properties().max_width.length;
  if (box.kind == BoxKind::kReplaced &&
      ((box.style().width && box.style().width->has_percentage()) || (limit && limit->has_percentage())))
    content.least = 0;
  const double around = box.insets(0).horizontal() + margins(box.style(), 0).horizontal();
  return {width.clamp(content.least) + around, width.clamp(content.most) + around};
}

double Layout::content_width(Box& box, Container container, double available, bool fills) {
  const Sizing width = width_sizing(box, container.width);
  if (width.size) return width.clamp(*width.size);
  if (const std::optional<double> implied = implied_width(box, height_sizing(box, container)))
    return width.clamp(*implied);
  available -= box.insets(container.width).horizontal() + margins(box.style(), container.width).horizontal();
  if (fills || box.kind == BoxKind::kReplaced) return width.clamp(available);
  const Widths content = content_widths(box);
  return width.clamp(std::max(content.least, std::min(available, content.most)));
}

Content Layout::arrange(Box& box, const Space& space) {
  box.arranged_in = space;
  if (!spend(box, kItemsPerBox * (1 + box.children.size()))) return {};
  switch (box.kind) {
    case BoxKind::kBlock: return arrange_blocks(*this, box, space);
    case BoxKind::kParagraph: return arrange_paragraph(*this, box, space);
    case BoxKind::kFlex: return arrange_flex(*this, box, space);
    case BoxKind::kTable: return arrange_table(*this, box, space);
    case BoxKind::kMath: return arrange_formula(*this, box, space);
    default:
      return {box.ratio ? saturated(space.width / *box.ratio) : box.natural_size.value_or(Size{}).height};
  }
}

Content Layout::measure(Box& box, const Space& space) {
  spend(box, box.measured.size());
  for (const auto& [known, content] : box.measured) {
    if (known == space) return content;
  }
  const Content content = arrange(box, space);
  box.measured.emplace_back(space, content);
  return content;
}

void Layout::lay_out(Box& box, Container container, double width) {
  const bool is_cell = box.display == Display::kTableCell;
  box.inset = box.insets(container.width);
  box.margin = is_cell ? Edges{} : margins(box.style(), container.width);
  const Sizing stated = is_cell ? Sizing{} : height_sizing(box, container);
  std::optional<double> fixed = stated.size.transform([&](double size) { return stated.clamp(size); });
  const bool has_height = fixed.has_value();
  if (!fixed && box.ratio) fixed = stated.clamp(saturated(width / *box.ratio));
  // A paragraph is no container of its own: percentages in it refer to the block around it.
  box.space = reduced(
      box, {width, box.kind == BoxKind::kParagraph ? container.height : fixed, stated.least, stated.most});
  box.content = measure(box, box.space);

  box.top_margin = CollapsedMargin::of(box.margin.top);
  box.top_margin.add(box.content.top_margin);
  box.bottom_margin = CollapsedMargin::of(box.margin.bottom);
  double needed = box.content.height;
  if (box.shares_margins && box.inset.bottom == 0 && !fixed && needed >= stated.least) {
    box.bottom_margin.add(box.content.bottom_margin);
  } else {
    needed += box.content.bottom_margin.size();
  }
  double height = fixed.value_or(stated.clamp(needed));
  if (is_content_keyword(box.properties().max_height.keyword))
    height = std::min(height, std::max(needed, stated.least));
  if (box.kind == BoxKind::kTable || is_content_keyword(box.properties().min_height.keyword))
    height = std::max(height, needed);
  if (!has_height && box.kind != BoxKind::kReplaced && !box.clips())
    height = std::max(height, stated.clamp(needed));
  box.frame = {0, 0, width + box.inset.horizontal(), height + box.inset.vertical()};
}

void Layout::resize(Box& box, double height, bool is_definite) {
  height = std::max(height, box.kind == BoxKind::kTable ? box.content.height : 0);
  box.frame.height = height + box.inset.vertical();
  if (box.kind == BoxKind::kParagraph) return;
  box.space =
      reduced(box, {box.space.width, is_definite ? std::optional(height) : std::nullopt, height, height});
}

void Layout::settle(Box& box) {
  // A table places its rows and columns itself.
  if (box.kind == BoxKind::kRowGroup || box.kind == BoxKind::kRow || box.kind == BoxKind::kColumn) return;
  if (box.arranged_in != box.space) box.content = arrange(box, box.space);
}

}  // namespace druse::svg::html
