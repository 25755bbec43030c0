#pragma once

#include <map>
#include <span>
#include <vector>

#include "svg/text/html/box.h"

namespace druse::svg::html {

/// CSS's inline layout of one paragraph box: wrapping, alignment and line heights.
class Paragraph {
 public:
  /// `block_widths` has the outer width of each of the box's inline blocks.
  Paragraph(const Passage& passage, const text::ShapedText& shaped, Box& box,
            std::span<const double> block_widths);

  /// That of the longest line, when wrapped at `limit`.
  double width_within(double limit) const;
  /// Sets the box's results and the places of its inline blocks, which must have been laid out.
  void lay_out(double width);

 private:
  enum class Break : std::uint8_t { kNever, kToFit, kAllowed };

  /// A cluster or an inline block.
  struct Item {
    const text::Cluster* cluster = nullptr;
    const Span* span = nullptr;  ///< For an inline block, the one around it.
    Box* block = nullptr;
    char32_t character = 0;
    double lead = 0;     ///< The margins and insets of the inline elements that begin here.
    double width = 0;    ///< Its own.
    double advance = 0;  ///< Both, and those of the elements that end here.
    Break break_before = Break::kNever;
  };

  /// How far something reaches above and below the line's baseline.
  struct Extent {
    double above = 0;
    double below = 0;
  };

  struct Line {
    std::size_t start = 0;
    std::size_t end = 0;
    double width = 0;  ///< Without the spaces at its end.
  };

  void add_item(const text::Cluster& cluster, Box* block, double width);
  static Break break_between(const Item& before, const Item& after);
  std::uint32_t character_after(const Item& item) const;
  Line line_from(std::size_t start, double limit, Break weakest) const;
  Extent glyph_extent(const Span& span) const;
  Extent line_extent(const Span& span) const;
  Extent block_extent(const Item& item) const;
  double rise(const Span& span) const;
  Extent extent_of(const Line& line) const;
  void place(const Line& line, Point origin, Extent extent);
  void add_fragments(const Item& item, Point origin,
                     std::map<std::uint32_t, InlineFragment>& fragments) const;

  const Passage& passage_;
  Box& box_;
  std::vector<Item> items_;
  mutable std::map<const Span*, double> rises_;
};

}  // namespace druse::svg::html
