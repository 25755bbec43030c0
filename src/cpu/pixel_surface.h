#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "base/memory_budget.h"
#include "base/pixels.h"
#include "druse/color.h"
#include "render/surface.h"

namespace druse::cpu {

/// A surface in ordinary memory: its own, or a caller's.
class PixelSurface final : public render::Surface {
 public:
  static constexpr std::uint32_t kLongestSidePx = 32'768;

  /// It starts transparent, and counts against `memory` unless that is null.
  [[nodiscard]] static Result<std::shared_ptr<PixelSurface>> create(std::uint32_t width_px,
                                                                    std::uint32_t height_px,
                                                                    MemoryBudget* memory = nullptr);
  /// `bytes` must outlive every frame and read of it. With `row_bytes` 0, the rows have no gaps.
  [[nodiscard]] static Result<std::shared_ptr<PixelSurface>> adopt(std::span<std::uint8_t> bytes,
                                                                   std::uint32_t width_px,
                                                                   std::uint32_t height_px,
                                                                   std::size_t row_bytes = 0);

  PixelSurface(const Pixels& pixels, PixelBuffer owned, Charge charge = {});

  const Pixels& pixels() const { return pixels_; }
  /// Later frames go straight into `image`, from its column `x` on and as far as they fit, with its straight
  /// alpha.
  void aim_at(Image& image, std::uint32_t x);
  bool has_straight_alpha() const { return has_straight_alpha_; }
  /// Copies it into an image of its size, with straight alpha.
  void read(Image& image) const;
  /// With straight alpha. The pixel must be inside.
  Color read_pixel(std::uint32_t x, std::uint32_t y) const;

 private:
  Pixels pixels_;
  PixelBuffer owned_;
  Charge charge_;
  bool has_straight_alpha_ = false;
};

}  // namespace druse::cpu
