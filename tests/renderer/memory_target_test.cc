// Renderers and targets with no device.

#include <algorithm>
#include <vector>

#include "druse/filter.h"
#include "druse/profile/frame_timers.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

class MemoryTarget : public RenderTest {
 protected:
  MemoryTarget() : RenderTest(Backend::kCpu) {}
};

TEST_F(MemoryTarget, ARendererWithNoDeviceDrawsOnTheCpuWhateverItsOptionsName) {
  const Renderer renderer({.backend = Backend::kSlug, .threads = 3});
  EXPECT_EQ(renderer.backend(), Backend::kCpu);
  EXPECT_EQ(renderer.threads(), 3U);
  EXPECT_TRUE(renderer.adapter_name().ends_with(", 3 threads)")) << renderer.adapter_name();
  EXPECT_EQ(Renderer().threads(), usable_cores());
}

TEST_F(MemoryTarget, TheCallersPixelsGetPremultipliedColourAndTheGapsBetweenRowsAreLeftAlone) {
  constexpr std::size_t kRowBytes = 4 * 37 + 5;
  // It starts at an odd address, and ends with its last pixel.
  std::vector<std::uint8_t> memory(1 + 18 * kRowBytes + 4UZ * 37, 0xAB);
  const std::span bytes = std::span(memory).subspan(1);
  Target target = Target::adopt(bytes, 37, 19, kRowBytes).value();
  EXPECT_EQ(target.pixels().data(), bytes.data());
  EXPECT_EQ(target.pixels().size(), bytes.size());
  EXPECT_EQ(target.row_bytes(), kRowBytes);
  EXPECT_EQ(target.texture(), nullptr);

  fill(Path::rect({30, 0, 99, 99}), kRed.with_alpha(0.4F));
  EXPECT_FALSE(renderer_.render(scene_, {}, target).value().is_pending);
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    const std::size_t x = index % kRowBytes / 4;
    const std::size_t channel = index % kRowBytes % 4;
    const bool is_lit = x >= 30 && (channel == 0 || channel == 3);
    ASSERT_EQ(bytes[index], x >= 37 ? 0xAB : is_lit ? 102 : 0) << index;
  }
  EXPECT_EQ(memory.front(), 0xAB);
  EXPECT_EQ(pixel(target.read().value(), 36, 18), (Rgba{255, 0, 0, 102}));
  EXPECT_EQ(target.read_pixel(36, 18).value(), kRed.with_alpha(0.4F));
}

TEST_F(MemoryTarget, WhatTheCallerWritesStaysUntilAnEditReachesItOrItIsInvalidated) {
  Target target = Target::create(64, 64).value();
  const Node shape = fill(Path::rect({0, 0, 8, 8}), kRed);
  ASSERT_TRUE(renderer_.render(scene_, {}, target));
  target.pixels().back() = 255;
  scene_.set_fill_color(shape, kBlue).value();
  ASSERT_TRUE(renderer_.render(scene_, {}, target));
  EXPECT_EQ(ink(target.read().value()), 65);
  target.invalidate();
  ASSERT_TRUE(renderer_.render(scene_, {}, target));
  EXPECT_EQ(target.read().value(), draw_afresh());
}

TEST_F(MemoryTarget, TheCallersPixelsMayGoBeforeTheTargetTheSceneAndTheRenderer) {
  const Node shape = fill(Path::rect({0, 0, 8, 8}), kRed);
  std::vector<std::uint8_t> memory(4UZ * 8 * 8);
  Target target = Target::adopt(memory, 8, 8).value();
  ASSERT_TRUE(renderer_.render(scene_, {}, target));
  std::ranges::fill(memory, 7);
  scene_.set_fill_color(shape, kBlue).value();
  EXPECT_EQ(ink(draw()), 64);
  scene_ = Scene();
  renderer_ = Renderer();
  EXPECT_EQ(std::ranges::count(memory, 7), memory.size());
}

TEST_F(MemoryTarget, PixelsThatCannotHoldThePictureAreRefused) {
  std::vector<std::uint8_t> memory(4UZ * 8 * 8);
  for (const Result<Target>& target :
       {Target::adopt(memory, 8, 9), Target::adopt(memory, 8, 8, 33), Target::adopt(memory, 8, 8, 31),
        Target::adopt(memory, 8, 3, SIZE_MAX / 2 + 1), Target::adopt(memory, 0, 8),
        Target::adopt({}, 1, 1)}) {
    ASSERT_FALSE(target);
    EXPECT_EQ(target.error().code, ErrorCode::kInvalidArgument);
  }
}

TEST_F(MemoryTarget, ARenderersOwnTargetsCountAgainstItsMemory) {
  const Renderer renderer({.max_memory_bytes = 6U << 20U});
  {
    const Result<Target> first = renderer.create_target(1024, 1024);
    EXPECT_EQ(std::ranges::count(first.value().pixels(), 0), 4U << 20U);
    EXPECT_EQ(renderer.create_target(1024, 1024).error().code, ErrorCode::kLimit);
  }
  EXPECT_TRUE(renderer.create_target(1024, 1024));
}

TEST_F(MemoryTarget, ThereIsNothingToRecordOrCompile) {
  Target target = Target::create(8, 8).value();
  const Error error = renderer_.record(scene_, {}, target, nullptr).error();
  EXPECT_EQ(error.code, ErrorCode::kUnsupported);
  EXPECT_TRUE(error.message.contains("draws on the CPU"));
  EXPECT_TRUE(renderer_.compile_shaders(true));
}

TEST_F(MemoryTarget, StagesAreThoseOfTheFrameItselfAndAddUpToIt) {
  const Node shape = fill(Path::circle({32, 32}, 20), kRed);
  Target target = Target::create(64, 64).value();
  ASSERT_TRUE(renderer_.start_profiling());
  const auto labels = [&] {
    std::vector<std::string_view> found;
    for (const profile::StageTime& stage : renderer_.render(scene_, {}, target).value().stages)
      found.push_back(stage.label);
    return found;
  };
  EXPECT_EQ(labels(), (std::vector<std::string_view>{"update", "place", "edges", "shade"}));
  const Filter blur = {{0, 0, 64, 64}, {{fe::GaussianBlur{{2, 2}}, {fe::Input{}}}}};
  scene_.set_filter(shape, std::make_shared<Filter>(blur)).value();
  EXPECT_EQ(labels().back(), "filter");
  const profile::Timeline& timeline = renderer_.timers()->timeline();
  EXPECT_NEAR(timeline.sum_of_passes().last_ms, timeline.total().last_ms, 1e-6);
}

#ifdef DRUSE_NO_WEBGPU
TEST(NoWebGpu, AskingForADeviceIsAnError) {
  EXPECT_FALSE(may_have_gpu());
  EXPECT_TRUE(list_adapters().empty());
  EXPECT_EQ(Device::create().error().code, ErrorCode::kNoAdapter);
  EXPECT_EQ(Device::request().get().error().code, ErrorCode::kNoAdapter);
}
#else
TEST_F(MemoryTarget, DoesNotMixWithADevice) {
  Target in_memory = Target::create(8, 8).value();
  Target texture = Target::create(device(), 8, 8).value();
  EXPECT_TRUE(texture.pixels().empty());
  EXPECT_TRUE(renderer_.render(scene_, {}, texture).error().message.contains("the target is a texture"));
  EXPECT_TRUE(Renderer(device())
                  .render_and_wait(scene_, {}, in_memory)
                  .error()
                  .message.contains("in ordinary memory"));
  EXPECT_EQ(in_memory.blit(nullptr, {}).error().code, ErrorCode::kUnsupported);
  EXPECT_TRUE(Renderer(device(), {.backend = Backend::kCpu}).render(scene_, {}, in_memory));
}
#endif

}  // namespace
}  // namespace druse::test
