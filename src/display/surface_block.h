#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "display/picture.h"

namespace druse::display {

/// Surfaces start at multiples of this on the canvas, so that a back end that works in blocks of pixels
/// never has two in one block.
inline constexpr std::uint32_t kSurfaceAlignmentPx = 16;

/// The surfaces of an offscreen in one window, side by side in a grid on the canvas.
class SurfaceBlock {
 public:
  SurfaceBlock(const filter::PixelRect& window, std::uint32_t surfaces)
      : cell_width_(aligned(window.width())), cell_height_(aligned(window.height())), surfaces_(surfaces) {
    const auto square = static_cast<std::uint32_t>(std::ceil(std::sqrt(surfaces)));
    columns_ = std::clamp(kLargestPicturePx / std::max(cell_width_, 1U), 1U, square);
  }

  std::uint32_t width() const { return cell_width_ * columns_; }
  std::uint32_t height() const {
    const std::uint64_t rows = (surfaces_ + columns_ - 1) / columns_;
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(rows * cell_height_, UINT32_MAX));
  }
  /// Where a surface is, in a block at `corner`.
  filter::Slot place(std::uint32_t surface, filter::Slot corner) const {
    return {corner.x + surface % columns_ * cell_width_, corner.y + surface / columns_ * cell_height_};
  }

 private:
  static std::uint32_t aligned(std::int32_t side_px) {
    return (static_cast<std::uint32_t>(side_px) + kSurfaceAlignmentPx - 1) / kSurfaceAlignmentPx *
           kSurfaceAlignmentPx;
  }

  std::uint32_t cell_width_;
  std::uint32_t cell_height_;
  std::uint32_t surfaces_;
  std::uint32_t columns_;
};

}  // namespace druse::display
