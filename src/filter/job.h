#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "druse/filter.h"
#include "druse/geometry.h"

namespace druse::filter {

/// The pixels from `left` and `top` up to, but without, `right` and `bottom`.
struct PixelRect {
  std::int32_t left = 0;
  std::int32_t top = 0;
  std::int32_t right = 0;
  std::int32_t bottom = 0;

  constexpr std::int32_t width() const { return right - left; }
  constexpr std::int32_t height() const { return bottom - top; }
  constexpr bool empty() const { return right <= left || bottom <= top; }
  constexpr PixelRect moved(std::int32_t dx, std::int32_t dy) const {
    return {left + dx, top + dy, right + dx, bottom + dy};
  }
  constexpr PixelRect inflated(std::int32_t dx, std::int32_t dy) const {
    return empty() ? PixelRect{} : PixelRect{left - dx, top - dy, right + dx, bottom + dy};
  }
  constexpr PixelRect intersected(const PixelRect& other) const {
    const PixelRect common = {std::max(left, other.left), std::max(top, other.top),
                              std::min(right, other.right), std::min(bottom, other.bottom)};
    return common.empty() ? PixelRect{} : common;
  }
  constexpr PixelRect united(const PixelRect& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
  constexpr bool contains(const PixelRect& other) const {
    return other.empty() || intersected(other) == other;
  }
  Rect to_rect() const { return Rect::from_edges(left, top, right, bottom); }
  bool operator==(const PixelRect&) const = default;
};

/// The pixel grid that a filter works on: pixel = user * scale + offset, with both scales positive.
struct FilterSpace {
  /// Pixel coordinates are clamped to this, so that sums of a few cannot overflow.
  static constexpr std::int32_t kFarthest = 1 << 28;
  /// A length that only rounding error moved off the grid must not gain or lose a row of pixels.
  static constexpr double kSlackPx = 1e-3;

  Point scale = {1, 1};
  Point offset = {};

  /// The pixels that stand for a region or subregion.
  PixelRect pixels(const Rect& user) const;
  bool operator==(const FilterSpace&) const = default;
};

/// A place in a texture.
struct Slot {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  /// For a result, the layer of the array. For a source, which of the batch's source textures it is in.
  std::uint32_t layer = 0;

  bool operator==(const Slot&) const = default;
};

/// The pixels of one of a filter's grids that its sources are drawn for. See grid_plan.h.
struct SourceWindow {
  std::uint32_t grid = 0;
  FilterSpace space = {};
  PixelRect area = {};
};

/// One run of one filter.
struct FilterJob {
  const Filter* filter = nullptr;  ///< Null copies SourceGraphic.
  FilterSpace space = {};
  /// The pixels of filter space that each source's slot holds. Sources are transparent outside it.
  PixelRect source_area = {};
  /// SourceGraphic, and then the numbered sources; with `windows`, those of each in turn. Both spans are read
  /// only during the call that is given the job.
  std::span<const Slot> sources = {};
  /// The pixels of filter space to produce. Each is written, transparent ones too.
  PixelRect output_area = {};
  Slot result = {};
  /// A primitive that reads further than this from the pixel that it makes reads another grid. With 0, all is
  /// computed in `space`.
  std::int32_t max_reach_px = 0;
  /// Those of FilterPlan::add_source_windows(), in place of `source_area`.
  std::span<const SourceWindow> windows = {};
};

}  // namespace druse::filter
