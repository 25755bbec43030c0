#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "geometry/measure.h"
#include "svg/context.h"

namespace druse::svg {

/// A path that text or an element follows.
struct MeasuredPath {
  std::shared_ptr<const geometry::PathMeasure> measure;  ///< Null if it is empty, or the load has failed.
  bool is_closed = false;
  double stated_length = 0;  ///< Its element's `pathLength`.
};

/// Shapes are measured once for all that follows them. An outline can depend on the viewport, so an element
/// may have a few.
struct MeasuredPathCache {
  struct Entry {
    Size viewport;
    bool is_transformed = false;
    MeasuredPath path;
  };
  static constexpr std::size_t kMaxVariants = 8;

  std::unordered_map<const Element*, std::vector<Entry>> by_element;
  std::uint64_t measured_segments = 0;  ///< A running total.
};

MeasuredPath measure_path(const Context& context, const Path& path);
/// The outline of a shape element, perhaps under that element's own transform.
MeasuredPath measure_shape(const Context& context, const Element& shape, bool is_transformed);

}  // namespace druse::svg
