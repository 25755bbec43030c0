#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "svg/text/passage.h"

namespace druse::svg::html {

struct Edges {
  double top = 0;
  double right = 0;
  double bottom = 0;
  double left = 0;

  double horizontal() const { return left + right; }
  double vertical() const { return top + bottom; }
};

/// Percentages refer to `containing_width`. An automatic margin counts as zero.
Edges margins(const Style& style, double containing_width);
/// Border and padding together.
Edges insets(const Style& style, double containing_width);
double border_width(const Style& style);

/// The narrowest that something can be without overflowing, and its width without wrapping.
struct Widths {
  double least = 0;
  double most = 0;
};

/// The background and border of an inline element on one line.
struct InlineFragment {
  const Span* span = nullptr;
  Rect rect;
};

/// A CSS box: an element's, or an anonymous one around a paragraph of inline content.
struct Box {
  const Span* span = nullptr;  ///< For a paragraph, that of the block around it.
  bool is_paragraph = false;
  bool is_marker = false;   ///< A paragraph that hangs to the left of its list item.
  std::uint32_t start = 0;  ///< A paragraph's first character, or the one that stands for an inline block.
  std::uint32_t end = 0;
  std::uint32_t first_cluster = 0;
  std::uint32_t cluster_count = 0;
  std::vector<Box> children = {};  ///< A paragraph's are its inline blocks.

  // The results of layout.
  std::optional<Widths> content_widths = {};
  Rect frame = {};  ///< Its border box, from the corner of its parent's.
  Edges margin = {};
  std::optional<double> baseline = {};                     ///< Of its last line, below the top of its frame.
  std::vector<std::optional<Point>> cluster_origins = {};  ///< Nothing for one that is not drawn.
  std::vector<InlineFragment> fragments = {};

  double outer_width() const { return frame.width + margin.horizontal(); }
  double outer_height() const { return frame.height + margin.vertical(); }
};

/// Reads the HTML in the passage's root into it, closes it, and shapes each paragraph into `shaped`.
Box build_boxes(Passage& passage, text::ShapedText& shaped);

}  // namespace druse::svg::html
