#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "druse/counters.h"
#include "druse/geometry.h"
#include "druse/image.h"
#include "druse/profile/timeline.h"
#include "druse/result.h"

namespace druse {

/// Takes the next rows of a picture, which are valid during the call. An error ends the drawing.
using RowSink = std::function<Status(const Image& rows)>;

/// Memory that a renderer holds: the GPU's, or for the CPU back end the heap's.
struct MemoryUse {
  std::uint64_t resident_bytes = 0;  ///< For scenes. It is returned when they are destroyed.
  std::uint64_t scratch_bytes = 0;   ///< Working memory, shared by all scenes.
};

/// What a frame does in one square of pixels. A filter's result counts as one painted draw.
struct TileLoad {
  static constexpr std::uint32_t kSidePx = 16;

  std::uint32_t draws = 0;           ///< Fills, strokes and clips that are shaded.
  std::uint32_t covering_draws = 0;  ///< Those of them that have no edge in the tile.
  std::uint32_t painted_draws = 0;   ///< Those of them that are not of a plain colour.
  std::uint32_t hidden_draws = 0;    ///< Skipped, since an opaque draw covers them.
  std::uint32_t edges = 0;           ///< Pieces of outline after flattening, once for each row of pixels.
};

/// What one call to Renderer::render() did.
struct Frame {
  Counters counters;
  MemoryUse memory;
  bool drawn = false;  ///< False when nothing had changed, and the target was left alone.
  Rect damage = {};    ///< The whole pixels that were drawn again. Empty if the edits were out of sight.
  /// While profiling, the time of each stage in the latest frame whose readings have come back: this one
  /// on the CPU, and a few before it on a device. Valid until the renderer or its timers are next used.
  std::span<const profile::StageTime> stages = {};
  /// The target is not yet known to hold the whole picture. Before your program goes idle, call again until
  /// this is false: if nothing has changed, that submits only what the picture still needs.
  bool is_pending = false;
};

}  // namespace druse
