// The library as a browser runs it: on one thread, with every callback late and every wait forbidden.

#include <gtest/gtest-spi.h>

#include <optional>
#include <utility>

#include "base/threads.h"
#include "druse/scene_node.h"
#include "event_loop/interposer.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

class NeverWait : public testing::TestWithParam<Backend> {
 protected:
  NeverWait() {
    scene_.set_fill_color(scene_.add_shape(scene_.root(), Path::rect({0, 0, 8, 8})), kRed).value();
    add_crowd(scene_, crowd_);
    // From a device whose callbacks come at once.
    expected_ = Renderer(device(), {.backend = GetParam()}).snapshot(scene_, {}, 64, 64).value();
    set_thread_limit(1);
    loop_.emplace();
    device_ = await(Device::request()).value();
  }

  ~NeverWait() override { set_thread_limit(thread_limit_); }

  template <typename T>
  Result<T> await(Pending<T> pending) {
    EXPECT_FALSE(pending.poll());
    EXPECT_TRUE(loop_->run_until([&] { return pending.poll(); }));
    return std::move(pending).get();
  }

  /// Asks for a frame in each turn until it is whole, and returns what all of them counted.
  Counters show(Renderer& renderer, Target& target, const View& view = {}) {
    const Counters before = device_->counters();
    EXPECT_TRUE(loop_->run_until([&] { return !renderer.render(scene_, view, target).value().is_pending; }));
    return device_->counters() - before;
  }

  Image next_picture(effects::Graph& graph) {
    EXPECT_TRUE(loop_->run_until([&] { return !graph.render({.read_back = true}).value().is_pending; }));
    Image image;
    EXPECT_FALSE(graph.try_collect(image).value());
    EXPECT_TRUE(loop_->run_until([&] { return graph.try_collect(image).value(); }));
    return image;
  }

  /// Only the tile back end has working memory to outgrow.
  static std::uint64_t expected_overflows() { return GetParam() == Backend::kTile ? 1 : 0; }

  const std::size_t thread_limit_ = thread_limit();
  RendererOptions options_ = {.reserved_scratch_bytes = 0, .backend = GetParam(), .never_wait = true};
  Scene scene_;
  const Node crowd_ = scene_.add_group(scene_.root());
  Image expected_;
  std::optional<EventLoop> loop_;
  std::optional<Device> device_;
};

INSTANTIATE_TEST_SUITE_P(Each, NeverWait, testing::Values(Backend::kTile, Backend::kSlug));

TEST_P(NeverWait, FramesOverflowAndAreDrawnAgain) {
  Renderer renderer(*device_, options_);
  Target target = Target::create(*device_, 64, 64).value();
  scene_.set_visible(crowd_, false).value();
  show(renderer, target);
  EXPECT_EQ(ink(await(target.start_read()).value()), 64);

  scene_.set_visible(crowd_, true).value();
  EXPECT_EQ(show(renderer, target).incomplete_frames, expected_overflows());
  EXPECT_EQ(await(target.start_read()).value(), expected_);

  // A frame in each turn keeps up, with one submit each.
  for (int step = 1; step <= 12; ++step, loop_->turn()) {
    const Frame frame = renderer.render(scene_, {Transform::translate(0.01 * step, 0)}, target).value();
    EXPECT_TRUE(frame.drawn && frame.is_pending);
    EXPECT_EQ(frame.counters.submits, 1);
  }

  // Frames that outrun the GPU are skipped, and the last one is drawn later.
  int drawn = 0;
  for (int step = 20; step >= 0; --step) {
    drawn += renderer.render(scene_, {Transform::translate(0.01 * step, 0)}, target).value().drawn ? 1 : 0;
  }
  EXPECT_LE(drawn, 8);
  EXPECT_EQ(await(target.start_read()).value(), expected_);
}

TEST_P(NeverWait, AReadAloneFinishesAFrameThatOverflowed) {
  std::optional<Renderer> renderer(std::in_place, *device_, options_);
  Target target = Target::create(*device_, 64, 64).value();
  scene_.set_visible(crowd_, false).value();
  show(*renderer, target);
  scene_.set_visible(crowd_, true).value();
  ASSERT_TRUE(renderer->render(scene_, {}, target));
  scene_ = Scene();
  renderer.reset();
  EXPECT_EQ(await(target.start_read()).value(), expected_);
}

TEST_P(NeverWait, SnapshotsAreDrawnWholeOrInParts) {
  Renderer renderer(*device_, options_);
  EXPECT_EQ(await(renderer.start_snapshot(scene_, {}, 64, 64)).value(), expected_);

  options_.max_part_side_px = 32;
  Renderer in_parts(*device_, options_);
  EXPECT_LE(difference(await(in_parts.start_snapshot(scene_, {}, 64, 64)).value(), expected_), 1);

  // Work that is abandoned leaves its callbacks behind.
  std::ignore = renderer.start_snapshot(scene_, {}, 64, 64);
  Pending<Image> whole = renderer.start_snapshot(scene_, {}, 64, 64);
  Pending<Image> parts = in_parts.start_snapshot(scene_, {}, 64, 64);
  scene_.remove(crowd_).value();
  EXPECT_EQ(await(std::move(whole)).value(), expected_);
  EXPECT_EQ(await(std::move(parts)).error().code, ErrorCode::kInvalidArgument);
}

TEST_P(NeverWait, MemoryThatIsRefusedLateFailsAtMostOneCall) {
  Renderer renderer(*device_, options_);
  Target target = Target::create(*device_, 64, 64).value();
  loop_->refuse_next_buffer();
  int failures = 0;
  const Counters before = device_->counters();
  EXPECT_TRUE(loop_->run_until([&] {
    const Result<Frame> frame = renderer.render(scene_, {}, target);
    if (frame) return !frame->is_pending;
    EXPECT_EQ(frame.error().code, ErrorCode::kOutOfMemory);
    ++failures;
    return false;
  }));
  EXPECT_LE(failures, 1);
  // The frame that used the buffer is not taken for done.
  EXPECT_GE((device_->counters() - before).submits, 2);
  EXPECT_EQ(await(target.start_read()).value(), expected_);
}

TEST_P(NeverWait, AGraphCompilesRunsAndRejectsABadShader) {
  const auto shader = [](const std::string& color) {
    return effects::ShaderCode{"swap.wgsl",
                               "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {\n"
                               "  let color = textureSample(input0, clamp_sampler, uv);\n  return " +
                                   color + ";\n}\n"};
  };
  effects::Graph graph = effects::Graph::create(*device_, 64, 64, {.never_wait = true}).value();
  const effects::SceneNode source = effects::SceneNode::add(graph, scene_, {}, 64, 64, options_).value();
  const effects::NodeId swap = graph.add_shader(shader("color.grba"), {source.id()});
  graph.set_output(graph.add(fe::ColorMatrix::invert(1), {swap})).value();
  scene_.set_visible(crowd_, false).value();
  EXPECT_EQ(pixel(next_picture(graph), 4, 4), (Rgba{255, 0, 255, 255}));

  // The scene overflows in the graph's own submit.
  scene_.set_visible(crowd_, true).value();
  const Counters before = device_->counters();
  EXPECT_TRUE(loop_->run_until([&] { return !graph.render().value().is_pending; }));
  EXPECT_EQ((device_->counters() - before).incomplete_frames, expected_overflows());
  EXPECT_EQ(pixel(next_picture(graph), 63, 63), (Rgba{0, 255, 255, 255}));

  graph.set_shader(swap, shader("missing")).value();
  std::optional<Error> rejected;
  EXPECT_TRUE(loop_->run_until([&] { return (rejected = graph.render().value().rejected).has_value(); }));
  EXPECT_EQ(rejected.value().code, ErrorCode::kParse);
  EXPECT_EQ(rejected.value().location.line, 3);
  EXPECT_EQ(pixel(next_picture(graph), 63, 63), (Rgba{0, 255, 255, 255}));

  graph.set_shader(swap, shader("color.rbga")).value();
  EXPECT_TRUE(loop_->run_until([&] { return !graph.render().value().rejected && !graph.compiling(); }));
  EXPECT_EQ(pixel(next_picture(graph), 63, 63), (Rgba{255, 255, 0, 255}));

  graph.set_shader(swap, shader("color.grba")).value();
  const std::uint64_t submits = device_->counters().submits;
  EXPECT_FALSE(graph.try_compile().value());
  EXPECT_TRUE(loop_->run_until([&] { return graph.try_compile().value(); }));
  EXPECT_EQ(device_->counters().submits, submits);
  EXPECT_EQ(pixel(next_picture(graph), 63, 63), (Rgba{0, 255, 255, 255}));
}

TEST_P(NeverWait, TheLoopCatchesACallThatWaits) {
  const Target target = Target::create(*device_, 1, 1).value();
  testing::TestPartResultArray failures;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&failures);
    std::ignore = target.read();
  }
  EXPECT_GT(failures.size(), 0);
}

}  // namespace
}  // namespace druse::test
