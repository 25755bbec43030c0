// A host's device on a driver that Druse refuses: it can be profiled, but runs none of Druse's shaders.
#include <gtest/gtest.h>

#include <algorithm>
#include <optional>

#include "druse/effects.h"
#include "druse/profile/pass_timers.h"
#include "druse/renderer.h"
#include "druse/slug.h"
#include "gpu/adopted_device.h"
#include "gpu/context.h"
#include "gpu/encoder.h"

namespace druse {
namespace {

class RefusedDriverTest : public testing::Test {
 protected:
  void SetUp() override {
    const AdapterInfo last = list_adapters().back();
    if (last.problem.empty()) GTEST_SKIP() << "needs an old lavapipe, such as Debian 12's";
    device_ = test::adopted_device(last, {WGPUFeatureName_TimestampQuery});
    scene_.add_shape(scene_.root(), Path::rect({0, 0, 4, 4}));
  }

  template <typename T>
  static testing::AssertionResult is_refused(const Result<T>& result) {
    if (result) return testing::AssertionFailure() << "it succeeded";
    return testing::AssertionResult(result.error().code == ErrorCode::kNoAdapter &&
                                    result.error().message.contains("is refused: old lavapipe"))
           << result.error().message;
  }

  std::optional<Device> device_;
  Scene scene_;
};

TEST_F(RefusedDriverTest, PassesAreTimed) {
  profile::PassTimers timers = profile::PassTimers::create(*device_).value();
  const profile::Stage stage = {.label = "host", .compute = [](WGPUComputePassEncoder) {}};
  timers.begin_frame();
  gpu::Encoder encoder(device_->context());
  timers.record(encoder.get(), {&stage, 1});
  timers.resolve(encoder.get());
  EXPECT_TRUE(device_->context().submit(encoder));
  timers.end_frame();
  timers.flush();
  EXPECT_EQ(timers.timeline().latest().size(), 1U);
}

TEST_F(RefusedDriverTest, EveryWayOfDrawingSaysWhyItFails) {
  EXPECT_TRUE(is_refused(Device::create({.adapter = device_->adapter().name})));
  Target target = Target::create(*device_, 8, 8).value();
  EXPECT_TRUE(is_refused(target.read()));
  for (const Backend backend : {Backend::kTile, Backend::kSlug}) {
    Renderer renderer(*device_, {.backend = backend});
    EXPECT_TRUE(is_refused(renderer.compile_shaders()));
    EXPECT_TRUE(is_refused(renderer.render(scene_, {}, target)));
    EXPECT_TRUE(is_refused(renderer.render(scene_, {}, target)));
    EXPECT_TRUE(is_refused(renderer.snapshot(scene_, {}, 8, 8)));
  }
  gpu::Encoder encoder(device_->context());
  EXPECT_TRUE(
      is_refused(SlugRenderer(*device_, {}).prepare(scene_, {.viewport = {0, 0, 8, 8}}, encoder.get())));
}

TEST_F(RefusedDriverTest, AnEffectsGraphSaysWhyItFails) {
  effects::Graph graph = effects::Graph::create(*device_, 8, 8).value();
  graph.set_output(graph.add(fe::Flood{})).value();
  EXPECT_TRUE(is_refused(graph.render()));
}

TEST(RefusedDriver, CreatesNoShader) {
  const Device host = Device::create().value();
  const auto context = gpu::Context::adopt(host.handle(), {.name = "odd", .problem = "it miscounts"});
  const auto pipeline = context->create_compute_pipeline("empty", "@compute @workgroup_size(1) fn main() {}");
  ASSERT_FALSE(pipeline);
  EXPECT_EQ(pipeline.error().code, ErrorCode::kNoAdapter);
  EXPECT_TRUE(pipeline.error().message.contains("it miscounts"));
}

}  // namespace
}  // namespace druse
