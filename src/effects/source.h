#pragma once

#include <webgpu.h>

#include "druse/result.h"
#include "gpu/context.h"
#include "gpu/encoder.h"

namespace druse::profile {
class PassTimers;
}

namespace druse::effects {

/// A picture that a higher layer draws in a graph's encoder, ahead of the graph's passes.
class Source {
 public:
  virtual ~Source() = default;

  /// Premultiplied sRGB on the graph's device, and the same for as long as the source lives.
  virtual WGPUTexture texture() const = 0;
  /// Records what brings the texture up to date, and returns whether there was anything. `timers` may be
  /// null.
  virtual Result<bool> record(gpu::Encoder& encoder, profile::PassTimers* timers) = 0;
  /// One of these follows each record() that returned true.
  virtual void submitted(gpu::SubmissionIndex submission) = 0;
  virtual void abandoned() = 0;
};

}  // namespace druse::effects
