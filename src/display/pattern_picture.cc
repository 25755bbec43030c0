#include "display/pattern_picture.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "filter/expression.h"

namespace druse::display {
namespace {

using filter::Interval;
using filter::PixelRect;

/// A picture along one axis: pixel = user * scale + offset.
struct Axis {
  double scale = 1;
  double offset = 0;
  Interval pixels;
  bool is_whole_cell = false;
};

Axis fit_axis(double cell, double scale, double offset, double seen_from, double seen_length,
              std::int32_t largest_whole_cell_px) {
  for (;; scale /= 2, offset /= 2) {
    const double cell_px = std::max(std::round(cell * scale), 1.0);
    const bool is_all_seen = !(seen_length * scale + 2 * kPictureMarginPx < cell_px);
    if (cell_px <= (is_all_seen ? kLargestPicturePx : largest_whole_cell_px)) {
      // Whole repeats bring the picture into view, where floats are finest.
      const double repeats_px = std::floor(seen_from / cell) * cell_px;
      return {cell_px / cell,
              std::isfinite(repeats_px) ? -repeats_px : 0,
              {0, filter::floor_pixel(cell_px)},
              true};
    }
    const filter::FilterSpace space = {{scale, 1}, {offset, 0}};
    const PixelRect shown = space.pixels({seen_from, 0, seen_length, 1});
    const std::int32_t margin = std::min(kPictureMarginPx, (kLargestPicturePx - shown.width()) / 2);
    if (!shown.empty() && shown.width() <= kLargestPicturePx)
      return {scale, offset, {shown.left - margin, shown.right + margin}};
  }
}

/// The cells that a picture holds along one axis. Each is stretched to begin and end between two pixels, so
/// that no pixel is shared and no seam shows. Those that it does not reach have no pixels.
std::array<Axis, 3> cells_of(const Axis& picture, double cell) {
  if (picture.is_whole_cell) return {{{picture.scale, 0, picture.pixels}}};
  const double cell_px = cell * picture.scale;
  const auto [begin, end] = picture.pixels;
  double index = std::floor((begin - picture.offset) / cell_px);
  std::array<Axis, 3> cells;
  for (Axis& piece : cells) {
    const double first = std::round(picture.offset + index * cell_px);
    const double past = std::round(picture.offset + ++index * cell_px);
    piece = {(past - first) / cell,
             first,
             {std::max(begin, filter::floor_pixel(first)), std::min(end, filter::floor_pixel(past))}};
  }
  return cells;
}

filter::SourceWindow window_of(const Axis& x, const Axis& y) {
  return {.space = {{x.scale, y.scale}, {x.offset, y.offset}},
          .area = {x.pixels.begin, y.pixels.begin, x.pixels.end, y.pixels.end}};
}

}  // namespace

Picture pattern_picture(Size cell, const filter::FilterSpace& space, const Rect& seen,
                        std::int32_t largest_whole_cell_px) {
  const Axis x =
      fit_axis(cell.width, space.scale.x, space.offset.x, seen.x, seen.width, largest_whole_cell_px);
  const Axis y =
      fit_axis(cell.height, space.scale.y, space.offset.y, seen.y, seen.height, largest_whole_cell_px);
  const filter::SourceWindow window = window_of(x, y);
  return {.wanted_scale = space.scale,
          .space = window.space,
          .area = window.area,
          .cell = cell,
          .is_whole_cell = {x.is_whole_cell, y.is_whole_cell}};
}

Picture whole_cell_picture(Size cell, Point scale, std::int32_t largest_side_px) {
  const auto side = [&](double side_px) {
    return static_cast<std::int32_t>(std::clamp<double>(std::round(side_px), 1, largest_side_px));
  };
  const PixelRect area = {0, 0, side(cell.width * scale.x), side(cell.height * scale.y)};
  return {.wanted_scale = scale,
          .space = {{area.right / cell.width, area.bottom / cell.height}},
          .area = area,
          .cell = cell,
          .is_whole_cell = {true, true}};
}

void round_to_shared_size(Picture& picture) {
  const auto rounded = [](std::int32_t side) {
    return static_cast<std::int32_t>(std::bit_ceil(static_cast<std::uint32_t>(side)));
  };
  picture.area = {0, 0, rounded(picture.area.right), rounded(picture.area.bottom)};
  picture.space = {{picture.area.right / picture.cell.width, picture.area.bottom / picture.cell.height}};
}

bool can_stand_for(const Picture& held, const Picture& wanted, const Rect& seen) {
  if (held.cell != wanted.cell || held.is_whole_cell != wanted.is_whole_cell ||
      !same_scale(held.space.scale, wanted.space.scale)) {
    return false;
  }
  if (held.repeats()) return true;
  PixelRect needed = held.space.pixels(seen).inflated(kPictureTapsPx, kPictureTapsPx);
  for (const bool vertical : {false, true}) {
    if (held.is_whole_cell[vertical ? 1 : 0])
      needed = filter::with_interval(needed, vertical, filter::along(held.area, vertical));
  }
  return !needed.empty() && held.area.contains(needed);
}

void add_pattern_jobs(const Picture& picture, PictureJobs& jobs) {
  const auto [scale, offset] = picture.space;
  const Axis across = {scale.x, offset.x, filter::along(picture.area, false), picture.is_whole_cell[0]};
  const Axis down = {scale.y, offset.y, filter::along(picture.area, true), picture.is_whole_cell[1]};
  for (const Axis& y : cells_of(down, picture.cell.height)) {
    for (const Axis& x : cells_of(across, picture.cell.width)) {
      const filter::SourceWindow window = window_of(x, y);
      if (window.area.empty()) continue;
      jobs.windows.push_back(window);
      jobs.add(window.area, jobs.windows.size() - 1);
    }
  }
}

}  // namespace druse::display
