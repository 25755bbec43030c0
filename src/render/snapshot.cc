#include "render/snapshot.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "base/format.h"
#include "base/try.h"

namespace druse::render {
namespace {

/// The most that libpng reads unless it is told otherwise.
constexpr std::uint32_t kLongestSidePx = 1'000'000;
constexpr std::uint64_t kMostBandBytes = 256U << 20U;
/// The target, its copy with straight alpha, and the buffer that is read back.
constexpr double kPartBytesPerPixel = 3 * 4;
/// A part, and a band, each take at most one in this many of the bytes that the device is allowed.
constexpr std::uint64_t kMemoryShares = 4;
constexpr std::uint32_t kLeastFallbackSidePx = 256;

/// The size of the equal parts that a side is cut into.
std::uint32_t part_of(std::uint32_t side_px, std::uint64_t most_px) {
  const std::uint64_t parts = (side_px - 1) / most_px + 1;
  return static_cast<std::uint32_t>((side_px - 1) / parts + 1);
}

Status reserve(Image& image, std::uint32_t width_px, std::uint32_t height_px) {
  try {
    image.pixels.reserve(std::size_t{width_px} * height_px * 4);
    return {};
  } catch (const std::bad_alloc&) {
    return fail(ErrorCode::kOutOfMemory, formatted("there is no memory for {} x {} px", width_px, height_px));
  }
}

}  // namespace

Snapshot::Snapshot(Engine& engine, scene::Store& store, const View& view, std::uint32_t width_px,
                   std::uint32_t height_px, Deadline deadline)
    : engine_(engine),
      store_(store),
      view_(view),
      width_px_(width_px),
      height_px_(height_px),
      deadline_(std::move(deadline)) {}

Status Snapshot::check_size() const {
  const std::uint64_t pixels = std::uint64_t{width_px_} * height_px_;
  if (pixels == 0) return fail(ErrorCode::kInvalidArgument, "a snapshot needs at least one pixel");
  if (std::max(width_px_, height_px_) > kLongestSidePx) {
    return fail(ErrorCode::kLimit, formatted("a picture of {} x {} px is past the limit of {} px a side",
                                             width_px_, height_px_, kLongestSidePx));
  }
  if (pixels > engine_.options().max_pixels) {
    return fail(
        ErrorCode::kLimit,
        formatted("a picture of {} x {} px is past the limit of {} pixels (raise it with --max-pixels)",
                  width_px_, height_px_, engine_.options().max_pixels));
  }
  return {};
}

Status Snapshot::prepare(std::uint32_t side_px) {
  gpu::Context& context = engine_.device().context();
  const std::uint64_t row_bytes = std::uint64_t{width_px_} * 4;
  const std::uint64_t band_bytes = std::min(kMostBandBytes, context.memory().limit_bytes() / kMemoryShares);
  const std::uint32_t rows =
      part_of(height_px_, std::clamp<std::uint64_t>(band_bytes / row_bytes, 1, side_px));
  auto charge = context.memory().charge("rows", row_bytes * rows);
  DRUSE_TRY(charge);
  band_charge_ = std::move(*charge);

  auto target = create_target(context, part_of(width_px_, side_px), rows);
  DRUSE_TRY(target);
  target_ = std::move(*target);
  target_->is_read_once = true;
  reader_.emplace(context, target_->pixels);
  return context.take_error();
}

Status Snapshot::draw_band(std::uint32_t top_px) {
  const gpu::Texture& part = target_->pixels.texture;
  band_.width = width_px_;
  band_.height = std::min(part.height(), height_px_ - top_px);
  for (std::uint32_t left_px = 0; left_px < width_px_; left_px += part.width()) {
    const Point origin = {static_cast<double>(left_px), static_cast<double>(top_px)};
    if (part.width() < width_px_ || part.height() < height_px_) target_->part_origin = origin;
    View view = view_;
    view.transform = Transform::translate(-origin.x, -origin.y) * view_.transform;
    DRUSE_TRY(
        engine_.render(store_, view, target_, {.wait = true, .reader = &*reader_, .deadline = deadline_}));
    DRUSE_TRY(reserve(band_, band_.width, band_.height));
    band_.pixels.resize(std::size_t{band_.width} * band_.height * 4);
    DRUSE_TRY(reader_->read(band_, left_px));
  }
  return {};
}

Status Snapshot::stream(const RowSink& sink) {
  DRUSE_TRY(check_size());
  const gpu::MemoryBudget& memory = engine_.device().context().memory();
  const double affordable_px =
      std::sqrt(static_cast<double>(memory.limit_bytes()) / (kMemoryShares * kPartBytesPerPixel));
  auto side_px = static_cast<std::uint32_t>(
      std::clamp<double>(std::min<double>(engine_.options().max_part_side_px, affordable_px), 16, 8192));

  for (std::uint32_t top_px = 0; top_px < height_px_;) {
    const std::uint64_t failures = memory.failures();
    const Status drawn = (target_ ? Status() : prepare(side_px)).and_then([&] { return draw_band(top_px); });
    if (drawn) {
      top_px += band_.height;
      DRUSE_TRY(sink(band_));
      continue;
    }
    side_px = std::min(side_px, std::max(width_px_, height_px_));
    if (memory.failures() == failures || side_px <= kLeastFallbackSidePx) return drawn;
    side_px = std::max(side_px / 4, kLeastFallbackSidePx);
    reader_.reset();
    target_.reset();
    band_ = {};
    band_charge_.reset();
  }
  return {};
}

Result<Image> Snapshot::whole() {
  Image image = {width_px_, height_px_};
  const auto append = [&](const Image& rows) -> Status {
    if (rows.height == height_px_) {
      image.pixels = std::move(band_.pixels);
      return {};
    }
    DRUSE_TRY(reserve(image, width_px_, height_px_));
    image.pixels.insert(image.pixels.end(), rows.pixels.begin(), rows.pixels.end());
    return {};
  };
  DRUSE_TRY(stream(append));
  return image;
}

}  // namespace druse::render
