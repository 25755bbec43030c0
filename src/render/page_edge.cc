#include "render/page_edge.h"

#include <algorithm>
#include <cmath>

namespace druse::render {
namespace {

/// A gap of less than this changes no 8-bit alpha.
constexpr double kUnseenPx = 0.5 / 255;

}  // namespace

std::optional<PageEdge> PageEdge::of(Size page, const Transform& to_pixels, std::uint32_t width_px,
                                     std::uint32_t height_px) {
  if (to_pixels != Transform::scale(to_pixels.a, to_pixels.d)) return std::nullopt;
  const Point end = {page.width * to_pixels.a, page.height * to_pixels.d};
  const Point gap = {width_px - end.x, height_px - end.y};
  if (!(std::abs(std::min(gap.x, gap.y)) < kUnseenPx)) return std::nullopt;

  const auto shown = [&](double left, double top) {
    return Transform::scale(1 / std::min(end.x, 1.0), 1 / std::min(end.y, 1.0)) *
           Transform::translate(-std::max(left, 0.0), -std::max(top, 0.0)) * to_pixels;
  };
  if (gap.x >= kUnseenPx && gap.x < 1) return PageEdge{width_px - 1, 0, 1, height_px, shown(end.x - 1, 0)};
  if (gap.y >= kUnseenPx && gap.y < 1) return PageEdge{0, height_px - 1, width_px, 1, shown(0, end.y - 1)};
  return std::nullopt;
}

void PageEdge::paste(const Image& pixels, Image& band, std::uint32_t band_top_px) const {
  for (std::size_t y = std::max(top_px, band_top_px); y < band_top_px + band.height; ++y) {
    std::copy_n(&pixels.pixels[(y - top_px) * width_px * 4], std::size_t{width_px} * 4,
                &band.pixels[((y - band_top_px) * band.width + left_px) * 4]);
  }
}

}  // namespace druse::render
