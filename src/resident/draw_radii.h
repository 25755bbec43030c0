#pragma once

#include <cstdint>
#include <vector>

#include "display/display_list.h"

namespace druse::resident {

/// How far any draw reaches from the origin of its encoding, which tells whether 32-bit floats can place its
/// points. The figures are upper bounds, and never fall.
class DrawRadii {
 public:
  explicit DrawRadii(const display::DisplayList& list) : list_(list) {}

  /// Call it for each item that is added, before the others.
  void reset(const display::Item& item);
  /// One of the item's draws has this radius, in the item's space.
  void add_draw(const display::Item& item, double radius);
  /// The item's transform may stretch more than before.
  void follow_transform(const display::Item& item) { raise(item, items_[scene::index_of(item.node)]); }

  /// At least the radius in pixels of any draw in `host`, seen at this scale.
  double largest_px(display::OffscreenId host, double scale, double pixel_ratio) const;

 private:
  void raise(const display::Item& item, double radius);

  const display::DisplayList& list_;
  std::vector<float> items_;                            ///< Of all that lies under each, in its own space.
  std::vector<double> hosts_ = std::vector<double>(1);  ///< By offscreen.
};

}  // namespace druse::resident
