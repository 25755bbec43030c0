#pragma once

#include <functional>
#include <vector>

#include "svg/text/html/rounded_box.h"

namespace druse::svg::html {

/// Draws each part of a box but its text. The caller chooses the order, and the node that each goes under.
class BoxParts {
 public:
  explicit BoxParts(const Passage& passage) : passage_(passage) {}

  /// The background of the foreignObject itself.
  void paint_viewport(const Rect& port, Node parent);
  /// Shadows, background and borders.
  void paint_frame(const Box& box, Node parent);
  void paint_fragment(const InlineFragment& fragment, Point corner, Node parent);
  void paint_columns(const Box& table, Node parent);
  void paint_collapsed_borders(const Box& table, Node parent) const;
  /// An image, a bullet, or a formula's own glyphs and rules.
  void paint_content(const Box& box, Node parent);
  void paint_outline(const Box& box, Node parent) const;
  /// Call it once, when all has been asked for.
  void finish();

 private:
  Context context_of(const Span& span, Node parent) const { return passage_.context_of(span).under(parent); }
  void paint_shape(const Span& span, const RoundedBox& shape, const Edges& border, const Edges& inset,
                   Node parent);
  /// The background of a row, a column or a group of them shows only behind its cells.
  void paint_track(const Box& track, Path cells, Node parent);
  void paint_formula(const Box& box, Node parent) const;
  /// Images and `svg` elements may hold labels of their own, so they are drawn by finish(), outside the
  /// recursion over this label's boxes. The nesting limit does not count that.
  void defer(const Span& span, Node group, std::function<void(const Context&)> paint);

  struct Deferred {
    const Span* span = nullptr;
    Node group;
    std::function<void(const Context&)> paint;
  };

  const Passage& passage_;
  std::vector<Deferred> deferred_;
};

}  // namespace druse::svg::html
