#pragma once

#include <cstdint>

#include "druse/backend.h"

namespace druse {

struct RendererOptions {
  /// Working memory to set aside at the start. More makes incomplete frames rarer.
  std::uint64_t reserved_scratch_bytes = 16U << 20U;
  /// A frame that needs more working memory than this is drawn in strips.
  std::uint64_t max_scratch_bytes = 512U << 20U;
  /// For the filter results and pattern cells that one view keeps. A frame that needs more is drawn in
  /// sections that use this memory in turn, or where that cannot help, gets more for itself alone. Either way
  /// it keeps none of them, and counts in `pool_overflows`.
  std::uint64_t max_cache_bytes = 512U << 20U;
  /// The slug back end needs no working memory but for its layers, and no frame of it is incomplete.
  Backend backend = Backend::kTile;
  /// A snapshot is drawn in parts of at most this size, each as one frame. From 16 to 8,192.
  std::uint32_t max_part_side_px = 4096;

  // Past these a call fails with ErrorCode::kLimit.

  /// In one snapshot.
  std::uint64_t max_pixels = std::uint64_t{1} << 31U;
  /// In one frame. Shading a pixel of one shape counts 1, and edges, dashes and layers count in proportion.
  std::uint64_t max_drawing_work = 20'000'000'000;
  /// In one frame: the samples that its filters read.
  std::uint64_t max_filter_work = 20'000'000'000;

  /// For a host that must not block, such as an event loop. Where render() or record() would wait for the
  /// GPU, it returns with Frame::is_pending set, and the next call goes on from there.
  bool never_wait = false;

  // For the CPU back end.

  /// How many threads draw, the caller's included. 0 means one for each core. It changes no pixel.
  std::uint32_t threads = 0;
  /// For all of its pixels and working memory, as DeviceOptions::max_memory_bytes is for a device.
  std::uint64_t max_memory_bytes = UINT64_MAX;
};

}  // namespace druse
