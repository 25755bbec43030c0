#pragma once

#include <string>

#include "svg/style/box_style.h"
#include "text/font.h"

namespace druse::svg::html {

inline bool is_bullet(ListStyle style) {
  return style == ListStyle::kDisc || style == ListStyle::kCircle || style == ListStyle::kSquare;
}

/// The marker of an item in a numbered list, with the space after it.
std::string counter_text(ListStyle style, double number);

/// A bullet is a shape, whose size follows the font's.
struct Bullet {
  Bullet(const text::Font& font, bool is_inside, bool is_rtl);

  double advance = 0;
  Rect shape;  ///< From its left end on the baseline.
};

}  // namespace druse::svg::html
