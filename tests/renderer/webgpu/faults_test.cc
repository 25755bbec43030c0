// Memory that is refused, and devices that are lost.
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "druse/effects.h"
#include "druse/filter.h"
#include "druse/slug.h"
#include "gpu/adopted_device.h"
#include "gpu/encoder.h"
#include "gpu/readback.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

class Faults : public RenderTest, public testing::WithParamInterface<Backend> {
 protected:
  Faults() {
    const Node group = scene_.add_group(scene_.root());
    scene_.set_opacity(group, 0.5).value();
    const auto image = std::make_shared<Image>(1, 1, std::vector<std::uint8_t>{0, 0, 255, 255});
    fill(Path::rect({0, 0, 40, 40}), ImagePaint{image}, group);
    const std::vector<fe::Primitive> blur = {{fe::GaussianBlur{{2, 2}}, {{}}}};
    scene_
        .set_filter(fill(Path::circle({32, 32}, 20), kRed, group),
                    std::make_shared<Filter>(Rect{0, 0, 64, 64}, blur))
        .value();
    renderer_ = Renderer(device(), options());
  }
  ~Faults() override { memory().inject_failures({}); }

  static RendererOptions options() { return {.reserved_scratch_bytes = 2U << 20U, .backend = GetParam()}; }
  static MemoryBudget& memory() { return device().context().memory(); }
  /// Once, after this many that succeed.
  static void fail_allocation(int number) {
    memory().inject_failures(
        [number](std::string_view /*label*/, std::uint64_t /*bytes*/) mutable { return number-- == 0; });
  }
};

INSTANTIATE_TEST_SUITE_P(Backend, Faults, testing::Values(Backend::kTile, Backend::kSlug),
                         [](const auto& each) { return each.param == Backend::kTile ? "Tile" : "Slug"; });

TEST_P(Faults, WhicheverAllocationFailsTheSnapshotIsRightOrAnErrorAndTheNextIsRight) {
  const Image expected = draw();
  int number = 0;
  for (;; ++number) {
    Renderer renderer(device(), options());
    const std::uint64_t failures = memory().failures();
    fail_allocation(number);
    const Result<Image> image = renderer.snapshot(scene_, {}, 64, 64);
    if (memory().failures() == failures) break;
    EXPECT_TRUE(image ? *image == expected : image.error().code == ErrorCode::kOutOfMemory) << number;
    EXPECT_EQ(renderer.snapshot(scene_, {}, 64, 64).value(), expected) << number;
  }
  EXPECT_GT(number, 10);
}

TEST_P(Faults, WithNoMemoryAtAllEachCallIsAnErrorAndNothingIsKept) {
  const Image expected = draw_afresh({}, 64, options());
  Target target = Target::create(device(), 64, 64).value();
  const std::uint64_t used = memory().used_bytes();
  memory().inject_failures([](std::string_view /*label*/, std::uint64_t /*bytes*/) { return true; });
  EXPECT_EQ(Target::create(device(), 64, 64).error().code, ErrorCode::kOutOfMemory);
  EXPECT_EQ(renderer_.render(scene_, {}, target).error().code, ErrorCode::kOutOfMemory);
  EXPECT_EQ(renderer_.snapshot(scene_, {}, 64, 64).error().code, ErrorCode::kOutOfMemory);
  EXPECT_EQ(target.read().error().code, ErrorCode::kOutOfMemory);
  EXPECT_LE(memory().used_bytes(), used);

  memory().inject_failures({});
  ASSERT_TRUE(renderer_.render(scene_, {}, target));
  EXPECT_EQ(target.read().value(), expected);
}

TEST_P(Faults, RefusedMemoryMeansStripsAndSmallerParts) {
  for (int i = 0; i < 10; ++i) fill(Path::circle({300, 300}, 200.0 + i), kGreen.with_alpha(0.02F));
  const Image expected = draw_afresh({}, 600, options());
  renderer_ = Renderer(device(), {.backend = GetParam()});
  std::set<std::string> refused;
  memory().inject_failures([&](std::string_view label, std::uint64_t bytes) {
    const bool fails = bytes > (label == "scratch" ? 600'000U : 1U << 20U) && !label.starts_with("filter");
    if (fails) refused.emplace(label);
    return fails;
  });
  EXPECT_LE(difference(draw({}, 600), expected), 1);
  EXPECT_TRUE(refused.contains("rows"));
  EXPECT_EQ(refused.contains("scratch"), GetParam() == Backend::kTile);
}

TEST_P(Faults, TheLimitOnMemoryIsNeverPassed) {
  fill(Path::circle({500, 500}, 400), kGreen);
  const Image expected = draw({}, 1000);
  const std::uint64_t usual = memory().limit_bytes();
  std::uint64_t peak = 0;
  memory().inject_failures([&](std::string_view /*label*/, std::uint64_t bytes) {
    peak = std::max(peak, memory().used_bytes() + bytes);
    return false;
  });
  renderer_ = Renderer(device(), options());
  // One target alone would be nearly 4 MiB, and reading it takes 12 more.
  memory().set_limit(6U << 20U);
  const Result<Image> within = Renderer(device(), options()).snapshot(scene_, {}, 1000, 1000);
  memory().set_limit(1U << 20U);
  const Result<Image> past = Renderer(device(), options()).snapshot(scene_, {}, 1000, 1000);
  memory().set_limit(usual);
  EXPECT_LE(difference(within.value(), expected), 1);
  EXPECT_LE(peak, 6U << 20U);
  EXPECT_EQ(past.error().code, ErrorCode::kLimit);
  EXPECT_TRUE(past.error().message.contains("--max-memory"));
}

TEST_P(Faults, AFrameInAHostsEncoderFailsOnceAndIsThenRight) {
  const Image expected = draw();
  Target target = Target::create(device(), 64, 64).value();
  ASSERT_TRUE(renderer_.render(scene_, {Transform::scale(2)}, target));
  Target other = Target::create(device(), 64, 64).value();
  fail_allocation(0);
  {
    const gpu::Encoder encoder(device().context());
    ASSERT_TRUE(renderer_.record(scene_, {}, target, encoder.get()));
    // This one cannot be submitted by itself, since it would overtake the first.
    EXPECT_EQ(renderer_.record(scene_, {}, other, encoder.get()).error().code, ErrorCode::kOutOfMemory);
    renderer_.discarded();
  }
  ASSERT_TRUE(renderer_.render(scene_, {}, other));
  EXPECT_EQ(other.read().value(), expected);
}

TEST(GraphFaults, WhicheverAllocationFailsTheNextFrameIsRight) {
  MemoryBudget& memory = device().context().memory();
  for (int number = 0;; ++number) {
    effects::Graph graph = effects::Graph::create(device(), 32, 32).value();
    const effects::NodeId blur = graph.add(fe::GaussianBlur{{1, 1}}, {graph.add(fe::Flood{kRed})});
    graph.set_output(graph.add(fe::Offset{}, {blur})).value();
    const std::uint64_t failures = memory.failures();
    memory.inject_failures(
        [left = number](std::string_view /*label*/, std::uint64_t /*bytes*/) mutable { return left-- == 0; });
    const auto first = graph.render({.read_back = true});
    memory.inject_failures({});
    if (memory.failures() == failures) {
      EXPECT_GT(number, 3);
      break;
    }
    EXPECT_EQ(first.error().code, ErrorCode::kOutOfMemory) << number;
    Image image;
    graph.render({.read_back = true}).value();
    graph.collect(image).value();
    EXPECT_EQ(pixel(image, 16, 16), (Rgba{255, 0, 0, 255})) << number;
  }
}

TEST(GraphFaults, AGraphThatNeverFitsFailsEachTime) {
  const Device small = Device::create({.max_memory_bytes = 8U << 20U}).value();
  effects::Graph graph = effects::Graph::create(small, 1024, 1024).value();
  const effects::NodeId blur = graph.add(fe::GaussianBlur{{1, 1}}, {graph.add(fe::Flood{kRed})});
  graph.set_output(graph.add(fe::GaussianBlur{{1, 1}}, {blur})).value();
  EXPECT_EQ(graph.compile().error().code, ErrorCode::kLimit);
  EXPECT_EQ(graph.render().error().code, ErrorCode::kLimit);
}

TEST_P(Faults, AfterALossEachCallSaysSoAndTheSceneDrawsOnANewDevice) {
  const Image expected = draw();
  for (const bool adopted : {false, true}) {
    const Device doomed = adopted ? adopted_device() : Device::create().value();
    Renderer renderer(doomed, options());
    Target target = Target::create(doomed, 64, 64).value();
    effects::Graph graph = effects::Graph::create(doomed, 8, 8).value();
    graph.set_output(graph.add(fe::Flood{kRed})).value();
    ASSERT_TRUE(graph.render({.read_back = true}));
    ASSERT_TRUE(renderer.render(scene_, {Transform::scale(2)}, target));
    ASSERT_TRUE(renderer.render(scene_, {Transform::scale(3)}, target));
    const gpu::Encoder encoder(doomed.context());
    EXPECT_FALSE(doomed.is_lost());

    wgpuDeviceDestroy(doomed.handle());
    const auto says_so = [](const auto& result) {
      return !result && result.error().code == ErrorCode::kDeviceLost;
    };
    Image image;
    EXPECT_TRUE(says_so(renderer.render(scene_, {}, target)));
    EXPECT_TRUE(says_so(renderer.render_and_wait(scene_, {}, target)));
    EXPECT_TRUE(says_so(renderer.record(scene_, {}, target, encoder.get())));
    EXPECT_TRUE(says_so(renderer.snapshot(scene_, {}, 64, 64)));
    EXPECT_TRUE(says_so(renderer.compile_shaders(true)));
    EXPECT_TRUE(says_so(renderer.start_profiling()));
    EXPECT_TRUE(says_so(target.read()));
    EXPECT_TRUE(says_so(target.read_pixel(0, 0)));
    EXPECT_TRUE(says_so(graph.collect(image)));
    EXPECT_TRUE(says_so(graph.render()));
    EXPECT_TRUE(says_so(graph.read()));
    graph.set_output(graph.add(fe::Flood{kBlue})).value();
    EXPECT_TRUE(says_so(graph.compile()));
    EXPECT_TRUE(says_so(Target::create(doomed, 8, 8)));
    EXPECT_TRUE(says_so(effects::Graph::create(doomed, 8, 8)));
    EXPECT_TRUE(says_so(Renderer(doomed, options()).render(scene_, {}, target)));
    EXPECT_TRUE(says_so(SlugRenderer(doomed, {}).prepare(scene_, {.viewport = {0, 0, 8, 8}}, encoder.get())));
    EXPECT_TRUE(doomed.is_lost());
    EXPECT_EQ(draw_afresh({}, 64, options()), expected);
  }
}

TEST(LossFaults, AResultThatArrivedBeforeALossIsNotTouched) {
  // Polling a lost device destroys its buffers, and wgpu aborts when asked for the bytes of one.
  for (const int variant : {0, 1, 2, 3}) {
    const Device doomed = variant % 2 == 0 ? adopted_device() : Device::create().value();
    gpu::ReadbackRing ring(doomed.context(), "result", 4, 1);
    ring.acquire();
    ring.map(0);
    doomed.context().wait();
    wgpuDeviceDestroy(doomed.handle());
    if (variant >= 2) wgpuDevicePoll(doomed.handle(), 1, nullptr);
    EXPECT_EQ(ring.try_read().error().code, ErrorCode::kDeviceLost);
    EXPECT_TRUE(doomed.is_lost());
  }
}

}  // namespace
}  // namespace druse::test
