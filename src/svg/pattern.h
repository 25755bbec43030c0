#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <unordered_map>
#include <vector>

#include "svg/paint_server.h"

namespace druse::svg {

/// The converted content of patterns, by the element that holds it.
/// https://www.w3.org/TR/SVG2/pservers.html#Patterns
struct PatternCache {
  /// All else that content depends on: its scale and offset, and the sizes of the cell and the viewport.
  using Key = std::array<double, 8>;

  /// An empty content that belongs to no element, and is kept for as long as a paint uses it.
  Node add_unshared(Scene& scene);
  /// Removes the element's contents from the scene.
  void invalidate(Scene& scene, const Element& element);
  /// Mark and sweep. Marking visits every shape, so its cost is amortised: it waits until as many contents
  /// have been made as it last kept.
  void collect_garbage(Scene& scene);

  std::unordered_map<const Element*, std::map<Key, Node>> by_element;
  std::vector<Node> unshared;
  std::size_t made_count = 0;  ///< Since the last collection.
  std::size_t kept_count = 0;  ///< By the last collection.
};

/// A pattern, on an object whose bounding box is `box`. Objects that see the same cell share its content.
ServedPaint serve_pattern(const Context& user, const Element& pattern, const Rect& box);

}  // namespace druse::svg
