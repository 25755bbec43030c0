// Graphs with no device.
#include <optional>

#include "allocation_counter.h"
#include "druse/css_filter.h"
#include "druse/document.h"
#include "druse/scene_node.h"
#include "effects/graph_rig.h"

namespace druse::effects {
namespace {

using fe::ColorMatrix;

constexpr Pixel kTeal = {20, 100, 120, 255};
const fe::GaussianBlur kSoft = {{1, 1}, fe::EdgeMode::kDuplicate};

Graph cpu_graph(const GraphOptions& options = {}) { return must(Graph::create(kSide, kSide, options)); }

TEST(CpuGraph, FaintColoursSurviveInHalfFloats) {
  Graph graph = cpu_graph({.format = Format::kRgba16Float});
  EXPECT_FALSE(graph.has_device());
  const Image image = flat_image({201, 77, 13, 3});
  must(graph.set_output(graph.add_image(image)));
  must(graph.render());
  EXPECT_EQ(must(graph.read()), image);
}

TEST(CpuGraph, PerPixelRunsFuseAndAChangeRerunsOnlyWhatDependsOnIt) {
  Graph graph = cpu_graph();
  const NodeId image = graph.add_image(flat_image(kTeal));
  const NodeId blur = graph.add(kSoft, {image});
  const NodeId grade = graph.add(ColorMatrix::brightness(1), {blur});
  must(graph.set_output(graph.add(ColorMatrix::invert(1), {grade})));
  EXPECT_EQ(must(graph.render()).passes, 3U);
  EXPECT_EQ(must(graph.render()).passes, 0U);

  must(graph.set(grade, ColorMatrix::brightness(2)));
  EXPECT_EQ(must(graph.render()).passes, 1U);
  EXPECT_EQ(pixel_of(must(graph.read())), (Pixel{215, 55, 15, 255}));
  must(graph.set_pixels(image, flat_image({5, 10, 15, 255}).pixels));
  EXPECT_EQ(must(graph.render()).passes, 3U);
  EXPECT_EQ(pixel_of(must(graph.read())), (Pixel{245, 235, 225, 255}));

  EXPECT_FALSE(graph.read(grade));
  must(graph.pin(grade));
  must(graph.render());
  EXPECT_EQ(pixel_of(must(graph.read(grade))), (Pixel{10, 20, 30, 255}));
}

TEST(CpuGraph, ShrinkingAveragesEveryPixelAndGrowingInterpolates) {
  Image stripes = flat_image({0, 0, 0, 255}, 5 * kSide);
  for (std::size_t i = 0; i < stripes.pixels.size(); i += 20) stripes.pixels[i] = 255;
  Graph graph = cpu_graph();
  must(graph.set_output(graph.add_image(stripes)));
  EXPECT_EQ(next_pixel(graph), (Pixel{51, 0, 0, 255}));

  // The two centres land on 4 and 12, and that of pixel 8 is 4.5 past the first.
  must(graph.set_output(graph.add_image({2, 1, {0, 0, 0, 255, 160, 0, 0, 255}})));
  EXPECT_EQ(next_pixel(graph), (Pixel{90, 0, 0, 255}));
  EXPECT_EQ(pixel_of(must(graph.read()), 15, 0), (Pixel{160, 0, 0, 255}));
}

TEST(CpuGraph, FeedbackShowsTheFrameBeforeAndAFailedFrameLeavesIt) {
  Graph graph = cpu_graph();
  const NodeId before = graph.add_feedback();
  const NodeId now = graph.add(fe::Composite{fe::Composite::Operator::kLighter},
                               {before, graph.add_image(flat_image({10, 0, 0, 255}))});
  must(graph.connect(before, 0, now));
  must(graph.set_output(now));
  EXPECT_EQ(next_pixel(graph)[0], 10);
  EXPECT_EQ(next_pixel(graph)[0], 20);

  const Deadline cancelled = Deadline::cancellable();
  cancelled.cancel();
  EXPECT_EQ(graph.render({.deadline = cancelled}).error().code, ErrorCode::kCancelled);
  EXPECT_FALSE(graph.read());
  EXPECT_EQ(next_pixel(graph)[0], 30);
  must(graph.clear(before));
  EXPECT_EQ(next_pixel(graph)[0], 10);
}

TEST(CpuGraph, VideoFramesComeBackInOrderAndAllocateNothingOnceWarm) {
  Graph graph = must(Graph::create(400, 400, {.threads = 3}));
  const NodeId video = graph.add_video(400, 400);
  must(graph.set_output(graph.add(ColorMatrix::invert(1), {graph.add(kSoft, {video})})));
  const std::array frames = {flat_image({1, 0, 0, 255}, 400), flat_image({2, 0, 0, 255}, 400),
                             flat_image({3, 0, 0, 255}, 400)};
  Image result;
  for (int round = 0; round < 3; ++round) {
    const std::uint64_t allocations = heap_allocations();
    for (const Image& frame : frames) {
      must(graph.set_pixels(video, frame.pixels));
      must(graph.render({.read_back = true}));
    }
    for (int level = 254; level > 251; --level) {
      must(graph.collect(result));
      EXPECT_EQ(pixel_of(result, 399, 399)[0], level);
    }
    EXPECT_TRUE(round == 0 || heap_allocations() == allocations);
  }
  EXPECT_FALSE(graph.collect(result));
  for (std::size_t i = 0; i < Graph::kMaxUncollected; ++i) must(graph.render({.read_back = true}));
  EXPECT_EQ(graph.render({.read_back = true}).error().code, ErrorCode::kLimit);
}

TEST(CpuGraph, EveryLevelOfTenBitsComesBack) {
  Graph graph = must(Graph::create(33, 32, {.format = Format::kRgba16Float, .deep_read_back = true}));
  const NodeId video = graph.add_deep_video(33, 32);
  must(graph.set_output(graph.add(ColorMatrix(), {video})));
  std::vector<std::uint16_t> pixels;
  for (std::uint32_t i = 0; i < 33 * 32; ++i) {
    const auto level = static_cast<std::uint16_t>(i % 1024 * 65'535 / 1023);
    pixels.insert(pixels.end(), {level, static_cast<std::uint16_t>(65'535 - level), 0, 65'535});
  }
  must(graph.set_deep_pixels(video, pixels));
  must(graph.render({.read_back = true}));
  std::vector<std::uint16_t> result;
  must(graph.collect_deep(result));
  ASSERT_EQ(result.size(), pixels.size());
  // Half a step of a 16-bit float below 1, which is a quarter of a level.
  for (std::size_t i = 0; i < pixels.size(); ++i) ASSERT_NEAR(result[i], pixels[i], 16) << i;
}

TEST(CpuGraph, WhatNeedsADeviceIsNamedAndLeavesTheGraphRunning) {
  Graph graph = cpu_graph();
  const NodeId image = graph.add_image(flat_image(kTeal));
  must(graph.set_output(image));
  must(graph.render());
  const NodeId shader = graph.add_shader({"warm.wgsl", "@fragment fn main() {}"}, {image}, {"warm"});
  must(graph.set_output(shader));
  const Error rejected = must(graph.render()).rejected.value();
  EXPECT_EQ(rejected.code, ErrorCode::kUnsupported);
  EXPECT_EQ(rejected.message,
            R"("warm": WGSL needs a device, and this graph has none: it runs built-in effects on the CPU)");
  EXPECT_EQ(next_pixel(graph), kTeal);
  EXPECT_FALSE(graph.parameter(shader, "amount"));
  must(graph.set_output(graph.add_texture(nullptr)));
  EXPECT_EQ(graph.compile().error().code, ErrorCode::kUnsupported);
  EXPECT_EQ(graph.texture(), nullptr);
}

TEST(CpuGraph, KeepsToItsLimits) {
  EXPECT_EQ(Graph::create(0, 5).error().code, ErrorCode::kInvalidArgument);
  EXPECT_EQ(Graph::create(40'000, 5).error().code, ErrorCode::kLimit);
  for (const GraphOptions& options :
       {GraphOptions{.max_filter_work = 100'000}, {.max_memory_bytes = 500'000}}) {
    Graph graph = must(Graph::create(200, 200, options));
    must(graph.set_output(graph.add(kSoft, {graph.add_video(200, 200)})));
    EXPECT_EQ(graph.render().error().code, ErrorCode::kLimit);
  }
}

TEST(CpuGraph, DrawsASceneOnlyWhenItChangesAndTakesACssFilter) {
  std::optional document = must(Document::parse(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><rect id="box" width="10" height="16" fill="red"/></svg>)"));
  Graph graph = cpu_graph();
  SceneNode source = must(SceneNode::add(graph, document->scene(), {}, kSide, kSide));
  must(graph.set_output(
      must(add_css_filter(graph, "invert(1) drop-shadow(4px 0 blue)", source.id(), kSide, kSide)).node));
  EXPECT_EQ(next_pixel(graph), (Pixel{0, 255, 255, 255}));
  EXPECT_EQ(must(graph.render()).passes, 0U);
  must(document->scene().set_fill_color(document->node("box"), Color::rgb(0x00FF00)));
  EXPECT_EQ(next_pixel(graph), (Pixel{255, 0, 255, 255}));
  source.set_view({Transform::translate(-4, 0)});
  EXPECT_EQ(next_pixel(graph), (Pixel{0, 0, 255, 255}));
  document.reset();
  EXPECT_EQ(next_pixel(graph), (Pixel{0, 0, 255, 255}));
}

}  // namespace
}  // namespace druse::effects
