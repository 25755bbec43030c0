#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "druse/result.h"
#include "gpu/handle.h"
#include "tile/layout.h"

namespace druse::tile {

/// The working memory of the tile pipeline. Nothing in it outlives a pass, so all of a renderer's views share
/// it.
class Scratch {
 public:
  Scratch(gpu::Context& context, std::uint64_t reserved_bytes, std::uint64_t cap_bytes);

  /// Makes room for what passes have needed, with some to spare if the cap allows. False when even the
  /// need alone is past the cap, unless `past_cap`; then only when it is past the device's limit.
  bool fit(const Peaks& peaks, bool past_cap = false);
  /// By what factor the largest need is past the device's limit for its pool.
  double excess(const Peaks& peaks) const;
  /// Makes room for a guess at what a pass will need, if that is well within the cap.
  void reserve(const PoolSizes& expected);
  /// Whether the pools have ever been unable to grow ahead of the need.
  bool has_met_cap() const { return has_met_cap_; }
  /// Whether passes that need twice these peaks would fit as things are.
  bool has_room_for_twice(const Peaks& peaks) const;
  /// Makes the buffers, and sizes those that follow the number of draws and of a window's tiles.
  [[nodiscard]] Status prepare(std::uint32_t draws, std::uint32_t tiles);

  const PoolSizes& capacity() const { return capacity_; }
  const gpu::Buffer& buffer(Resource resource) const { return buffers_[std::to_underlying(resource)]; }
  /// Changes whenever a buffer is replaced.
  std::uint64_t generation() const { return generation_; }
  std::uint64_t bytes() const;

 private:
  void resize(Resource resource, std::uint64_t bytes);

  gpu::Context& context_;
  std::uint64_t cap_bytes_;
  bool has_met_cap_ = false;
  PoolSizes capacity_ = {};
  std::array<gpu::Buffer, kResourceCount> buffers_;
  std::uint64_t generation_ = 0;
};

}  // namespace druse::tile
