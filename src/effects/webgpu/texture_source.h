#pragma once

#include <webgpu.h>

#include "druse/result.h"
#include "effects/source.h"
#include "gpu/context.h"
#include "gpu/encoder.h"

namespace druse::profile {
class PassTimers;
}

namespace druse::effects {

/// A picture that a higher layer draws in a graph's encoder, ahead of the graph's passes.
class TextureSource : public Source {
 public:
  /// Premultiplied sRGB on the graph's device, and the same for as long as the source lives.
  virtual WGPUTexture texture() const = 0;
  struct Update {
    bool has_changed = false;  ///< Since the graph was last told so.
    bool is_pending = false;   ///< As Frame::is_pending.
  };
  /// Records what brings the texture up to date. `timers` may be null. With `must_be_whole` it uses submits
  /// of its own, and is pending only if it may not wait for them.
  [[nodiscard]] virtual Result<Update> record(gpu::Encoder& encoder, profile::PassTimers* timers,
                                              bool must_be_whole) = 0;
  /// One of these follows each record() that found a change.
  virtual void submitted(gpu::SubmissionIndex submission) = 0;
  virtual void abandoned() = 0;
  /// Waits until the texture holds what the last record() asked for, and returns whether that changed it.
  [[nodiscard]] virtual Result<bool> finish() = 0;
};

}  // namespace druse::effects
