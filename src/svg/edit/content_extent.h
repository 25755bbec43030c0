#pragma once

#include <cstddef>
#include <vector>

#include "svg/context.h"
#include "svg/root.h"

namespace druse::svg {

/// How far right and down a document's content reaches. It keeps a corner for each element that is converted
/// as a whole, in a tournament tree, so a change takes logarithmic time even where the content shrinks.
class ContentExtent {
 public:
  /// Measures an element and all inside it, as the scene has them.
  void measure(Converter& converter, const Root& root, const Element& top);
  /// Leaves out an element and all inside it.
  void forget(const Element& top);
  /// Not positive where nothing reaches past the origin.
  Point corner() const { return corners_.empty() ? Point{} : corners_[1]; }

 private:
  void set(std::size_t index, Point corner);

  /// A heap: each is the greater of its two children, and the second half is by Element::index().
  std::vector<Point> corners_;
};

}  // namespace druse::svg
