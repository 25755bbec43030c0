#pragma once

#include <cstdint>
#include <optional>

#include "druse/renderer.h"
#include "gpu/encoder.h"
#include "render/target.h"
#include "render/tile/layout.h"

namespace druse::render {

/// How one view of one scene gets its pixels. A frame is collect(), record() and submitted(). The defaults
/// are those of a back end that always draws the whole picture, and whose frames are never incomplete.
class BackEnd {
 public:
  /// Frames that may be on their way at once. One more waits for the oldest.
  static constexpr std::uint32_t kFramesInFlight = 8;

  virtual ~BackEnd() = default;

  /// Looks at the frames that have finished, and returns how many of them were incomplete.
  virtual Result<std::uint32_t> collect(bool wait) = 0;
  /// Fails if the last of them was incomplete for being past the limit of work.
  virtual Status check_work() const { return {}; }
  virtual Status record(const View& view, const tile::Window& window, const TargetState& target,
                        gpu::Encoder& encoder, profile::PassTimers* timers) = 0;
  virtual void submitted(gpu::SubmissionIndex submission) = 0;

  /// A window can be drawn over a frame of the same variant. With none, only the whole target can be drawn.
  virtual std::optional<std::uint32_t> variant(const View& /*view*/) const { return std::nullopt; }
  virtual bool uses_strips() const { return false; }
  /// Whether frames must be waited for. In strips an overflow could leave half of one on show, and near
  /// them the pools have no room to grow ahead of a zoom.
  virtual bool is_cramped() const { return false; }
  /// Whether collect() has resized the working memory since the last frame was recorded.
  virtual bool has_new_pools() const { return false; }
  /// Lets go of the working memory that all views share.
  virtual void unbind() {}
  /// GPU memory of its own.
  virtual std::uint64_t bytes() const { return 0; }
};

}  // namespace druse::render
