#include "display/picture.h"

#include <cmath>

namespace druse::display {

bool same_scale(Point a, Point b) {
  return std::abs(a.x - b.x) <= 1e-9 * a.x && std::abs(a.y - b.y) <= 1e-9 * a.y;
}

Transform Picture::placement() const {
  const auto [scale, offset] = space;
  return {area.width() / scale.x,         0, 0, area.height() / scale.y, (area.left - offset.x) / scale.x,
          (area.top - offset.y) / scale.y};
}

double Picture::pixel_ratio_in(const filter::SourceWindow& window) const {
  return pixel_ratio *
         std::sqrt(window.space.scale.x * window.space.scale.y / (wanted_scale.x * wanted_scale.y));
}

void PictureJobs::add(const filter::PixelRect& output_area, std::size_t first_window) {
  jobs.push_back({.output_area = output_area,
                  .first_window = static_cast<std::uint32_t>(first_window),
                  .window_count = static_cast<std::uint32_t>(windows.size() - first_window)});
}

void PictureJobs::truncate(std::size_t count) {
  jobs.resize(count);
  windows.resize(jobs.empty() ? 0 : jobs.back().first_window + jobs.back().window_count);
}

}  // namespace druse::display
