#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/format.h"
#include "typeset.h"

/// HTML labels of 100 by 60 px. A line of the test font is 10 px high, with its baseline at 8.
namespace druse::svg {

/// The class `r` gives a red background.
inline std::string label_markup(std::string_view style, std::string_view content) {
  return formatted(
      "<style>.r {{ background: red }}</style><foreignObject width='100' height='60'>"
      "<div xmlns='http://www.w3.org/1999/xhtml' style='{}'>{}</div></foreignObject>",
      style, content);
}

inline Typeset label(std::string_view style, std::string_view content) {
  return Typeset(label_markup(style, content));
}

/// The left end and baseline of each glyph.
using Places = std::vector<std::pair<double, double>>;

inline Places places(std::string_view style, std::string_view content) {
  Places found;
  for (const Rect& box : label(style, content).boxes()) found.emplace_back(box.x, box.bottom());
  return found;
}

/// The bounds of the shapes that are filled with red, in paint order.
inline Rects red_boxes(std::string_view style, std::string_view content) {
  const Typeset text = label(style, content);
  const Rects all = text.boxes();
  const std::vector<Color> colors = text.fill_colors();
  Rects found;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (colors[index] == kRed) found.push_back(all[index]);
  }
  return found;
}

}  // namespace druse::svg
