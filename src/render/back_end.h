#pragma once

// The seam between a renderer and whatever makes its pixels. Nothing here waits, but for the functions called
// wait(), and nothing knows a device.

#include <cstdint>
#include <memory>
#include <optional>

#include "base/memory_budget.h"
#include "display/display_list.h"
#include "druse/deadline.h"
#include "druse/frame.h"
#include "druse/view.h"
#include "render/surface.h"

namespace druse::render {

/// Someone else's list of commands, for a frame to go in. Back ends that can use one define it.
struct HostEncoder;

/// How far the picture that was last asked for has come.
enum class Progress : std::uint8_t {
  kOwed,       ///< It could not be started, or must be drawn again.
  kDoubtful,   ///< It is on its way, but may well come out incomplete.
  kRecorded,   ///< It lies in a host's encoder, until Painter::host_submitted().
  kSubmitted,  ///< It is on its way.
  kDone,       ///< The surface holds it.
};

/// What one step of a frame may do.
struct StepOptions {
  enum class Purpose : std::uint8_t {
    kFrame,   ///< The caller has just asked for the picture.
    kRedraw,  ///< It draws what is owed, for a read. The scene may have been edited or destroyed.
    kLook,    ///< It only learns how earlier frames went.
  };

  Purpose purpose = Purpose::kFrame;
  /// The caller goes on until the frame is done, so its work can be paced, and ended by the deadline.
  bool until_done = false;
  Deadline deadline = {};
  HostEncoder* host = nullptr;
  /// The host's encoder holds earlier work on the scene, which a submit of the back end's would overtake.
  bool must_use_host = false;
};

struct Step {
  Progress progress = Progress::kOwed;
  std::optional<Rect> drawn_px = {};  ///< The whole pixels that it draws, if this step started a frame.
};

/// Running totals of a painter's frames, which finish in order.
struct FrameTally {
  std::uint64_t started = 0;
  std::uint64_t finished = 0;
  std::uint64_t incomplete = 0;  ///< Among those that finished. They are drawn again.
};

/// Draws one display list into one surface, frame after frame. It is a state machine.
class Painter {
 public:
  virtual ~Painter() = default;

  /// Asks for the list as it is now, of which `damage_px` differs from what was last asked for. Without
  /// `keeps_pictures`, filters and patterns are drawn again too.
  virtual void draw(const View& view, const Rect& damage_px, bool keeps_pictures) = 0;
  /// Does all that can be done without waiting. After an error the painter and its scene are of no more use.
  [[nodiscard]] virtual Result<Step> advance(Surface& surface, const StepOptions& options) = 0;
  /// Blocks until advance() can get further.
  virtual void wait() = 0;
  /// The encoder that holds the frame has been submitted. `submission` is its index, or 0.
  virtual void host_submitted(std::uint64_t submission) = 0;

  virtual FrameTally tally() const = 0;
  /// Memory of its own.
  virtual std::uint64_t bytes() const = 0;
};

/// What a back end keeps of one display list, such as encoded paths, for all the views of it.
class RetainedScene {
 public:
  virtual ~RetainedScene() = default;

  /// Follows each update of the list, while the scene is as that found it. `view` is about to be drawn.
  [[nodiscard]] virtual Status update(const display::Changes& changes, const View& view) = 0;
  /// The painter does not outlive this, and is always given the same surface.
  virtual std::unique_ptr<Painter> create_painter() = 0;
  virtual std::uint64_t bytes() const = 0;
};

/// Whether an error came of memory that was refused, given the budget's failures() before the call.
inline bool lacked_memory(const Error& error, const MemoryBudget& memory, std::uint64_t earlier_failures) {
  return memory.failures() != earlier_failures || error.code == ErrorCode::kOutOfMemory;
}

/// One renderer's way of drawing. It outlives all that it makes, but for surfaces.
class BackEnd {
 public:
  virtual ~BackEnd() = default;

  /// Fails for a surface that it cannot draw into.
  [[nodiscard]] virtual Status check(const Surface& surface) const = 0;
  [[nodiscard]] virtual Result<std::unique_ptr<SnapshotPart>> create_snapshot_part(
      std::uint32_t width_px, std::uint32_t height_px) = 0;
  /// Unless 0, a picture that is handed over in bands is quickest in those of about this size, if it has no
  /// filters or patterns for them to share.
  virtual std::uint64_t preferred_band_bytes() const { return 0; }
  /// The list is that of `store`, has not been updated yet, and outlives the result.
  virtual std::unique_ptr<RetainedScene> retain(display::DisplayList& list, scene::Store& store) = 0;

  /// Call it after a frame has failed and its scene has been abandoned. It returns the error to report, or
  /// succeeds if `lacked_memory` and the frame may fit at another attempt.
  [[nodiscard]] virtual Status recover(Error error, bool lacked_memory) = 0;
  /// A scene has been destroyed and its memory freed, so any caps that recover() lowered can go back up.
  virtual void scene_destroyed() {}
  /// Blocks until work that no painter knows of is done.
  virtual void wait() = 0;

  /// These go around all the steps of a frame. The second fills in its counters and times.
  virtual void begin_frame() = 0;
  virtual void end_frame(Frame& frame) = 0;

  virtual MemoryBudget& memory() = 0;
  /// Working memory, which all scenes share.
  virtual std::uint64_t scratch_bytes() const = 0;
};

}  // namespace druse::render
