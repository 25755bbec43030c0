#pragma once

#include <span>
#include <vector>

#include "svg/text/html/box.h"

namespace druse::svg::html {

/// A paragraph as a row of items, and the ways to break it into lines.
/// https://www.w3.org/TR/css-text-3/#line-breaking
class Paragraph {
 public:
  enum class Break : std::uint8_t { kNever, kToFit, kAllowed };

  /// A cluster or a box.
  struct Item {
    const text::Cluster* cluster = nullptr;
    const Span* span = nullptr;  ///< For a box, the one around it.
    Box* box = nullptr;
    char32_t character = 0;
    double lead = 0;     ///< The margins and insets of the inline elements that begin here.
    double width = 0;    ///< Its own.
    double advance = 0;  ///< Both, and those of the elements that end here.
    Break break_before = Break::kNever;

    bool is_out_of_flow() const { return box != nullptr && box->is_out_of_flow; }
    /// Whether it takes no room at the end of a line.
    bool hangs() const {
      const WhiteSpace mode = span->style.white_space;
      return character == U'\n' || is_out_of_flow() ||
             (character == U' ' && mode != WhiteSpace::kPre && mode != WhiteSpace::kBreakSpaces);
    }
  };

  struct Line {
    std::size_t start = 0;
    std::size_t end = 0;
    double width = 0;  ///< Without what hangs at its end.
  };

  /// `box_widths` has the outer width of each of the box's children. Percentages refer to `width`.
  Paragraph(const Passage& passage, const text::ShapedText& shaped, Box& box,
            std::span<const double> box_widths, double width = 0);

  std::span<const Item> items() const { return items_; }
  /// Whether an item is the first or the last thing in an inline element.
  static bool starts(const Span& span, const Item& item) { return span.start == item.cluster->character; }
  bool ends(const Span& span, const Item& item) const;
  /// Of the line that begins at this item.
  double indent_at(std::size_t start) const { return start == 0 ? indent_ : 0; }

  Line line_from(std::size_t start, double limit, Break weakest) const;
  /// That of the longest line, when wrapped at `limit`.
  double width_within(double limit) const;

 private:
  void add_item(const text::Cluster& cluster, Box* box, double width);
  static Break break_between(const Item& before, const Item& after);

  const Passage& passage_;
  const Box& box_;
  double indent_;
  std::vector<Item> items_;
};

/// Tools size a label's box from a browser's measure of it, which is rounded.
inline constexpr double kWrapTolerancePx = 1.0 / 32;

}  // namespace druse::svg::html
