#include "display/filter_cutter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "display/shelf_packer.h"
#include "display/surface_block.h"
#include "filter/expression.h"

namespace druse::display {
namespace {

using filter::FilterJob;
using filter::FilterSpace;
using filter::PixelRect;
using filter::SourceWindow;

/// Of one source in all the windows of a job.
constexpr double kMostSourcePixels = 24 << 20;
/// Sources up to this size cost less to read at full resolution than to draw twice.
constexpr double kLargestSingleSourcePx = 2048;
constexpr double kLargestSingleSourceOfShortReachPx = 512;
/// A job that reads this many times its own pixels in one window gains too little from being cut.
constexpr double kMostWindowToOutput = 4;
constexpr int kMostPieceHalvings = 8;
constexpr int kMostScaleHalvings = 64;

double pixel_count(const PixelRect& area) { return static_cast<double>(area.width()) * area.height(); }

bool fits_in_atlas(const PixelRect& area) {
  return std::max(area.width(), area.height()) <= kLargestPicturePx;
}

/// The values of FilterJob::max_reach_px to try, in order, for sources whose longer side is `side_px`.
std::span<const std::int32_t> reaches_for(double side_px, bool is_short) {
  static constexpr auto kUsual = std::to_array({0, FilterSpace::kFarthest, 2048, 1024, 256, kShortReachPx});
  static constexpr auto kShort = std::to_array({0, kShortReachPx});
  if (is_short) return std::span(kShort).subspan(side_px <= kLargestSingleSourceOfShortReachPx ? 0 : 1);
  return std::span(kUsual).subspan(side_px <= kLargestSingleSourcePx ? 0 : 1);
}

/// As much of `reach` as a window of this size shows in its middle, where the most lies around it.
PixelRect middle_of(const PixelRect& reach, const PixelRect& window) {
  return window
      .moved((reach.left + reach.right - window.left - window.right) / 2,
             (reach.top + reach.bottom - window.top - window.bottom) / 2)
      .intersected(reach);
}

}  // namespace

std::optional<Picture> FilterCutter::add_picture(const FilterSpace& space, const Rect& seen,
                                                 const PictureOptions& options) const {
  const Rect drawn = content ? content->intersected(filter.region) : filter.region;
  for (int halvings = 0; halvings < kMostScaleHalvings; ++halvings) {
    const double factor = std::ldexp(1, -halvings);
    Picture picture = {.wanted_scale = space.scale, .space = {space.scale * factor, space.offset * factor}};
    const Point scale = picture.space.scale;
    const double side_px = std::max(drawn.width * scale.x, drawn.height * scale.y);
    const PixelRect shown = picture.space.pixels(seen);
    const std::int32_t margin =
        fits_in_atlas(shown.inflated(kPictureMarginPx + 1, kPictureMarginPx + 1)) ? kPictureMarginPx : 0;

    for (const std::int32_t max_reach_px : reaches_for(side_px, options.has_short_reach)) {
      if (plan.is_past_limit()) return std::nullopt;
      picture.max_reach_px = max_reach_px;
      picture.reach = picture.space.pixels(filter.region);
      if (content) {
        const FilterJob job = {.filter = &filter, .space = picture.space, .max_reach_px = max_reach_px};
        picture.reach = picture.reach.intersected(
            plan.result_area(job, *content).inflated(kPictureTapsPx, kPictureTapsPx));
      }
      if (shown.inflated(kPictureTapsPx, kPictureTapsPx).intersected(picture.reach).empty())
        return std::nullopt;
      if (options.is_part) {
        const std::size_t count = jobs.jobs.size();
        const std::int32_t most_margin = margin == 0 ? 0 : margin + 1;
        picture.area = middle_of(picture.reach, shown.inflated(most_margin, most_margin));
        if (!add_jobs(picture)) continue;
        jobs.truncate(count);
      }
      picture.area = shown.inflated(margin, margin).intersected(picture.reach);
      if (picture.area.empty()) return std::nullopt;
      if (add_jobs(picture)) return picture;
    }
  }
  return std::nullopt;
}

bool FilterCutter::add_jobs(const Picture& picture) const {
  const std::size_t count = jobs.jobs.size();
  const FilterJob job = {.filter = &filter,
                         .space = picture.space,
                         .output_area = picture.area,
                         .max_reach_px = picture.max_reach_px};
  if (fits_in_atlas(picture.area) && add_pieces(job, 0)) return true;
  jobs.truncate(count);
  return false;
}

bool FilterCutter::add_pieces(const FilterJob& job, int halvings) const {
  const PixelRect& area = job.output_area;
  const std::size_t first = jobs.windows.size();
  add_windows(job);
  const std::span windows = std::span(jobs.windows).subspan(first);
  if (fit_on_canvas(windows)) {
    jobs.add(area, first);
    return plan.fits(job, content);
  }
  const bool gains = std::ranges::all_of(windows, [&](const SourceWindow& window) {
    return pixel_count(window.area) <= kMostWindowToOutput * pixel_count(area);
  });
  jobs.windows.resize(first);
  if (!gains || halvings == kMostPieceHalvings || plan.is_past_limit()) return false;

  const bool vertical = area.height() >= area.width();
  const auto [begin, end] = filter::along(area, vertical);
  const std::int32_t middle = begin + (end - begin) / 2;
  return std::ranges::all_of(std::array{filter::Interval{begin, middle}, filter::Interval{middle, end}},
                             [&](filter::Interval half) {
                               FilterJob piece = job;
                               piece.output_area = filter::with_interval(area, vertical, half);
                               return add_pieces(piece, halvings + 1);
                             });
}

void FilterCutter::add_windows(const FilterJob& job) const {
  // A source that is no larger than the output is seldom worth the work of tracing what reaches that.
  if (job.max_reach_px == 0 && surface_count == 1) {
    PixelRect drawn = job.space.pixels(filter.region);
    if (content)
      drawn = drawn.intersected(job.space.pixels(*content).inflated(kPictureTapsPx, kPictureTapsPx));
    if (drawn.empty()) return;
    if (job.output_area.contains(drawn)) return jobs.windows.push_back({.space = job.space, .area = drawn});
  }
  plan.add_source_windows(job, content, jobs.windows);
}

bool FilterCutter::fit_on_canvas(std::span<SourceWindow> windows) const {
  std::ranges::sort(windows, {},
                    [](const SourceWindow& window) { return std::pair(-window.area.height(), window.grid); });
  ShelfPacker packer(kLargestPicturePx, kLargestPicturePx);
  double pixels = 0;
  for (const SourceWindow& window : windows) {
    const SurfaceBlock block(window.area, surface_count);
    if (!packer.can_hold(block.width(), block.height())) return false;
    packer.place(block.width(), block.height());
    pixels += pixel_count(window.area);
  }
  return packer.pages() == 1 && pixels <= kMostSourcePixels;
}

}  // namespace druse::display
