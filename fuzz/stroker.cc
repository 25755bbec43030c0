// The input is numbers, a semicolon and path data. The numbers are the width, cap, join, miter limit, dash
// offset and then the dashes.

#include <algorithm>
#include <cmath>

#include "checks.h"
#include "css/ascii.h"
#include "encoding/encoding.h"
#include "geometry/dash.h"
#include "geometry/stroke.h"
#include "geometry/stroke_bounds.h"
#include "svg/syntax/number_list.h"
#include "svg/syntax/path_data.h"
#include "targets.h"

namespace druse::fuzz {
namespace {

/// Callers of the stroker bound the dashes too.
constexpr double kMostDashes = 200;

StrokeStyle read_style(std::string_view text) {
  svg::NumberScanner scanner(text);
  const auto choice = [&](int last) {
    return static_cast<int>(std::clamp<double>(scanner.number().value_or(0), 0, last));
  };
  StrokeStyle style = {.width = scanner.number().value_or(1),
                       .cap = static_cast<LineCap>(choice(2)),
                       .join = static_cast<LineJoin>(choice(3)),
                       .miter_limit = scanner.number().value_or(4)};
  style.dash_offset = scanner.number().value_or(0);
  while (const std::optional<double> dash = scanner.number()) style.dashes.push_back(*dash);
  return style;
}

/// How far the control points reach from the origin. It is infinite if one is not a number.
double reach_of(const Path& path) {
  double reach = 0;
  for (const Segment& segment : path) {
    for (const Point point : std::span(segment.points).first(segment.degree() + 1)) {
      const double distance = std::hypot(point.x, point.y);
      reach = std::isnan(distance) ? HUGE_VAL : std::max(reach, distance);
    }
  }
  return reach;
}

}  // namespace

void stroker(std::string_view input) {
  StrokeStyle style = read_style(css::take_until(input, ';'));
  const Path path = svg::parse_path_data(input).path;
  if (!(geometry::dash_count(path, style) <= kMostDashes)) style.dashes.clear();

  const Path dashes = geometry::dash(path, style);
  double subpaths = 0;
  for (const Segment& segment : dashes) subpaths += segment.verb == Verb::kMove ? 1 : 0;
  if (geometry::is_dashed(style))
    require(subpaths <= 3 * geometry::dash_count(path, style), "dashes are about as many as estimated");
  encoding::encode_stroke(dashes);
  geometry::stroke_bounds(path, style, Transform::rotate(30));

  const Path outline = geometry::stroke(path, style, style.width / 100);
  const double reach = reach_of(path) + style.width * std::max(style.miter_limit, 2.0);
  if (style.width > 1e-9 && reach < 1e12)
    require(reach_of(outline) <= 4 * reach, "an outline is finite, and stays near its path");
}

}  // namespace druse::fuzz
