#pragma once

#include "svg/text/html/box.h"

namespace druse::svg::html {

/// The content box that a box stands in. Its height may depend on the content.
struct Container {
  double width = 0;
  std::optional<double> height = std::nullopt;
};

/// What the style says of one dimension of a content box.
struct Sizing {
  std::optional<double> size = std::nullopt;
  double least = 0;
  double most = kUnlimited;

  double clamp(double value) const { return std::max(least, std::min(value, most)); }
};

/// A size for the content box, from one for the box that `box-sizing` names. A percentage counts as automatic
/// when it has no `base`.
std::optional<double> content_size(const Box& box, const OptionalLength& length, std::optional<double> base,
                                   double inset);
Sizing height_sizing(const Box& box, Container container);

/// Sizes boxes, and hands their content to the algorithm of its kind.
///
/// A parent may measure a child several times, and then resize it. A box remembers what each Space gave, and
/// resizing does no more than note the new Space. place() then goes down the tree once, and arranges each box
/// that was last arranged for another. So nesting flex boxes and tables does not multiply the work.
class Layout {
 public:
  Layout(const Passage& passage, const text::ShapedText& shaped) : passage_(passage), shaped_(shaped) {}

  const Passage& passage() const { return passage_; }
  const text::ShapedText& shaped() const { return shaped_; }
  /// Counts steps of work against the load limits. False once the load has failed.
  bool spend(const Box& box, std::uint64_t steps) const;

  /// https://www.w3.org/TR/css-sizing-3/#intrinsic-sizes
  Widths content_widths(Box& box);
  /// Of the margin box, within the widths that the style states.
  Widths outer_widths(Box& box);
  Sizing width_sizing(Box& box, std::optional<double> containing_width);
  /// The width of the content box in `available` room, which it fills or else shrinks to fit its content.
  double content_width(Box& box, Container container, double available, bool fills);

  /// Gives a box its margins and the size of its frame, for a content box of this width.
  void lay_out(Box& box, Container container, double width);
  /// Changes the height of the content box of one that has been laid out. Percentages inside refer to the new
  /// height if it `is_definite`.
  static void resize(Box& box, double height, bool is_definite);
  /// Makes the frames of the box's children those of its present Space.
  void settle(Box& box);

 private:
  Widths measure_widths(Box& box);
  Content measure(Box& box, const Space& space);
  Content arrange(Box& box, const Space& space);

  const Passage& passage_;
  const text::ShapedText& shaped_;
};

// The algorithms. Each `arrange` lays out the children of a box, and places them in its content box.

Widths block_widths(Layout& layout, Box& box);
Content arrange_blocks(Layout& layout, Box& box, const Space& space);
Widths paragraph_widths(Layout& layout, Box& box);
Content arrange_paragraph(Layout& layout, Box& box, const Space& space);
Widths flex_widths(Layout& layout, Box& box);
Content arrange_flex(Layout& layout, Box& box, const Space& space);
/// The share of a flex container's free space that goes to the left of and above an absolute child.
Point flex_static_shares(const Box& box, const Box& child);
Widths table_widths(Layout& layout, Box& box);
Content arrange_table(Layout& layout, Box& box, const Space& space);
Content arrange_formula(Layout& layout, Box& box, const Space& space);

/// Lays out the root of a foreignObject in `port`, with its positioned boxes. All frames end in user space.
void place(Layout& layout, Box& root, const Rect& port);

}  // namespace druse::svg::html
