// The parts of the GPU layer that need no device.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "gpu/adapters.h"
#include "gpu/handle.h"
#include "gpu/range_allocator.h"

namespace druse::gpu {
namespace {

AdapterInfo lavapipe(const std::string& version) {
  AdapterInfo info = {
      .name = "llvmpipe (LLVM)", .driver = "llvmpipe Mesa " + version, .kind = AdapterKind::kSoftware};
  info.problem = known_problem(info);
  return info;
}

TEST(Adapters, RealGpuWinsUnlessAnotherIsNamed) {
  const std::vector<AdapterInfo> adapters = {lavapipe("26.2.0"),
                                             {.name = "Intel Iris", .kind = AdapterKind::kIntegrated},
                                             {.name = "NVIDIA H100", .kind = AdapterKind::kDiscrete}};
  EXPECT_EQ(choose_adapter(adapters, "").value(), 2U);
  EXPECT_EQ(choose_adapter(adapters, "IRIS").value(), 1U);
  EXPECT_TRUE(choose_adapter(adapters, "radeon").error().message.contains("NVIDIA H100"));
  EXPECT_EQ(choose_adapter({}, "").error().code, ErrorCode::kNoAdapter);
}

TEST(Adapters, OldLavapipeIsPassedOverOrRefusedWithTheReason) {
  const std::vector<AdapterInfo> adapters = {lavapipe("22.3.6"), lavapipe("26.2.0")};
  EXPECT_EQ(choose_adapter(adapters, "llvmpipe").value(), 1U);
  EXPECT_TRUE(choose_adapter(std::span(adapters).first(1), "").error().message.contains("65,535"));
}

TEST(TextureSpec, SizeCountsLayersAndMipLevels) {
  EXPECT_EQ(size_in_bytes({.width = 4, .height = 2, .layers = 2, .mip_levels = 3}), (8U + 2 + 1) * 2 * 4);
  EXPECT_EQ(bytes_per_texel(WGPUTextureFormat_R8Unorm), 1U);
  EXPECT_EQ(bytes_per_texel(WGPUTextureFormat_R16Float), 2U);
  EXPECT_EQ(bytes_per_texel(WGPUTextureFormat_BGRA8Unorm), 4U);
  EXPECT_EQ(bytes_per_texel(WGPUTextureFormat_RGBA16Float), 8U);
  EXPECT_EQ(bytes_per_texel(WGPUTextureFormat_RGBA32Float), 16U);
}

TEST(RangeAllocator, MergedHolesAreReusedBeforeTheEndGrows) {
  RangeAllocator arena;
  for (std::uint64_t i = 0; i < 4; ++i) EXPECT_EQ(arena.allocate(10), i * 10);
  arena.free(0, 10);
  arena.free(20, 10);
  arena.free(10, 10);
  EXPECT_EQ(arena.allocate(25), 0U);
  EXPECT_EQ(arena.allocate(6), 40U);
  EXPECT_EQ(arena.allocate(5), 25U);
  EXPECT_EQ(arena.end(), 46U);
}

TEST(RangeAllocator, RandomRangesNeverOverlapAndAllComeBack) {
  std::seed_seq seed = {1};
  std::mt19937 random(seed);
  RangeAllocator arena;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> live;
  for (int step = 0; step < 2000; ++step) {
    if (!live.empty() && random() % 5 < 2) {
      std::swap(live[random() % live.size()], live.back());
      arena.free(live.back().first, live.back().second);
      live.pop_back();
      continue;
    }
    const std::uint64_t size = 1 + random() % 50;
    const std::uint64_t offset = arena.allocate(size);
    ASSERT_TRUE(std::ranges::all_of(live, [&](const auto& other) {
      return offset >= other.first + other.second || other.first >= offset + size;
    }));
    ASSERT_LE(offset + size, arena.end());
    live.emplace_back(offset, size);
  }
  for (const auto& [offset, size] : live) arena.free(offset, size);
  EXPECT_EQ(arena.end(), 0U);
}

}  // namespace
}  // namespace druse::gpu
