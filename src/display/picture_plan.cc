#include "display/picture_plan.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/try.h"

namespace druse::display {
namespace {

using filter::Slot;

constexpr std::uint32_t kLeastSidePx = 256;
constexpr std::uint32_t kUsualPageSidePx = 2048;
constexpr std::uint32_t kUsualCanvasSidePx = 4096;
constexpr std::uint32_t kLargestSidePx = kLargestPicturePx;
/// WebGPU's default limit for the layers of a texture.
constexpr std::uint64_t kMostPages = 256;
/// A frame whose pictures need more than this, whatever the cap, draws them at a lower resolution.
constexpr std::uint64_t kMostResultBytes = 1U << 30U;

struct Extent {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  double area() const { return static_cast<double>(width) * height; }
};

Extent extent_of(const filter::PixelRect& area) {
  return {static_cast<std::uint32_t>(area.width()), static_cast<std::uint32_t>(area.height())};
}

/// One surface of a job on the canvas, with its padding.
Extent cell_of(const PictureJob& job) {
  const auto [width, height] = extent_of(job.source_area);
  return {aligned_side(width), aligned_side(height)};
}

std::uint32_t square_side(double area, std::uint32_t most) {
  return std::bit_ceil(static_cast<std::uint32_t>(std::clamp<double>(std::sqrt(area), kLeastSidePx, most)));
}

/// With room to spare, so that frames much like this one create nothing.
std::uint32_t roomy(std::uint32_t side) {
  return std::min((side + side / 8 + 255) / 256 * 256, kLargestSidePx);
}

}  // namespace

PicturePlan::PicturePlan(DisplayList& list, const RendererOptions& options, bool needs_confirmation)
    : offscreens_(list.offscreens()),
      cap_bytes_(options.max_cache_bytes),
      cache_(list, filters_, needs_confirmation) {
  filters_.set_max_work(options.max_filter_work);
}

void PicturePlan::clear() {
  cache_.clear();
  atlas_packer_ = {atlas_.width, atlas_.height};
  holds_old_pictures_ = false;
}

Status PicturePlan::plan(const View& view, std::uint32_t width_px, std::uint32_t height_px,
                         std::optional<Point> part_origin) {
  batches_.clear();
  draws_.clear();
  filters_.clear();
  // Its bindings are empty too, unless a use of a pattern that is not in the scene has just gone.
  if (offscreens_.size() == 1 && offscreens_.use_count() == 0 && bindings().empty()) return {};
  const double scale = view.transform.determinant();
  if (std::abs(std::exchange(last_view_, view.transform).determinant() - scale) > 1e-9 * std::abs(scale))
    clear();

  // All the parts of a picture filter on its one grid of pixels.
  const Point origin = part_origin.value_or(Point{});
  View whole = view;
  whole.transform = Transform::translate(origin.x, origin.y) * view.transform;
  const filter::PixelRect area =
      filter::PixelRect{0, 0, static_cast<std::int32_t>(width_px), static_cast<std::int32_t>(height_px)}
          .moved(static_cast<std::int32_t>(origin.x), static_cast<std::int32_t>(origin.y));
  for (double quality = 1;; clear()) {
    DRUSE_TRY(cache_.plan(whole, area, quality, part_origin.has_value()));
    const Room room = place_pictures();
    if (room == Room::kFound) break;
    if (room == Room::kAtLowerQuality) quality /= 2;
  }
  holds_old_pictures_ = true;
  make_batches();
  return filters_.check_work();
}

PicturePlan::Room PicturePlan::place_pictures() {
  const std::span<Picture> pictures = cache_.pictures();
  unplaced_.clear();
  unplaced_.reserve(2 * offscreens_.use_count());
  for (std::uint32_t index = 0; index < pictures.size(); ++index) {
    if (!pictures[index].slot) unplaced_.push_back(index);
  }
  std::ranges::sort(unplaced_, {},
                    [&](std::uint32_t index) { return std::pair(-pictures[index].area.height(), index); });
  if (unplaced_.empty() || (pack_unplaced(atlas_packer_) && atlas_packer_.pages() <= atlas_.pages)) {
    return Room::kFound;
  }
  if (holds_old_pictures_) return Room::kAfterClearing;
  return grow_atlas() ? Room::kFound : Room::kAtLowerQuality;
}

bool PicturePlan::pack_unplaced(ShelfPacker& packer) {
  for (const std::uint32_t index : unplaced_) {
    Picture& picture = cache_.pictures()[index];
    const auto [width, height] = extent_of(picture.area);
    if (!packer.can_hold(width, height)) return false;
    picture.slot = packer.place(width, height);
    picture.room = picture.area;
  }
  return true;
}

bool PicturePlan::grow_atlas() {
  AtlasSize size = atlas_;
  double area = 0;
  for (const std::uint32_t index : unplaced_) {
    const Extent extent = extent_of(cache_.pictures()[index].area);
    area += extent.area();
    if (extent.width > size.width) size.width = roomy(extent.width);
    if (extent.height > size.height) size.height = roomy(extent.height);
  }
  size.width = std::max(size.width, square_side(2 * area, kUsualPageSidePx));
  size.height = std::max(size.height, square_side(2 * area, kUsualPageSidePx));
  atlas_packer_ = {size.width, size.height};
  pack_unplaced(atlas_packer_);

  const std::uint64_t page_bytes = std::uint64_t{size.width} * size.height * 4;
  const std::uint32_t pages = atlas_packer_.pages();
  const std::uint64_t most_pages = std::min(kMostResultBytes / page_bytes, kMostPages);
  if (pages > most_pages) return false;
  const std::uint64_t spare_pages =
      std::min({std::uint64_t{pages} * 3 / 2 + 1, cap_bytes_ / page_bytes, most_pages});
  size.pages = std::max(pages, static_cast<std::uint32_t>(spare_pages));
  atlas_ = size;
  return true;
}

void PicturePlan::make_batches() {
  const std::span<PictureJob> jobs = cache_.jobs();
  if (jobs.empty()) return;
  const auto sources_of = [&](const PictureJob& job) {
    return offscreens_[cache_.pictures()[job.picture].offscreen].surface_count;
  };
  const auto block_of = [&](const PictureJob& job) {
    const Extent cell = cell_of(job);
    const std::uint32_t columns = source_columns(sources_of(job), cell.width);
    return Extent{cell.width * columns, cell.height * ((sources_of(job) + columns - 1) / columns)};
  };
  std::ranges::sort(jobs, {}, [](const PictureJob& job) {
    return std::tuple(job.level, job.round, -job.source_area.height(), job.picture);
  });

  // The layout follows from the jobs alone, and not from the canvas that earlier frames left: a
  // surface's place there affects its rounding.
  Extent page = {0, kUsualCanvasSidePx};
  double area = 0;
  std::size_t sources = 0;
  for (const PictureJob& job : jobs) {
    const Extent block = block_of(job);
    page = {std::max(page.width, block.width), std::max(page.height, block.height)};
    area += block.area();
    sources += sources_of(job);
  }
  page.width = std::max(page.width, square_side(area, kUsualCanvasSidePx));
  // Jobs point into the sources, which therefore must not move.
  batch_sources_.reserve(std::bit_ceil(sources));
  batch_jobs_.reserve(2 * offscreens_.use_count());
  draws_.reserve(std::max(batch_jobs_.capacity(), std::bit_ceil(sources)));
  batches_.reserve(16);

  ShelfPacker packer;
  const PictureJob* previous = nullptr;
  std::uint32_t layer = 0;
  for (const PictureJob& job : jobs) {
    const bool starts_group =
        previous == nullptr || previous->level != job.level || previous->round != job.round;
    if (starts_group) packer = {page.width, page.height};
    const Extent block = block_of(job);
    const Slot corner = packer.place(block.width, block.height);
    if (starts_group || corner.layer != layer) {
      close_batch();
      batches_.push_back({.first_draw = static_cast<std::uint32_t>(draws_.size())});
    }
    add_to_batch(job, corner);
    layer = corner.layer;
    previous = &job;
  }
  close_batch();

  AtlasSize& size = canvas_;
  for (const Batch& batch : batches_) {
    if (std::max(batch.width, 1U) > size.width) size.width = roomy(page.width);
    if (std::max(batch.height, 1U) > size.height) size.height = roomy(batch.height + batch.height / 4 + 1);
  }
}

void PicturePlan::add_to_batch(const PictureJob& job, Slot corner) {
  const Picture& picture = cache_.pictures()[job.picture];
  assert(picture.slot && corner.x % kSurfaceAlignmentPx == 0 && corner.y % kSurfaceAlignmentPx == 0);
  const std::uint32_t sources = offscreens_[picture.offscreen].surface_count;
  const Extent cell = cell_of(job);
  const auto [width, height] = extent_of(job.source_area);
  const std::uint32_t columns = source_columns(sources, cell.width);
  const auto [scale, offset] = picture.space;
  const double pixel_ratio =
      picture.pixel_ratio * std::sqrt(scale.x * scale.y / (picture.wanted_scale.x * picture.wanted_scale.y));

  Batch& batch = batches_.back();
  for (std::uint32_t source = 0; source < sources; ++source) {
    const std::uint32_t x = corner.x + source % columns * cell.width;
    const std::uint32_t y = corner.y + source / columns * cell.height;
    batch_sources_.push_back({x, y});
    if (job.source_area.empty()) continue;
    const std::int32_t dx = static_cast<std::int32_t>(x) - job.source_area.left;
    const std::int32_t dy = static_cast<std::int32_t>(y) - job.source_area.top;
    draws_.push_back({.offscreen = picture.offscreen,
                      .surface = source,
                      .box = job.source_area.moved(dx, dy),
                      .to_canvas = {scale.x, 0, 0, scale.y, offset.x - job.source_area.left + x,
                                    offset.y - job.source_area.top + y},
                      .pixel_ratio = pixel_ratio});
    ++batch.draw_count;
    batch.width = std::max(batch.width, x + width);
    batch.height = std::max(batch.height, y + height);
  }
  const Slot slot = picture.slot.value_or(Slot{});
  batch_jobs_.push_back({job.filter,
                         picture.space,
                         job.source_area,
                         std::span(batch_sources_).last(sources),
                         job.output_area,
                         {slot.x + job.offset.x, slot.y + job.offset.y, slot.layer}});
}

void PicturePlan::close_batch() {
  if (batch_jobs_.empty()) return;
  filters_.add_batch(batch_jobs_);
  batch_jobs_.clear();
  batch_sources_.clear();
}

bool PicturePlan::drop_oversized_atlas() {
  if (atlas_.bytes() <= cap_bytes_) return false;
  atlas_ = {};
  clear();
  return true;
}

}  // namespace druse::display
