#include "svg/text/html/box_parts.h"

#include "svg/background.h"
#include "svg/converter.h"
#include "svg/outline.h"
#include "svg/painting.h"
#include "svg/text/glyphs.h"
#include "svg/text/html/decoration.h"
#include "svg/text/html/list_marker.h"
#include "svg/text/html/math/formula.h"
#include "svg/text/html/replaced.h"

namespace druse::svg::html {
namespace {

bool is_visible(const Span& span) { return span.style.visibility == Visibility::kVisible; }

void append_cells(const Box& track, Path& path) {
  for (const Box& child : track.children)
    child.kind == BoxKind::kRow ? append_cells(child, path)
                                : void(path.append(Path::rect(snapped(child.frame))));
}

Edges edges_between(const Rect& outer, const Rect& inner) {
  return {inner.y - outer.y, outer.right() - inner.right(), outer.bottom() - inner.bottom(),
          inner.x - outer.x};
}

}  // namespace

void BoxParts::defer(const Span& span, Node group, std::function<void(const Context&)> paint) {
  passage_.report().spend_items(span.element, kItemsPerElement);
  deferred_.push_back({&span, group, std::move(paint)});
}

void BoxParts::finish() {
  for (const auto& [span, group, paint] : deferred_) {
    if (!passage_.report().failed()) paint(context_of(*span, group));
  }
}

void BoxParts::paint_viewport(const Rect& port, Node parent) {
  if (is_visible(passage_.root())) paint_shape(passage_.root(), {port}, {}, {}, parent);
}

void BoxParts::paint_shape(const Span& span, const RoundedBox& shape, const Edges& border, const Edges& inset,
                           Node parent) {
  const Context context = context_of(span, parent);
  paint_shadows(context, shape, false);
  if (shape.rect.empty()) return;
  if (has_background(span.style)) {
    BackgroundBoxes boxes = {shape.rect, deflated(shape.rect, border), deflated(shape.rect, inset)};
    if (shape.is_rounded())
      boxes.outline = [shape](const Rect& rect) {
        return shape.inside(edges_between(shape.rect, rect)).outline();
      };
    defer(span, context.scene().add_group(parent),
          [boxes](const Context& place) { add_background(place, boxes); });
  }
  paint_shadows(context, shape.inside(border), true);
  paint_borders(context, shape, border);
}

void BoxParts::paint_frame(const Box& box, Node parent) {
  if (box.is_anonymous || !is_visible(*box.span)) return;
  const Style& style = box.style();
  if (box.kind == BoxKind::kRowGroup || box.kind == BoxKind::kRow) {
    Path cells;
    if (has_background(style)) append_cells(box, cells);
    return paint_track(box, std::move(cells), parent);
  }
  const Rect rect = snapped(box.border_box());
  if (box.has_collapsed_borders) return paint_shape(*box.span, {rect}, {}, box.inset, parent);
  if (box.display == Display::kTableCell && box.children.empty() &&
      inherited_box_style(style).hides_empty_cells)
    return;
  paint_shape(*box.span, RoundedBox::of(style, rect), box.border, box.inset, parent);
}

void BoxParts::paint_fragment(const InlineFragment& fragment, Point corner, Node parent) {
  const Span& span = *fragment.span;
  if (!is_visible(span)) return;
  RoundedBox shape = RoundedBox::of(span.style, snapped(moved(fragment.rect, corner)));
  Edges border = borders(span.style);
  if (!fragment.has_left_edge) {
    border.left = 0;
    shape.radii[kTop] = shape.radii[kLeft] = {};
  }
  if (!fragment.has_right_edge) {
    border.right = 0;
    shape.radii[kRight] = shape.radii[kBottom] = {};
  }
  paint_shape(span, shape, border, insets(span.style, 0), parent);
  paint_box_outline(context_of(span, parent), shape);
}

void BoxParts::paint_track(const Box& track, Path cells, Node parent) {
  if (cells.empty()) return;
  const Rect rect = snapped(track.frame);
  defer(*track.span, clipped(context_of(*track.span, parent), std::move(cells)).parent,
        [rect](const Context& place) { add_background(place, {rect}); });
}

void BoxParts::paint_columns(const Box& table, Node parent) {
  const TableGrid& grid = *table.grid;
  for (Box* TableColumn::* const owner : {&TableColumn::group, &TableColumn::box}) {
    std::map<const Box*, Path> cells;
    for (const TableCell& cell : grid.cells) {
      const Box* track = grid.columns[cell.column].*owner;
      if (track != nullptr && is_visible(*track->span) && has_background(track->style()))
        cells[track].append(Path::rect(snapped(cell.box->frame)));
    }
    for (const TableColumn& column : grid.columns) {
      if (auto found = cells.extract(column.*owner))
        paint_track(*found.key(), std::move(found.mapped()), parent);
    }
  }
}

void BoxParts::paint_collapsed_borders(const Box& table, Node parent) const {
  if (!table.grid->collapses || !is_visible(*table.span)) return;
  const Context context = context_of(*table.span, parent);
  for (CollapsedRule rule : collapsed_rules(*table.grid)) {
    rule.rect = moved(rule.rect, table.content_corner);
    paint_collapsed_rule(context, rule);
  }
}

void BoxParts::paint_content(const Box& box, Node parent) {
  const Span& span = *box.span;
  const Context context = context_of(span, parent);
  if (box.kind == BoxKind::kReplaced) {
    const RoundedBox shape = RoundedBox::of(span.style, snapped(box.frame)).inside(box.inset);
    if (shape.rect.empty()) return;
    defer(span,
          shape.is_rounded() ? clipped(context, shape.outline()).parent : context.scene().add_group(parent),
          [shape](const Context& place) { paint_replaced(place, shape.rect); });
  } else if (box.kind == BoxKind::kBullet && is_visible(span)) {
    const InheritedBoxStyle& style = inherited_box_style(span.style);
    const Bullet bullet(passage_.fonts(span).primary(), style.has_marker_inside,
                        span.style.direction == Direction::kRtl);
    const Rect rect = snapped(moved(bullet.shape, box.content_corner));
    const double radius = rect.width / 2;
    Path path =
        style.list_style == ListStyle::kSquare ? Path::rect(rect) : Path::circle(rect.center(), radius);
    if (style.list_style == ListStyle::kCircle)
      path = Path::circle(rect.center(), radius + 0.5)
                 .append(Path::circle(rect.center(), std::max(0.0, radius - 0.5)));
    add_fill(context, std::move(path), span.style.color);
  } else if (box.formula && is_visible(span)) {
    paint_formula(box, parent);
  }
}

void BoxParts::paint_formula(const Box& box, Node parent) const {
  const Context context = context_of(*box.span, parent);
  const Formula& formula = *box.formula;
  if (formula.glyph) {
    const ShapePainter painter(context, box.frame);
    const Point origin = box.content_corner + formula.glyph_origin;
    for (const auto& [id, transform] : formula.glyph->parts) {
      if (!passage_.report().spend_items(context.element, kItemsPerElement)) return;
      add_glyph(context, *formula.glyph->font, id, Transform::translate(origin.x, origin.y) * transform,
                painter, PaintLayer::kFill);
    }
  }
  if (formula.rule && !formula.rule->empty())
    add_fill(context, Path::rect(snapped(moved(*formula.rule, box.content_corner))), context.style.color);
}

void BoxParts::paint_outline(const Box& box, Node parent) const {
  if (has_outline(box.style()) && is_visible(*box.span))
    paint_box_outline(context_of(*box.span, parent), RoundedBox::of(box.style(), snapped(box.frame)));
}

}  // namespace druse::svg::html
