#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "geometry/measure.h"
#include "svg/context.h"

namespace druse::svg {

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
