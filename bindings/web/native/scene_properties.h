// What can be set on a scene's nodes, as src/scene/properties.ts and paint.ts give it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "binding.h"
#include "druse/image.h"
#include "druse/scene.h"

namespace druse::web {

/// Pixels that paints share.
struct SharedImage {
  std::shared_ptr<const Image> image;
};

/// All that can be wrong with them is raised by the constructor, before anything has changed.
class Properties {
 public:
  /// `entries` holds the number of a property, its value, and so on. Asking an object for each one that it
  /// might have would cost more than most edits.
  Properties(const Scene& scene, const val& entries);

  /// Whether one of them is for shapes alone.
  bool needs_shapes() const;
  void apply(Scene& scene, std::span<const std::uint64_t> nodes) const;

 private:
  void apply_to_shape(Scene& scene, Node shape, std::size_t index) const;

  // Each is empty, or has a value for every node, or one for all.
  std::vector<double> transforms_;
  std::vector<double> positions_;
  std::vector<double> opacities_;
  std::vector<double> visibilities_;
  std::vector<Color> fill_colors_;
  std::vector<Color> stroke_colors_;

  std::optional<BlendMode> blend_mode_;
  std::optional<bool> isolated_;
  std::optional<bool> seamless_;
  std::optional<std::optional<Fill>> fill_;
  std::optional<std::optional<Stroke>> stroke_;
  std::optional<PaintOrder> paint_order_;
  std::optional<bool> antialias_;
  std::optional<std::optional<HitArea>> hit_area_;
};

}  // namespace druse::web
