#include "view/navigator.h"

#include <algorithm>

namespace druse::cli {
namespace {

/// Relative to the fitted picture.
constexpr double kLeastZoom = 1.0 / 64;
constexpr double kMostZoom = 1e6;

}  // namespace

void Navigator::set_frame(const Area& area, Size window_px) {
  area_ = area;
  window_px_ = {std::max(window_px.width, 1.0), std::max(window_px.height, 1.0)};
  if (fitted_) fit();
}

double Navigator::fitting_scale() const {
  return std::min(window_px_.width / area_.size_px.width, window_px_.height / area_.size_px.height);
}

void Navigator::fit() {
  fitted_ = true;
  scale_ = fitting_scale();
  center_ = {area_.size_px.width / 2, area_.size_px.height / 2};
}

void Navigator::pan(Point from_px, Point to_px) {
  fitted_ = false;
  center_ = center_ - (flattened(to_px) - flattened(from_px)) * (1 / scale_);
}

void Navigator::zoom(double factor, Point about_px) {
  fitted_ = false;
  const double scale = std::clamp(scale_ * factor, kLeastZoom * fitting_scale(), kMostZoom * fitting_scale());
  center_ = center_ + (flattened(about_px) - middle_px()) * (1 / scale_ - 1 / scale);
  scale_ = scale;
}

void Navigator::tilt() { tilt_degrees_ = (tilt_degrees_ + 30) % 90; }

Transform Navigator::transform() const {
  const Point offset = middle_px() - center_ * scale_;
  return Transform{scale_, 0, 0, scale_, offset.x, offset.y} * area_.from_scene;
}

// The picture leans back about the middle row. A flat point (x, y) from the middle is then seen at
// (x, y cos) / w, where w = 1 - y sin / distance.
Camera Navigator::camera(double pixel_ratio) const {
  const Transform lean = Transform::rotate(tilt_degrees_);
  const Point middle = middle_px();
  const Transform flat = Transform::translate(-middle.x, -middle.y) * transform();
  Camera camera = {.viewport = {0, 0, window_px_.width, window_px_.height}, .pixel_ratio = pixel_ratio};
  const auto set_column = [&](std::size_t column, double x, double y, double one) {
    const double w = one - y * lean.b / eye_distance_px();
    std::ranges::copy(std::array{x / middle.x, -y * lean.a / middle.y, w / 2, w}, &camera.matrix[4 * column]);
  };
  set_column(0, flat.a, flat.b, 0);
  set_column(1, flat.c, flat.d, 0);
  set_column(3, flat.e, flat.f, 1);
  return camera;
}

Point Navigator::flattened(Point point_px) const {
  const Transform lean = Transform::rotate(tilt_degrees_);
  const Point seen = point_px - middle_px();
  // A drag can leave the window, and must stop short of the horizon.
  const double divisor = std::max(lean.a + seen.y * lean.b / eye_distance_px(), 0.1);
  return middle_px() + Point{seen.x * lean.a, seen.y} * (1 / divisor);
}

}  // namespace druse::cli
