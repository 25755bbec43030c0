#pragma once

#include "druse/framing.h"
#include "druse/geometry.h"
#include "druse/slug.h"

namespace druse::cli {

/// Where the user has moved the picture to.
class Navigator {
 public:
  /// The picture stays fitted until it is moved; from then on the middle of the window keeps its place.
  void set_frame(const Area& area, Size window_px);
  void fit();
  void pan(Point from_px, Point to_px);
  void zoom(double factor, Point about_px);
  /// Steps through flat, 30 and 60 degrees.
  void tilt();

  /// From the scene to the window's pixels, before any tilt.
  Transform transform() const;
  double scale() const { return scale_; }
  bool tilted() const { return tilt_degrees_ != 0; }
  Camera camera(double pixel_ratio) const;
  /// Where a pixel of the tilted picture would be if it were flat.
  Point flattened(Point point_px) const;

 private:
  double fitting_scale() const;
  Point middle_px() const { return {window_px_.width / 2, window_px_.height / 2}; }
  double eye_distance_px() const { return 1.5 * window_px_.height; }

  Area area_;
  Size window_px_;
  bool fitted_ = true;
  double scale_ = 1;
  Point center_;  ///< The point of the area that is in the middle of the window.
  int tilt_degrees_ = 0;
};

}  // namespace druse::cli
