#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "geometry/measure.h"
#include "svg/context.h"

namespace druse::svg {

/// The shapes that text follows, each measured once for all its labels. An outline can depend on the
/// viewport, so an element may have a few.
struct TextPathCache {
  struct Entry {
    Size viewport;
    std::shared_ptr<const geometry::PathMeasure> measure;  ///< Null if the shape has no outline.
    double stated_length = 0;                              ///< Its `pathLength`.
  };
  static constexpr std::size_t kMaxViewports = 8;

  std::unordered_map<const Element*, std::vector<Entry>> by_element;
  std::uint64_t measured_segments = 0;  ///< A running total.
};

/// The path of a `textPath`, in the text's user space.
class TextPath {
 public:
  /// Warns and gives nothing if the element names no path.
  static std::optional<TextPath> read(const Context& context);

  double length() const { return measure_->length(); }
  double start_offset() const { return start_offset_; }
  /// Maps the origin to the place at this distance, and the x axis to the direction of writing there.
  Transform frame_at(double distance) const;

 private:
  explicit TextPath(std::shared_ptr<const geometry::PathMeasure> measure) : measure_(std::move(measure)) {}

  std::shared_ptr<const geometry::PathMeasure> measure_;
  double start_offset_ = 0;
  bool is_reversed_ = false;
};

}  // namespace druse::svg
