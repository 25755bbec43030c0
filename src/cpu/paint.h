#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/pixels.h"
#include "cpu/memory.h"
#include "display/paint.h"
#include "druse/image.h"

namespace druse::cpu {

/// The stretch of a gradient between two stops. Colours have straight alpha.
struct Ramp {
  float end = 0;    ///< Its offset.
  float slope = 0;  ///< 1 / its length.
  std::array<float, 4> start_color = {};
  std::array<float, 4> change = {};
};

/// An image's mip levels. Each is made when it is first needed, on any thread.
class MipLevels {
 public:
  MipLevels(std::shared_ptr<const Image> image, Memory& memory);

  /// The largest level of which a pixel covers at most two texels. `pixel_size` is in the unit square.
  Pixels level_for(Point pixel_size);
  const Image* image() const { return image_.get(); }
  std::size_t bytes() const { return texels_.size(); }

 private:
  std::shared_ptr<const Image> image_;
  Memory::Allocation texels_;
  std::mutex mutex_;
  std::size_t levels_made_ = 0;
};

/// What a draw is painted with, unless that is a colour.
struct DrawPaint {
  enum class Kind : std::uint8_t { kLinear, kRadial, kConic, kPicture };

  void set_gradient(const display::Gradient& gradient);

  Kind kind = Kind::kPicture;
  Spread spread = Spread::kPad;
  Transform to_paint;  ///< From the draw's space. A picture is then the unit square.

  std::vector<Ramp> ramps;
  /// A radial gradient's end_center, focal_radius and radius_growth, or a conic one's start_offset and
  /// offset_per_turn.
  std::array<float, 4> cone = {};

  std::shared_ptr<MipLevels> image;
  bool is_nearest = false;
  /// In place of an image, the pattern or filter result of the present batch. Without data it is transparent.
  Pixels picture;
};

/// A paint as one pass sees it.
struct PlacedPaint {
  PlacedPaint(const DrawPaint& of_draw, const Transform& pixels_to_draw);

  const DrawPaint* paint;
  Transform to_paint;  ///< From the surface's pixels.
  Pixels picture;
  /// Texels for each pixel, across and down. 0 picks the nearest texel.
  std::array<float, 2> footprint = {};
};

}  // namespace druse::cpu
