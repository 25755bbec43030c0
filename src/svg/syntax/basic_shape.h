#pragma once

#include <functional>
#include <optional>

#include "css/numeric.h"
#include "druse/paint.h"
#include "druse/path.h"

namespace druse::svg {

/// A CSS `<position>`: offsets from the top left corner of a box, or from the opposite edges.
struct Position {
  css::Length x;
  css::Length y;
  bool from_right = false;
  bool from_bottom = false;

  static Position center() { return {css::Length::percent(50), css::Length::percent(50)}; }
  Point resolve(const Rect& box) const;
};

/// A `<basic-shape>` of CSS Shapes.
struct BasicShape {
  std::function<Path(const Rect& reference_box)> outline;
  FillRule rule = FillRule::kNonZero;
};

/// The forms with one or two values.
std::optional<Position> read_short_position(css::Reader& reader, const css::Units& units);
/// Also those with offsets from edges, such as "right 10px top 20px".
std::optional<Position> read_position(css::Reader& reader, const css::Units& units);
/// inset(), rect(), xywh(), circle(), ellipse(), polygon() or path().
std::optional<BasicShape> read_basic_shape(css::Reader& reader, const css::Units& units);

}  // namespace druse::svg
