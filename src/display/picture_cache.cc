#include "display/picture_cache.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <utility>

#include "base/format.h"
#include "display/content_bounds.h"

namespace druse::display {
namespace {

using filter::FilterSpace;
using filter::PixelRect;

/// A picture holds this much more than is seen, so that small pans reuse it.
constexpr std::int32_t kMarginPx = 32;
/// How far a picture's sampling reaches.
constexpr std::int32_t kTapsPx = 2;
constexpr double kMostPixels = 24 << 20;
/// Content sets a picture's size only in a region this much larger, since edits then change that size.
constexpr double kLeastRegionToContent = 8;
constexpr double kLeastUncutShare = 0.99;
constexpr int kMostHalvings = 64;
/// A pattern's cell up to this size is drawn whole. Of a larger one, only what is seen.
constexpr std::int32_t kLargestWholeCellPx = 2048;
/// Past this, the floats that sample a cell can no longer tell its pixels apart.
constexpr double kLargestCellPx = 1 << 22;
/// Past this many sizes of one pattern in a frame, sizes are rounded up to powers of two and shared.
constexpr std::uint32_t kMostExactSizes = 4;
// The CPU's share of the filter work: for looking at a use, at each of its ancestors, and at a held picture.
constexpr double kUseWork = 1024;
constexpr double kAncestorWork = 32;
constexpr double kSearchWork = 64;

Rect to_rect(const PixelRect& area) { return Rect::from_edges(area.left, area.top, area.right, area.bottom); }

Point axis_scales(const Transform& map) { return {std::hypot(map.a, map.b), std::hypot(map.c, map.d)}; }

bool same_scale(Point a, Point b) {
  return std::abs(a.x - b.x) <= 1e-9 * a.x && std::abs(a.y - b.y) <= 1e-9 * a.y;
}

bool is_whole(Point pixels) {
  return std::abs(std::remainder(pixels.x, 1)) + std::abs(std::remainder(pixels.y, 1)) <
         FilterSpace::kSlackPx;
}

/// Whether it makes hard edges or fine detail on the grid of pixels, which resampling would not move right.
bool shows_the_grid(const fe::Primitive& primitive) {
  if (const auto* transfer = std::get_if<fe::ComponentTransfer>(&primitive.operation)) {
    return std::ranges::contains(transfer->functions, fe::TransferFunction::Type::kDiscrete,
                                 &fe::TransferFunction::type);
  }
  return std::holds_alternative<fe::Tile>(primitive.operation) ||
         std::holds_alternative<fe::Lighting>(primitive.operation);
}

bool fits(const PixelRect& area, std::size_t copies) {
  if (area.empty()) return true;
  if (std::max(area.width(), area.height()) > kLargestPicturePx) return false;
  const std::uint32_t columns = source_columns(copies, aligned_side(area.width()));
  const std::size_t rows = (copies + columns - 1) / columns;
  return rows * aligned_side(area.height()) <= kLargestPicturePx &&
         static_cast<double>(area.width()) * area.height() <= kMostPixels;
}

/// As much of `reach` as a window of this size shows in its middle, where the most lies around it.
PixelRect middle_of(const PixelRect& reach, const PixelRect& window) {
  return window
      .moved((reach.left + reach.right - window.left - window.right) / 2,
             (reach.top + reach.bottom - window.top - window.bottom) / 2)
      .intersected(reach);
}

/// A stretch of a repeating cell along one axis. It may run past the cell's end, and so wrap round.
struct Stretch {
  std::int32_t first = 0;
  std::int32_t length = 0;
};

/// The stretch that holds the cell's pixels from `low` to `high`, which may be many repeats away.
Stretch stretch_over(double low, double high, std::int32_t period, std::int32_t margin) {
  const double first = std::floor(low) - margin;
  const double length = std::ceil(high) + margin - first;
  if (period <= kLargestWholeCellPx || !(length < period)) return {0, period};
  const double wrapped = std::clamp(first - std::floor(first / period) * period, 0.0, period - 1.0);
  return {static_cast<std::int32_t>(wrapped), static_cast<std::int32_t>(length)};
}

PixelRect cell_window(const Rect& seen, Size cell, const PixelRect& period, std::int32_t margin) {
  const Rect pixels =
      Transform::scale(period.right / cell.width, period.bottom / cell.height).map_bounds(seen);
  const Stretch x = stretch_over(pixels.x, pixels.right(), period.right, margin);
  const Stretch y = stretch_over(pixels.y, pixels.bottom(), period.bottom, margin);
  return {x.first, y.first, x.first + x.length, y.first + y.length};
}

bool covers(Stretch held, Stretch wanted, std::int32_t period) {
  return held.length == period ||
         (wanted.first - held.first + period) % period + wanted.length <= held.length;
}

bool covers(const PixelRect& held, const PixelRect& wanted, const PixelRect& period) {
  return covers({held.left, held.width()}, {wanted.left, wanted.width()}, period.right) &&
         covers({held.top, held.height()}, {wanted.top, wanted.height()}, period.bottom);
}

}  // namespace

std::uint32_t source_columns(std::size_t sources, std::uint32_t width) {
  const auto square = static_cast<std::uint32_t>(std::ceil(std::sqrt(static_cast<double>(sources))));
  return std::min(square, kLargestPicturePx / std::max(width, 1U));
}

void PictureCache::clear() {
  pictures_.clear();
  std::ranges::fill(states_, OffscreenState{});
}

Status PictureCache::plan(const View& view, const PixelRect& target, double quality, bool is_part) {
  // Room for all that a later view may bring into sight.
  const std::size_t most = 2 * offscreens_.use_count();
  if (bindings_.capacity() < offscreens_.use_count()) {
    pictures_.reserve(most);
    jobs_.reserve(most + 8);
    bindings_.reserve(most);
  }
  states_.resize(offscreens_.size());
  contents_.resize(offscreens_.size());
  for (OffscreenState& state : states_) state.rounds = 0;
  jobs_.clear();
  bindings_.clear();
  ++frame_;
  quality_ = quality;
  is_part_ = is_part;
  visit({kOnTarget, view.transform, target, view.pixel_ratio});
  if (!std::exchange(nests_too_deep_, false)) return plan_.check_work();
  return fail(ErrorCode::kLimit,
              formatted("filters and patterns nest past the limit of {} levels", kMostOffscreenNesting));
}

std::uint32_t PictureCache::visit(const Host& host) {
  std::uint32_t level = 0;
  for (const OffscreenUse& use : offscreens_.uses_in(host.id)) {
    plan_.add_work(kUseWork + kAncestorWork * list_.depth());
    nests_too_deep_ = nests_too_deep_ || nesting_ == kMostOffscreenNesting;
    if (nests_too_deep_ || plan_.is_past_limit()) break;
    std::uint32_t picture = kNone;
    if (const auto local = list_.transform_in(host.id, use.node); local && !host.area.empty()) {
      const Transform to_pixels = host.to_pixels * *local;
      picture = use.part == Part::kFilterResult ? show_filter(use, host, to_pixels)
                                                : show_pattern(use, host, to_pixels);
    }
    bindings_.push_back({&use, picture});
    if (picture != kNone) level = std::max(level, pictures_[picture].level);
  }
  return level;
}

bool PictureCache::is_current(const Picture& picture, const Host& host) {
  return picture.pixel_ratio == host.pixel_ratio &&
         picture.revision >= offscreens_.last_change(picture.offscreen);
}

void PictureCache::confirm(std::uint64_t frame) {
  for (Picture& picture : pictures_) {
    if (picture.unconfirmed_since <= frame && frame <= picture.frame) picture.unconfirmed_since = 0;
  }
}

void PictureCache::reuse(std::uint32_t index) {
  Picture& picture = pictures_[index];
  const std::uint64_t last_shown = std::exchange(picture.frame, frame_);
  if (last_shown == frame_) return;
  picture.level = 0;
  if (picture.unconfirmed_since == 0) return;
  if (last_shown + 1 != frame_) picture.unconfirmed_since = frame_;
  schedule(index);
}

std::uint32_t PictureCache::add(Picture picture, const Host& host) {
  picture.unconfirmed_since = needs_confirmation_ ? frame_ : 0;
  picture.revision = offscreens_.revision();
  picture.frame = frame_;
  picture.pixel_ratio = host.pixel_ratio;
  std::uint32_t& first = states_[picture.offscreen].first_picture;
  std::uint32_t index = first;
  // A pattern's other sizes may yet be wanted in this frame.
  const auto is_kept = [&](const Picture& old) {
    return old.frame == frame_ || (!old.period.empty() && old.frame + 1 == frame_ && is_current(old, host));
  };
  while (index != kNone && is_kept(pictures_[index])) index = pictures_[index].next;
  if (index == kNone) {
    index = static_cast<std::uint32_t>(pictures_.size());
    picture.next = std::exchange(first, index);
    pictures_.push_back(picture);
  } else {
    Picture& old = pictures_[index];
    picture.next = old.next;
    if (picture.area.width() <= old.room.width() && picture.area.height() <= old.room.height()) {
      picture.slot = old.slot;
      picture.room = old.room;
    }
    old = picture;
  }
  schedule(index);
  return index;
}

void PictureCache::schedule(std::uint32_t index) {
  const Picture& picture = pictures_[index];
  OffscreenState& state = states_[picture.offscreen];
  assert(!state.open);
  const std::size_t first_job = jobs_.size();
  PixelRect drawn;
  const auto add_job = [&](PictureJob job) {
    job.picture = index;
    job.round = state.rounds++;
    drawn = drawn.united(job.source_area);
    jobs_.push_back(job);
  };
  const PixelRect& area = picture.area;
  if (picture.period.empty()) {
    add_job({.filter = offscreens_[picture.offscreen].filter.get(),
             .source_area = picture.source_area,
             .output_area = area});
  } else {
    // An area that wraps round the cell is up to four pieces of it.
    for (const std::int32_t y : {0, picture.period.bottom}) {
      for (const std::int32_t x : {0, picture.period.right}) {
        const PixelRect piece = area.moved(-x, -y).intersected(picture.period);
        if (piece.empty()) continue;
        add_job({.source_area = piece,
                 .output_area = piece,
                 .offset = {static_cast<std::uint32_t>(piece.left + x - area.left),
                            static_cast<std::uint32_t>(piece.top + y - area.top)}});
      }
    }
  }
  const std::size_t end_job = jobs_.size();

  // The visit may move the pictures.
  const auto [scale, offset] = picture.space;
  state.open = true;
  ++nesting_;
  const std::uint32_t level =
      1 +
      visit({picture.offscreen, {scale.x, 0, 0, scale.y, offset.x, offset.y}, drawn, picture.pixel_ratio});
  --nesting_;
  state.open = false;
  pictures_[index].level = level;
  for (std::size_t job = first_job; job < end_job; ++job) jobs_[job].level = level;
}

const PictureCache::Content& PictureCache::content_of(const OffscreenUse& use, const Filter& filter) {
  Content& content = contents_[use.filter];
  if (content.revision >= offscreens_.last_change(use.filter)) return content;
  // The bounds only save work, so a frame that is drawn again after edits can do without.
  const std::optional<Rect> bounds =
      list_.is_current() ? content_bounds(list_.store(), use.node) : std::nullopt;
  const auto area = [](const Rect& rect) { return rect.width * rect.height; };
  const bool small = bounds && offscreens_[use.filter].surface_count == 1 &&
                     kLeastRegionToContent * area(*bounds) < area(filter.region);
  const bool cut = bounds && area(bounds->intersected(filter.region)) < kLeastUncutShare * area(*bounds);
  return content = {offscreens_.revision(), small ? bounds : std::nullopt,
                    cut || offscreens_[use.filter].has_hard_edges ||
                        std::ranges::any_of(filter.primitives, shows_the_grid)};
}

bool PictureCache::fit_sources(filter::FilterJob& job, const PixelRect& drawn, std::size_t sources) {
  if (!fits(job.output_area, 1)) return false;
  job.source_area = job.space.pixels(job.filter->region).intersected(drawn);
  // A source that is no larger than the output is seldom worth the work of tracing what reaches that.
  if (sources > 1 || !job.output_area.contains(job.source_area))
    job.source_area = plan_.source_area(*job.filter, job.space, job.output_area).intersected(drawn);
  return fits(job.source_area, sources) && plan_.fits(job);
}

std::uint32_t PictureCache::show_filter(const OffscreenUse& use, const Host& host,
                                        const Transform& to_pixels) {
  const Filter& filter = *offscreens_[use.filter].filter;
  const Point scale = axis_scales(to_pixels);
  const std::optional<Transform> to_user = to_pixels.inverse();
  // What is left of the map without its scales. If it is a quarter turn or a flip, the two grids of pixels
  // agree.
  const auto unturn = (to_pixels * Transform::scale(1 / scale.x, 1 / scale.y)).inverse();
  if (!to_user || !unturn || filter.primitives.empty()) return kNone;
  const Rect seen = to_user->map_bounds(to_rect(host.area));
  const auto needed_in = [&](const FilterSpace& space, const PixelRect& reach, std::int32_t margin) {
    return space.pixels(seen).inflated(margin, margin).intersected(reach);
  };

  const Point offset = unturn->apply_to_vector({to_pixels.e, to_pixels.f});
  const Content& known = content_of(use, filter);
  const auto can_move = [&](const Picture& held) {
    return !known.shows_grid || held.space.scale != held.wanted_scale || is_whole(offset - held.space.offset);
  };
  if (const std::uint32_t index = states_[use.filter].first_picture; index != kNone) {
    const Picture& held = pictures_[index];
    if (held.frame == frame_) return index;
    if (is_current(held, host) && same_scale(held.wanted_scale, scale) && can_move(held) &&
        held.area.contains(needed_in(held.space, held.reach, kTapsPx))) {
      reuse(index);
      return index;
    }
  }

  const std::size_t sources = offscreens_[use.filter].surface_count;
  const std::optional<Rect>& content = known.small_bounds;
  for (int halvings = 0; halvings < kMostHalvings && !plan_.is_past_limit(); ++halvings) {
    const double factor = std::ldexp(quality_, -halvings);
    filter::FilterJob job = {.filter = &filter, .space = {scale * factor, offset * factor}};
    PixelRect reach = job.space.pixels(filter.region);
    const PixelRect drawn = content ? job.space.pixels(*content).inflated(kTapsPx, kTapsPx) : reach;
    if (content)
      reach = reach.intersected(plan_.result_area(filter, job.space, drawn).inflated(kTapsPx, kTapsPx));
    if (needed_in(job.space, reach, kTapsPx).empty()) break;
    if (is_part_) {
      job.output_area = middle_of(reach, job.space.pixels(seen).inflated(kMarginPx + 1, kMarginPx + 1));
      if (!fit_sources(job, drawn, sources)) continue;
    }
    job.output_area = needed_in(job.space, reach, kMarginPx);
    if (!fit_sources(job, drawn, sources)) continue;

    return add({.offscreen = use.filter,
                .wanted_scale = scale,
                .space = job.space,
                .area = job.output_area,
                .source_area = job.source_area,
                .reach = reach},
               host);
  }
  return kNone;
}

std::uint32_t PictureCache::show_pattern(const OffscreenUse& use, const Host& host,
                                         const Transform& to_pixels) {
  const OffscreenId id = offscreens_.shown_by(use);
  const PatternPaint& paint = use.pattern;
  const std::optional<Transform> to_cell = (to_pixels * paint.transform).inverse();
  const bool in_sight =
      !to_pixels.map_bounds(use.bounds).inflated(1, 1).intersected(to_rect(host.area)).empty();
  if (id == kOnTarget || states_[id].open || !to_cell || !in_sight) return kNone;

  // All of the host counts as seen, so that every shape with this paint can share the picture.
  const Rect seen = to_cell->map_bounds(to_rect(host.area));
  const Point scale = axis_scales(to_pixels * paint.transform);
  if (!std::isfinite(paint.cell.width * scale.x + paint.cell.height * scale.y)) return kNone;
  std::uint32_t sizes = 0;
  PixelRect period;
  for (int halvings = 0; halvings == 0 || !fits(cell_window(seen, paint.cell, period, kMarginPx), 1);
       ++halvings) {
    const auto side = [&](double pixels) {
      return static_cast<std::int32_t>(
          std::clamp(std::round(std::ldexp(pixels * quality_, -halvings)), 1.0, kLargestCellPx));
    };
    period = {0, 0, side(paint.cell.width * scale.x), side(paint.cell.height * scale.y)};
  }
  const auto scale_of = [&](const PixelRect& size) {
    return Point{size.right / paint.cell.width, size.bottom / paint.cell.height};
  };
  const auto find_held = [&] {
    const PixelRect needed = cell_window(seen, paint.cell, period, kTapsPx);
    for (std::uint32_t index = states_[id].first_picture; index != kNone; index = pictures_[index].next) {
      const Picture& held = pictures_[index];
      plan_.add_work(kSearchWork);
      if (held.frame == frame_) ++sizes;
      if (held.period != period || held.space.scale != scale_of(period) || !is_current(held, host) ||
          !covers(held.area, needed, period)) {
        continue;
      }
      reuse(index);
      return index;
    }
    return kNone;
  };
  std::uint32_t index = find_held();
  if (index == kNone && sizes >= kMostExactSizes &&
      std::max(period.right, period.bottom) <= kLargestWholeCellPx) {
    const auto rounded = [](std::int32_t side) {
      return static_cast<std::int32_t>(std::bit_ceil(static_cast<std::uint32_t>(side)));
    };
    period = {0, 0, rounded(period.right), rounded(period.bottom)};
    index = find_held();
  }
  if (index != kNone) return index;

  const PixelRect area = cell_window(seen, paint.cell, period, kMarginPx);
  return add(
      {.offscreen = id, .wanted_scale = scale, .space = {scale_of(period)}, .area = area, .period = period},
      host);
}

}  // namespace druse::display
