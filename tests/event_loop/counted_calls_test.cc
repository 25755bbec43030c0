// The frame contract and the counters, checked against the calls that reach WebGPU.

#include <functional>
#include <memory>

#include "druse/filter.h"
#include "druse/scene_node.h"
#include "event_loop/interposer.h"
#include "gpu/adopted_device.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

class CountedCalls : public testing::TestWithParam<std::tuple<Backend, bool>> {
 protected:
  CountedCalls() {
    add_crowd(scene_, group_);
    const Node blurred = scene_.add_shape(group_, Path::rect({8, 8, 8, 8}));
    const Filter blur = {{0, 0, 24, 24}, {{fe::GaussianBlur{{1, 1}}, {fe::Input{}}}}};
    scene_.set_filter(blurred, std::make_shared<Filter>(blur)).value();
  }

  /// After a few frames to warm up, each of `frame` submits once and creates nothing but its encoder.
  void expect_steady(const std::function<void(double step)>& frame, std::uint64_t writes = 1) {
    constexpr std::uint64_t kFrames = 20;
    for (std::uint64_t step = 0; step < 3 + kFrames; ++step) {
      if (step == 3) take_webgpu_calls();
      frame(static_cast<double>(step % 2));
    }
    std::map<std::string, std::uint64_t> calls = take_webgpu_calls();
    EXPECT_EQ(calls["wgpuQueueSubmitForIndex"], kFrames);
    EXPECT_EQ(calls["wgpuQueueWriteBuffer"], writes * kFrames);
    EXPECT_EQ(calls.extract("wgpuDeviceCreateCommandEncoder").mapped(), kFrames);
    for (const auto& [name, count] : calls) EXPECT_FALSE(name.contains("Create")) << count << " of " << name;
  }

  const Device device_ = std::get<bool>(GetParam()) ? adopted_device() : device();
  const RendererOptions options_ = {.backend = std::get<Backend>(GetParam())};
  Scene scene_;
  const Node group_ = scene_.add_group(scene_.root());
};

INSTANTIATE_TEST_SUITE_P(Each, CountedCalls,
                         testing::Values(std::tuple(Backend::kTile, false),
                                         std::tuple(Backend::kSlug, true)));

TEST_P(CountedCalls, TheCountersAreThoseOfWebGpuAndSteadyFramesCreateNothing) {
  take_webgpu_calls();
  const Counters before = device_.counters();
  Renderer renderer(device_, options_);
  Target target = Target::create(device_, 64, 64).value();
  ASSERT_TRUE(renderer.render(scene_, {}, target));
  ASSERT_EQ(pixel(target.read().value(), 63, 63), (Rgba{0, 255, 0, 255}));
  const Counters counted = device_.counters() - before;
  std::map<std::string, std::uint64_t> calls = take_webgpu_calls();
  EXPECT_GT(counted.buffer_creates, 0);
  EXPECT_EQ(counted.buffer_creates, calls["wgpuDeviceCreateBuffer"]);
  EXPECT_EQ(counted.texture_creates, calls["wgpuDeviceCreateTexture"]);
  EXPECT_EQ(counted.bind_group_creates, calls["wgpuDeviceCreateBindGroup"]);
  EXPECT_EQ(counted.pipeline_creates,
            calls["wgpuDeviceCreateComputePipeline"] + calls["wgpuDeviceCreateRenderPipeline"]);
  EXPECT_EQ(counted.other_creates, calls["wgpuTextureCreateView"] + calls["wgpuDeviceCreateSampler"]);
  EXPECT_EQ(counted.buffer_writes, calls["wgpuQueueWriteBuffer"]);
  EXPECT_EQ(counted.submits, calls["wgpuQueueSubmitForIndex"]);

  expect_steady(
      [&](double step) { renderer.render(scene_, {Transform::translate(step, 0)}, target).value(); });
  expect_steady([&](double step) {
    scene_.set_transform(group_, Transform::translate(0, step + 1)).value();
    renderer.render(scene_, {}, target).value();
  });
  EXPECT_EQ(pixel(target.read().value(), 63, 63), (Rgba{0, 255, 0, 255}));

  ASSERT_TRUE(renderer.render_and_wait(scene_, {}, target));
  take_webgpu_calls();
  EXPECT_FALSE(renderer.render(scene_, {}, target).value().drawn);
  EXPECT_EQ(take_webgpu_calls(), (std::map<std::string, std::uint64_t>{}));
}

TEST_P(CountedCalls, NorDoThoseOfAGraph) {
  effects::Graph graph = effects::Graph::create(device_, 64, 64).value();
  const effects::SceneNode source = effects::SceneNode::add(graph, scene_, {}, 64, 64, options_).value();
  graph.set_output(graph.add(fe::ColorMatrix::invert(1), {source.id()})).value();
  const auto frame = [&](double step) {
    scene_.set_transform(group_, Transform::translate(0, step + 1)).value();
    graph.render().value();
  };
  // The scene has a write of its own.
  expect_steady(frame, 2);
  EXPECT_EQ(pixel(graph.read().value(), 63, 63), (Rgba{255, 0, 255, 255}));
}

}  // namespace
}  // namespace druse::test
