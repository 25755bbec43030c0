#pragma once

// What the CPU knows of the tile pipeline's buffers. common.wgsl is the other side.

#include <array>
#include <cstddef>
#include <cstdint>

#include "resident/records.h"

namespace druse::tile {

inline constexpr std::uint32_t kTileSize = 16;
inline constexpr std::uint32_t kThreads = 128;
/// A tile with more commands is drawn in bundles.
inline constexpr std::uint32_t kMostUnbundled = 24;
/// A draw with this many slices in a tile has cells there instead.
inline constexpr std::uint32_t kSlicesForCells = 256;

constexpr std::uint32_t tiles_for(std::uint32_t pixels) { return (pixels + kTileSize - 1) / kTileSize; }

/// In the order of the stages that fill them.
enum class Pool : std::uint8_t {
  kPathTiles,
  kRows,
  kFillItems,
  kItems,
  kLongLines,
  kLines,
  kEntries,
  kSpill,
  kSlices,
  kCells
};
inline constexpr std::size_t kPoolCount = 10;

/// A number of elements for each pool.
using PoolSizes = std::array<std::uint32_t, kPoolCount>;

/// The start of the counters: the most that any pass has needed since they were cleared.
struct Peaks {
  PoolSizes sizes = {};
  std::array<std::uint32_t, 3> unused = {};
  float work = 0;                ///< Of the latest frame, as far as it was counted.
  std::uint32_t past_limit = 0;  ///< If so, it counts as overflowed too.
  std::uint32_t overflowed = 0;  ///< If so, the pools after the first that did have not been counted in full.
};

/// The numbers of the bindings, which mean the same in every stage.
enum class Resource : std::uint8_t {
  kPass,
  kCounters,
  kRecords,
  kDraws,
  kGeometry,
  kJobs,
  kPlacements,
  kMappings,
  kRows,
  kItems,
  kLines,
  kLongLines,
  kPathTiles,
  kEntries,
  kTiles,
  kKeys,
  kCommands,
  kSlices,
  kCells,
  kSpill,
  kImages,
  kResults,
  kFillItems,
};
inline constexpr std::size_t kResourceCount = 23;

/// Left, top, right and bottom, in tiles.
using Window = std::array<std::uint32_t, 4>;

constexpr std::uint32_t tile_count(const Window& window) {
  return (window[2] - window[0]) * (window[3] - window[1]);
}

/// One run of the pipeline.
struct Pass {
  static constexpr std::uint32_t kHasWideStage = 1;
  static constexpr std::uint32_t kHasBlendModes = 2;
  static constexpr std::uint32_t kHasLayers = 4;
  static constexpr std::uint32_t kHasPaints = 8;
  static constexpr std::uint32_t kStartsFrame = 16;
  static constexpr std::uint32_t kHasStrokes = 32;
  /// The shader for strokes takes the fills too. It is slower for each, but saves a dispatch.
  static constexpr std::uint32_t kFlattensTogether = 64;
  static constexpr std::uint32_t kHasCurves = 128;
  static constexpr std::uint32_t kMostJobsTogether = 4096;
  /// A draw that is larger than this on its surface needs the wide stage.
  static constexpr double kNarrowRadiusPx = 32768;

  resident::Affine view;
  Window window = {};
  Color background = Color::transparent();
  std::array<std::uint32_t, 2> size = {};
  std::uint32_t id = 0;
  std::uint32_t draw_count = 0;
  std::uint32_t job_count = 0;
  std::uint32_t flags = 0;
  std::uint32_t zero = 0;
  float pixel_ratio = 1;
  PoolSizes capacity = {};
  std::array<std::uint32_t, 2> unused_capacity = {};
  std::uint32_t busy_threads = 0;
  std::uint32_t flatten_threads = 0;
  float fixed_work = 0;
  float max_work = 0;
  std::array<float, 12> element_work = {};
};

}  // namespace druse::tile
