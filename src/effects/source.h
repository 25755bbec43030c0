#pragma once

#include "base/pixels.h"
#include "druse/deadline.h"
#include "druse/result.h"

namespace druse::effects {

/// A picture that a higher layer draws ahead of a graph's passes. A graph with a device takes a
/// TextureSource, and one without a PixelSource.
class Source {
 public:
  virtual ~Source() = default;
};

class PixelSource : public Source {
 public:
  /// The same for as long as the source lives.
  virtual Pixels pixels() const = 0;
  /// Brings them up to date, and returns whether they have changed since the graph was last told so.
  [[nodiscard]] virtual Result<bool> draw(const Deadline& deadline) = 0;
};

}  // namespace druse::effects
