#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "druse/color.h"
#include "druse/geometry.h"
#include "druse/node.h"
#include "druse/stroke_style.h"

namespace druse {

struct Image;

/// What lies past the ends of a gradient or the edges of an image.
enum class Spread : std::uint8_t { kPad, kReflect, kRepeat };

struct GradientStop {
  float offset = 0;  ///< From 0 to 1. One below an earlier stop's is raised to it.
  Color color;

  bool operator==(const GradientStop&) const = default;
};

/// Colours are interpolated in sRGB with straight alpha. With no stops nothing is painted.
struct LinearGradient {
  Point start;
  Point end;
  std::vector<GradientStop> stops;
  Spread spread = Spread::kPad;
  Transform transform = {};  ///< From the gradient's space to the shape's.

  bool operator==(const LinearGradient&) const = default;
};

/// A gradient from the focal circle (offset 0) to the end circle (offset 1). Where the focal circle
/// is not inside the other, only the cone that touches both is painted.
struct RadialGradient {
  Point center;
  double radius = 0;
  Point focal_center;
  double focal_radius = 0;
  std::vector<GradientStop> stops;
  Spread spread = Spread::kPad;
  Transform transform = {};  ///< From the gradient's space to the shape's.

  bool operator==(const RadialGradient&) const = default;
};

/// A gradient around a point. Angles run clockwise from the x axis, from 0 up to 360 degrees, and those that
/// are not between the start (offset 0) and the end (offset 1) follow `spread`.
struct ConicGradient {
  Point center;
  double start_degrees = 0;
  double end_degrees = 360;
  std::vector<GradientStop> stops;
  Spread spread = Spread::kPad;
  Transform transform = {};  ///< From the gradient's space to the shape's.

  bool operator==(const ConicGradient&) const = default;
};

enum class ImageSampling : std::uint8_t {
  kSmooth,   ///< Bicubic when enlarged, mipmapped when reduced.
  kNearest,  ///< Square pixels.
};

/// Paints that share one Image share one copy on the GPU.
struct ImagePaint {
  std::shared_ptr<const Image> image;
  Transform transform = {};  ///< From the image's pixels to the shape's space.
  ImageSampling sampling = ImageSampling::kSmooth;
  Spread spread = Spread::kPad;

  bool operator==(const ImagePaint&) const = default;
};

/// Repeats the rectangle from (0, 0) to `cell` of a group made by Scene::add_pattern().
struct PatternPaint {
  Node content;
  Size cell;
  Transform transform = {};  ///< From the cell's space to the shape's.

  bool operator==(const PatternPaint&) const = default;
};

using Paint = std::variant<Color, LinearGradient, RadialGradient, ImagePaint, PatternPaint, ConicGradient>;

enum class FillRule : std::uint8_t { kNonZero, kEvenOdd };

struct Fill {
  Paint paint = Color{};
  float opacity = 1;
  FillRule rule = FillRule::kNonZero;

  bool operator==(const Fill&) const = default;
};

struct Stroke {
  Paint paint = Color{};
  float opacity = 1;
  StrokeStyle style = {};

  bool operator==(const Stroke&) const = default;
};

}  // namespace druse
