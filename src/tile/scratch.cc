#include "tile/scratch.h"

#include <algorithm>
#include <cassert>
#include <optional>

#include "base/format.h"
#include "gpu/context.h"
#include "tile/elements.layout.h"

namespace druse::tile {
namespace {

struct PoolSpec {
  Resource resource;
  std::uint32_t element_bytes;
  double reserved_share;  ///< Of the memory that is set aside at the start.
};

constexpr std::array<PoolSpec, kPoolCount> kPools = {{
    {Resource::kPathTiles, sizeof(element::PackedPathTile), 0.08},
    {Resource::kRows, sizeof(element::PackedRow), 0.02},
    {Resource::kFillSegments, sizeof(element::PackedSegment), 0.03},
    {Resource::kSegments, sizeof(element::PackedSegment), 0.03},
    {Resource::kLongLines, sizeof(element::LongLine), 0.02},
    {Resource::kLines, sizeof(element::PackedLine), 0.18},
    {Resource::kEntries, sizeof(element::PackedEntry), 0.22},
    {Resource::kSpill, sizeof(element::SpillBlock), 0.07},
    {Resource::kRasterJobs, sizeof(element::PackedRasterJob), 0.02},
    {Resource::kSlices, sizeof(element::PackedSlice), 0.25},
    {Resource::kCells, sizeof(element::Cells), 0.08},
}};

// Each entry also has two keys and a command.
constexpr std::uint64_t kKeyBytes = 2 * sizeof(element::SortKey);
constexpr std::uint64_t kCommandBytes = sizeof(element::PackedCommand);
constexpr std::uint64_t kPlacementBytes = sizeof(element::PackedPlacement);
constexpr std::uint64_t kMappingBytes = sizeof(element::Mapping);
constexpr std::uint64_t kTileBytes = sizeof(element::Tile);

constexpr std::uint64_t cost_of(const PoolSpec& pool) {
  return pool.element_bytes + (pool.resource == Resource::kEntries ? kKeyBytes + kCommandBytes : 0);
}

std::uint64_t most_elements(const gpu::Context& context, const PoolSpec& pool) {
  return context.limits().maxStorageBufferBindingSize / pool.element_bytes;
}

}  // namespace

Scratch::Scratch(gpu::Context& context, std::uint64_t reserved_bytes, std::uint64_t cap_bytes)
    : context_(context), cap_bytes_(cap_bytes) {
  for (std::size_t pool = 0; pool < kPoolCount; ++pool) {
    const double bytes =
        static_cast<double>(std::min(reserved_bytes, cap_bytes)) * kPools[pool].reserved_share;
    capacity_[pool] = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
        static_cast<std::uint64_t>(bytes) / cost_of(kPools[pool]), 1, most_elements(context, kPools[pool])));
  }
}

bool Scratch::fit(const Peaks& peaks, bool past_cap) {
  PoolSizes roomy = capacity_;
  PoolSizes tight = {};
  std::uint64_t roomy_bytes = 0;
  std::uint64_t tight_bytes = 0;
  for (std::size_t pool = 0; pool < kPoolCount; ++pool) {
    const std::uint64_t most = most_elements(context_, kPools[pool]);
    const std::uint64_t need = peaks.sizes[pool];
    has_met_cap_ = has_met_cap_ || need > most;
    if (need > most) return false;
    if (need + need / 4 > capacity_[pool]) roomy[pool] = static_cast<std::uint32_t>(std::min(2 * need, most));
    tight[pool] = static_cast<std::uint32_t>(std::min(need + need / 16 + 1, most));
    roomy_bytes += roomy[pool] * cost_of(kPools[pool]);
    tight_bytes += tight[pool] * cost_of(kPools[pool]);
  }
  has_met_cap_ = has_met_cap_ || roomy_bytes > cap_bytes_;
  if (roomy_bytes <= cap_bytes_) {
    capacity_ = roomy;
  } else if (peaks.overflowed != 0) {
    if (tight_bytes > cap_bytes_ && !past_cap) return false;
    capacity_ = tight;
  }
  return true;
}

double Scratch::excess(const Peaks& peaks) const {
  double factor = 0;
  for (std::size_t pool = 0; pool < kPoolCount; ++pool)
    factor = std::max(factor, peaks.sizes[pool] / static_cast<double>(most_elements(context_, kPools[pool])));
  return factor;
}

void Scratch::reserve(const PoolSizes& expected) {
  PoolSizes larger = capacity_;
  std::uint64_t bytes = 0;
  for (std::size_t pool = 0; pool < kPoolCount; ++pool) {
    const std::uint64_t most = most_elements(context_, kPools[pool]);
    const std::uint64_t wanted = std::min(std::uint64_t{expected[pool]} * 3 / 2, most);
    larger[pool] = std::max(capacity_[pool], static_cast<std::uint32_t>(wanted));
    bytes += larger[pool] * cost_of(kPools[pool]);
  }
  if (bytes <= cap_bytes_) capacity_ = larger;
}

bool Scratch::has_room_for_twice(const Peaks& peaks) const {
  return std::ranges::equal(peaks.sizes, capacity_,
                            [](std::uint64_t need, std::uint64_t room) { return 5 * need <= 2 * room; });
}

void Scratch::resize(Resource resource, std::uint64_t bytes) {
  gpu::Buffer& buffer = buffers_[std::to_underlying(resource)];
  if (buffer.size() == bytes) return;
  assert(bytes != 0 && bytes % 4 == 0);
  buffer = context_.create_buffer("scratch", bytes, WGPUBufferUsage_Storage);
  ++generation_;
}

Status Scratch::prepare(std::uint32_t draws, std::uint32_t tiles) {
  const std::uint64_t most_draws = context_.limits().maxStorageBufferBindingSize / kMappingBytes;
  if (draws > most_draws) {
    return fail(ErrorCode::kLimit, formatted("the scene has {} fills and strokes, past the GPU's limit of {}",
                                             draws, most_draws));
  }
  if (std::max(draws, 1U) * kMappingBytes > buffer(Resource::kMappings).size()) {
    const std::uint64_t count = std::min(std::uint64_t{draws} * 3 / 2 + 256, most_draws);
    resize(Resource::kPlacements, count * kPlacementBytes);
    resize(Resource::kMappings, count * kMappingBytes);
  }
  if (tiles * kTileBytes > buffer(Resource::kTiles).size()) resize(Resource::kTiles, 2 * kTileBytes * tiles);

  for (std::size_t pool = 0; pool < kPoolCount; ++pool) {
    resize(kPools[pool].resource, std::uint64_t{capacity_[pool]} * kPools[pool].element_bytes);
  }
  const std::uint32_t entries = capacity_[std::to_underlying(Pool::kEntries)];
  resize(Resource::kKeys, entries * kKeyBytes);
  resize(Resource::kCommands, entries * kCommandBytes);
  return {};
}

std::uint64_t Scratch::bytes() const {
  std::uint64_t total = 0;
  for (const gpu::Buffer& buffer : buffers_) total += buffer.size();
  return total;
}

}  // namespace druse::tile
