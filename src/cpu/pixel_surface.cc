#include "cpu/pixel_surface.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/sizes.h"
#include "base/try.h"
#include "cpu/straight_alpha.h"

namespace druse::cpu {
namespace {

Status check_sides(std::uint32_t width_px, std::uint32_t height_px) {
  if (std::min(width_px, height_px) == 0)
    return fail(ErrorCode::kInvalidArgument, "a target needs at least one pixel");
  if (std::max(width_px, height_px) <= PixelSurface::kLongestSidePx) return {};
  return fail(ErrorCode::kLimit,
              formatted("a target of {} x {} px is past the limit of {} px a side; a snapshot can be larger",
                        width_px, height_px, PixelSurface::kLongestSidePx));
}

}  // namespace

PixelSurface::PixelSurface(const Pixels& pixels, PixelBuffer owned, Charge charge)
    : Surface(pixels.width_px, pixels.height_px),
      pixels_(pixels),
      owned_(std::move(owned)),
      charge_(std::move(charge)) {}

Result<std::shared_ptr<PixelSurface>> PixelSurface::create(std::uint32_t width_px, std::uint32_t height_px,
                                                           MemoryBudget* memory) {
  DRUSE_TRY(check_sides(width_px, height_px));
  // Rows that start on a cache line take a block's row in one write, and threads share no line.
  constexpr std::size_t kLineBytes = 64;
  const std::size_t row_bytes = 4UZ * width_px;
  const std::size_t used_bytes = rgba8_bytes(width_px, height_px);
  Result<Charge> charge = memory != nullptr ? memory->charge("target", used_bytes) : Charge();
  DRUSE_TRY(charge);
  std::size_t bytes = used_bytes + kLineBytes;
  PixelBuffer owned = allocate_pixels(bytes);
  void* first = owned.get();
  if (first == nullptr)
    return fail(ErrorCode::kOutOfMemory, formatted("there is no memory for {} x {} px", width_px, height_px));
  std::align(kLineBytes, used_bytes, first, bytes);
  return std::make_shared<PixelSurface>(
      Pixels{static_cast<std::uint8_t*>(first), width_px, height_px, row_bytes}, std::move(owned),
      std::move(*charge));
}

Result<std::shared_ptr<PixelSurface>> PixelSurface::adopt(std::span<std::uint8_t> bytes,
                                                          std::uint32_t width_px, std::uint32_t height_px,
                                                          std::size_t row_bytes) {
  DRUSE_TRY(check_sides(width_px, height_px));
  const std::size_t used_bytes = 4UZ * width_px;
  if (row_bytes == 0) row_bytes = used_bytes;
  if (row_bytes < used_bytes) {
    return fail(ErrorCode::kInvalidArgument,
                formatted("a row of {} px needs {} bytes, not {}", width_px, used_bytes, row_bytes));
  }
  if (bytes.size() < used_bytes || (bytes.size() - used_bytes) / row_bytes < height_px - 1) {
    return fail(ErrorCode::kInvalidArgument,
                formatted("{} bytes are too few for {} x {} px in rows of {} bytes", bytes.size(), width_px,
                          height_px, row_bytes));
  }
  return std::make_shared<PixelSurface>(Pixels{bytes.data(), width_px, height_px, row_bytes}, nullptr);
}

void PixelSurface::aim_at(Image& image, std::uint32_t x) {
  pixels_ = {&image.pixels[4UZ * x], std::min(width_px, image.width - x), std::min(height_px, image.height),
             4UZ * image.width};
  has_straight_alpha_ = true;
}

void PixelSurface::read(Image& image) const {
  for (std::size_t y = 0; y < height_px; ++y)
    copy_with_straight_alpha(pixels_.at(0, y), &image.pixels[4 * y * width_px], width_px);
}

Color PixelSurface::read_pixel(std::uint32_t x, std::uint32_t y) const {
  const auto channel = [&](std::size_t index) { return static_cast<float>(pixels_.at(x, y)[index]); };
  const float alpha = std::max(channel(3), 1.0F);
  return {std::min(channel(0) / alpha, 1.0F), std::min(channel(1) / alpha, 1.0F),
          std::min(channel(2) / alpha, 1.0F), channel(3) / 255};
}

}  // namespace druse::cpu
