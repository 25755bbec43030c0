#pragma once

#include <optional>

#include "druse/inspect.h"
#include "druse/scene.h"

namespace druse::cli {

/// What is drawn over the picture, in the document's own space so that it moves with it.
class Marks {
 public:
  /// `to_map` is from the document to the pixels that the map was counted in.
  void set_heat(const HeatMap& map, HeatFigure figure, const Transform& to_map);
  void clear_heat();
  void set_selection(const std::optional<Rect>& box);

  /// Null if there is nothing to draw.
  const Scene* scene() const { return heat_ || selection_ ? &scene_ : nullptr; }

 private:
  Scene scene_;
  Node heat_;
  Node selection_;
};

}  // namespace druse::cli
