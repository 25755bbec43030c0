#include "render/offscreen/offscreen_frame.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "base/try.h"
#include "render/tile/layout.h"

namespace druse::render {
namespace {

using effects::Slot;

constexpr std::uint32_t kLeastSidePx = 256;
constexpr std::uint32_t kUsualPageSidePx = 2048;
constexpr std::uint32_t kUsualCanvasSidePx = 4096;
constexpr std::uint32_t kLargestSidePx = PictureCache::kLargestSidePx;
/// A frame whose pictures need more than this, whatever the cap, draws them at a lower resolution.
constexpr std::uint64_t kMostResultBytes = 1U << 30U;

struct Extent {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  double area() const { return static_cast<double>(width) * height; }
};

Extent extent_of(const effects::PixelRect& area) {
  return {static_cast<std::uint32_t>(area.width()), static_cast<std::uint32_t>(area.height())};
}

/// One surface of a job on the canvas, where no two share a tile.
Extent cell_of(const PictureJob& job) {
  const auto [width, height] = extent_of(job.source_area);
  return {tile::tiles_for(width) * tile::kTileSize, tile::tiles_for(height) * tile::kTileSize};
}

std::uint32_t square_side(double area, std::uint32_t most) {
  return std::bit_ceil(static_cast<std::uint32_t>(std::clamp<double>(std::sqrt(area), kLeastSidePx, most)));
}

/// With room to spare, so that frames much like this one create nothing.
std::uint32_t roomy(std::uint32_t side) {
  return std::min((side + side / 8 + 255) / 256 * 256, kLargestSidePx);
}

void fit(gpu::Context& context, gpu::ViewedTexture& pixels, std::string_view label, gpu::TextureSpec spec,
         WGPUTextureViewDimension dimension) {
  spec.usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding;
  // The slug back end draws on the canvas in render passes.
  if (dimension == WGPUTextureViewDimension_2D)
    spec.usage |= WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc;
  if (spec.width == 0 || spec == pixels.texture.spec()) return;
  pixels = {};
  pixels.texture = context.create_texture(label, spec);
  pixels.view = context.create_view(pixels.texture, {.dimension = dimension});
}

}  // namespace

OffscreenFrame::OffscreenFrame(gpu::Context& context, Residence& residence, const RendererOptions& options)
    : context_(context), residence_(residence), cap_bytes_(options.max_cache_bytes) {
  filters_.set_max_work(options.max_filter_work);
}

void OffscreenFrame::clear() {
  cache_.clear();
  result_packer_ = {results_spec_.width, results_spec_.height};
  holds_old_pictures_ = false;
}

Status OffscreenFrame::plan(const View& view, std::uint32_t width_px, std::uint32_t height_px) {
  batches_.clear();
  filters_.clear();
  if (residence_.offscreens().size() == 1 && residence_.offscreens().use_count() == 0) return {};
  const double scale = view.transform.determinant();
  if (std::abs(std::exchange(last_view_, view.transform).determinant() - scale) > 1e-9 * std::abs(scale))
    clear();

  // All the parts of a picture filter on its one grid of pixels.
  const Point origin = part_origin_.value_or(Point{});
  View whole = view;
  whole.transform = Transform::translate(origin.x, origin.y) * view.transform;
  const effects::PixelRect area =
      effects::PixelRect{0, 0, static_cast<std::int32_t>(width_px), static_cast<std::int32_t>(height_px)}
          .moved(static_cast<std::int32_t>(origin.x), static_cast<std::int32_t>(origin.y));
  for (double quality = 1;; clear()) {
    DRUSE_TRY(cache_.plan(whole, area, quality, part_origin_.has_value()));
    const Room room = place_pictures();
    if (room == Room::kFound) break;
    if (room == Room::kAtLowerQuality) quality /= 2;
  }
  holds_old_pictures_ = true;
  write_showings();
  make_batches();
  DRUSE_TRY(filters_.check_work());
  fit_textures();
  residence_.offscreens().hide_the_rest();
  return {};
}

OffscreenFrame::Room OffscreenFrame::place_pictures() {
  const std::span<Picture> pictures = cache_.pictures();
  unplaced_.clear();
  unplaced_.reserve(2 * residence_.offscreens().use_count());
  for (std::uint32_t index = 0; index < pictures.size(); ++index) {
    if (!pictures[index].slot) unplaced_.push_back(index);
  }
  std::ranges::sort(unplaced_, {},
                    [&](std::uint32_t index) { return std::pair(-pictures[index].area.height(), index); });
  if (unplaced_.empty() ||
      (pack_unplaced(result_packer_) && result_packer_.pages() <= results_spec_.layers)) {
    return Room::kFound;
  }
  if (holds_old_pictures_) return Room::kAfterClearing;
  return grow_results() ? Room::kFound : Room::kAtLowerQuality;
}

bool OffscreenFrame::pack_unplaced(ShelfPacker& packer) {
  for (const std::uint32_t index : unplaced_) {
    Picture& picture = cache_.pictures()[index];
    const auto [width, height] = extent_of(picture.area);
    if (!packer.can_hold(width, height)) return false;
    picture.slot = packer.place(width, height);
    picture.room = picture.area;
  }
  return true;
}

bool OffscreenFrame::grow_results() {
  gpu::TextureSpec spec = results_spec_;
  double area = 0;
  for (const std::uint32_t index : unplaced_) {
    const Extent extent = extent_of(cache_.pictures()[index].area);
    area += extent.area();
    if (extent.width > spec.width) spec.width = roomy(extent.width);
    if (extent.height > spec.height) spec.height = roomy(extent.height);
  }
  spec.width = std::max(spec.width, square_side(2 * area, kUsualPageSidePx));
  spec.height = std::max(spec.height, square_side(2 * area, kUsualPageSidePx));
  result_packer_ = {spec.width, spec.height};
  pack_unplaced(result_packer_);

  const std::uint64_t page_bytes = std::uint64_t{spec.width} * spec.height * 4;
  const std::uint32_t pages = result_packer_.pages();
  const std::uint64_t most_pages =
      std::min<std::uint64_t>(kMostResultBytes / page_bytes, context_.limits().maxTextureArrayLayers);
  if (pages > most_pages) return false;
  const std::uint64_t spare_pages =
      std::min({std::uint64_t{pages} * 3 / 2 + 1, cap_bytes_ / page_bytes, most_pages});
  spec.layers = std::max(pages, static_cast<std::uint32_t>(spare_pages));
  results_spec_ = spec;
  return true;
}

void OffscreenFrame::write_showings() {
  Arena& records = residence_.arenas().records;
  for (const auto [use, index] : cache_.showings()) {
    if (index == kNone) {
      records.write(use->result, ResultRecord{});
      continue;
    }
    const Picture& picture = cache_.pictures()[index];
    const effects::PixelRect& area = picture.area;
    const Slot slot = picture.slot.value_or(Slot{});
    ResultRecord result = {{slot.x, slot.y, slot.layer}, {area.width(), area.height()}};
    if (use->filter == kOnTarget) {
      result.period = {picture.period.right, picture.period.bottom};
      result.first_stored = {area.left, area.top};
    } else {
      result.period = result.stored;
      const auto [scale, offset] = picture.space;
      records.write(
          residence_.offscreens()[use->filter].result_node + offsetof(NodeRecord, transform) / kWordBytes,
          Affine::from({area.width() / scale.x, 0, 0, area.height() / scale.y,
                        (area.left - offset.x) / scale.x, (area.top - offset.y) / scale.y}));
    }
    records.write(use->result, result);
  }
}

void OffscreenFrame::make_batches() {
  const std::span<PictureJob> jobs = cache_.jobs();
  if (jobs.empty()) return;
  const auto sources_of = [&](const PictureJob& job) {
    return static_cast<std::uint32_t>(
        residence_.offscreens()[cache_.pictures()[job.picture].offscreen].surfaces.size());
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
  batch_jobs_.reserve(2 * residence_.offscreens().use_count());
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
      batches_.emplace_back();
    }
    add_to_batch(job, corner);
    layer = corner.layer;
    previous = &job;
  }
  close_batch();

  gpu::TextureSpec& spec = canvas_spec_;
  for (const Batch& batch : batches_) {
    if (std::max(batch.width, 1U) > spec.width) spec.width = roomy(page.width);
    if (std::max(batch.height, 1U) > spec.height) spec.height = roomy(batch.height + batch.height / 4 + 1);
  }
}

void OffscreenFrame::fit_textures() {
  fit(context_, results_, "filter and pattern results", results_spec_, WGPUTextureViewDimension_2DArray);
  fit(context_, canvas_, "filter and pattern canvas", canvas_spec_, WGPUTextureViewDimension_2D);
}

void OffscreenFrame::add_to_batch(const PictureJob& job, Slot corner) {
  const Picture& picture = cache_.pictures()[job.picture];
  OffscreenTable& table = residence_.offscreens();
  const auto sources = static_cast<std::uint32_t>(table[picture.offscreen].surfaces.size());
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
    table.show(picture.offscreen, source,
               {.pass = static_cast<std::uint32_t>(batches_.size()),
                .pixel_ratio = static_cast<float>(pixel_ratio),
                .box = {x, y, x + width, y + height},
                .transform = Affine::from({scale.x, 0, 0, scale.y, offset.x - job.source_area.left + x,
                                           offset.y - job.source_area.top + y})});
    batch.width = std::max(batch.width, x + width);
    batch.height = std::max(batch.height, y + height);
  }
  batch.largest_radius_px =
      std::max(batch.largest_radius_px,
               residence_.largest_radius_px(picture.offscreen, std::max(scale.x, scale.y), pixel_ratio));
  const Slot slot = picture.slot.value_or(Slot{});
  batch_jobs_.push_back({job.filter,
                         picture.space,
                         job.source_area,
                         std::span(batch_sources_).last(sources),
                         job.output_area,
                         {slot.x + job.offset.x, slot.y + job.offset.y, slot.layer}});
}

void OffscreenFrame::close_batch() {
  if (batch_jobs_.empty()) return;
  filters_.add_batch(batch_jobs_);
  batch_jobs_.clear();
  batch_sources_.clear();
}

void OffscreenFrame::finish() {
  if (!results_.texture || gpu::size_in_bytes(results_.texture.spec()) <= cap_bytes_) return;
  ++context_.counters().pool_overflows;
  results_ = {};
  results_spec_ = {};
  clear();
}

std::uint64_t OffscreenFrame::bytes() const {
  return gpu::size_in_bytes(canvas_.texture.spec()) + gpu::size_in_bytes(results_.texture.spec());
}

}  // namespace druse::render
