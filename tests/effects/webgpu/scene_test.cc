// Scenes in a graph, and the renderer's filter results.
#include <algorithm>
#include <cmath>
#include <optional>

#include "allocation_counter.h"
#include "druse/document.h"
#include "druse/scene_node.h"
#include "effects/webgpu/device_rig.h"

namespace druse::effects {
namespace {

Document svg(const std::string& body) {
  return must(Document::parse(R"(<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16">)" + body +
                              "</svg>"));
}

TEST(SceneNode, ASceneIsDrawnInTheGraphsSubmitAndOnlyWhenItChanges) {
  std::optional document =
      svg(R"svg(<rect id="box" width="10" height="16" fill="red" filter="invert(1)"/>)svg");
  Graph graph = new_graph();
  SceneNode source = must(SceneNode::add(graph, document->scene(), {}, kSide, kSide));
  const NodeId grade = graph.add(fe::ColorMatrix::brightness(0.2F), {source.id()});
  must(graph.set_output(grade));
  EXPECT_EQ(next_pixel(graph), (Pixel{0, 51, 51, 255}));
  EXPECT_EQ(must(graph.render()).counters, Counters());

  must(graph.set(grade, fe::ColorMatrix::brightness(0.4F)));
  EXPECT_EQ(must(graph.render()).counters.dispatches, 1U);

  const Node box = document->node("box");
  for (int frame = 0; frame < 20; ++frame) {
    const std::uint64_t allocations = heap_allocations();
    must(document->scene().set_fill_color(box, Color::rgb(frame % 2 == 0 ? 0x00FF00 : 0x0000FF)));
    const Counters work = must(graph.render()).counters;
    const std::uint64_t made = heap_allocations() - allocations + work.creates();
    EXPECT_EQ(work.submits, 1U);
    EXPECT_TRUE(frame == 0 || made == 0) << frame;
  }
  EXPECT_EQ(pixel_of(must(graph.read())), (Pixel{102, 102, 0, 255}));

  source.set_view({Transform::translate(-4, 0)});
  EXPECT_EQ(next_pixel(graph), Pixel());
  document.reset();
  must(graph.set(grade, fe::ColorMatrix::brightness(1)));
  must(graph.render());
  EXPECT_EQ(pixel_of(must(graph.read()), 0, 0), (Pixel{255, 255, 0, 255}));
}

class FilterResults : public testing::Test {
 protected:
  Counters draw(const Transform& transform = {}) {
    return must(renderer_.render_and_wait(document_.scene(), {transform}, target_)).counters;
  }
  Pixel middle() const { return pixel_of(must(target_.read())); }

  Document document_ = svg(R"svg(<rect id="plain" width="2" height="2"/>
      <g id="filtered" filter="invert(1)"><rect id="inner" x="4" y="4" width="8" height="8" fill="red"/></g>)svg");
  Renderer renderer_{shared_device()};
  Target target_ = must(Target::create(shared_device(), kSide, kSide));
};

TEST_F(FilterResults, AreKeptUntilTheirContentOrScaleChanges) {
  Scene& scene = document_.scene();
  must(scene.set_opacity(document_.node("filtered"), 0.5F));
  const std::uint64_t with_filter = draw().dispatches;
  must(scene.set_fill_color(document_.node("plain"), Color::rgb(0x00FF00)));
  const std::uint64_t without = draw().dispatches;
  EXPECT_LT(without, with_filter);
  EXPECT_LE(draw(Transform::translate(1, 0)).dispatches, without);
  must(scene.set_opacity(document_.node("filtered"), 0.2F));
  EXPECT_LE(draw().dispatches, without);
  EXPECT_EQ(middle(), (Pixel{0, 255, 255, 51}));

  must(scene.set_fill_color(document_.node("inner"), Color::rgb(0x0000FF)));
  EXPECT_GT(draw().dispatches, without);
  EXPECT_EQ(middle(), (Pixel{255, 255, 0, 51}));
  EXPECT_GT(draw(Transform::scale(1.5)).dispatches, without);
  must(scene.set_visible(document_.node("inner"), false));
  draw(Transform::scale(1.5));
  EXPECT_EQ(middle(), Pixel());
}

TEST_F(FilterResults, ThatShowTheGridMoveOnlyByWholePixels) {
  document_ =
      svg(R"svg(<filter id="f"><feFlood x="0" y="0" width="1" height="1"/><feOffset width="2" height="2"/>
      <feTile/></filter><rect width="16" height="16" filter="url(#f)"/>)svg");
  const std::uint64_t with_filter = draw().dispatches;
  EXPECT_LT(draw(Transform::translate(1, 0)).dispatches, with_filter);
  const View part = {Transform::translate(0.4, 0)};
  draw(part.transform);
  EXPECT_EQ(must(target_.read()), must(renderer_.snapshot(document_.scene(), part, kSide, kSide)));
}

TEST_F(FilterResults, OfContentWithoutSmoothingAreNotResampled) {
  document_ = svg(R"svg(<filter id="f"><feOffset/></filter>
      <circle cx="8" cy="8" r="5" shape-rendering="crispEdges" filter="url(#f)"/>)svg");
  draw();
  const View part = {Transform::translate(0.4, 0)};
  draw(part.transform);
  EXPECT_EQ(must(target_.read()), must(renderer_.snapshot(document_.scene(), part, kSide, kSide)));
}

TEST_F(FilterResults, PastTheCapAreDrawnForOneFrameAndCounted) {
  renderer_ = Renderer(shared_device(), {.max_cache_bytes = 1});
  EXPECT_GE(draw().pool_overflows, 1U);
  EXPECT_GE(draw(Transform::translate(1, 0)).pool_overflows, 1U);
  EXPECT_EQ(middle(), (Pixel{0, 255, 255, 255}));
}

TEST_F(FilterResults, StayBoundedAtDeepZoom) {
  document_ = svg(R"svg(<rect x="8" y="-50" width="50" height="100" fill="red" filter="blur(2px)"/>)svg");
  for (const double zoom : {100.0, 100'000.0}) {
    draw(Transform::translate(8.5, 8.5) * Transform::scale(zoom) * Transform::translate(-8, -8));
    EXPECT_NEAR(middle()[3], 127.5, 2) << zoom;
    EXPECT_LT(renderer_.memory().resident_bytes, RendererOptions().max_cache_bytes) << zoom;
  }
}

TEST_F(FilterResults, TakeTheRoomOfTheirContentAndNotOfAGenerousRegion) {
  const auto shadows = [](const std::string& region) {
    std::string body =
        "<filter id='f' " + region + "><feDropShadow dx='.2' dy='.2' stdDeviation='.1'/></filter>";
    for (int i = 0; i < 100; ++i) {
      body += "<g filter='url(#f)'><circle r='.3' stroke='red' stroke-width='.2' transform='translate(" +
              std::to_string(1 + i % 10 * 1.5) + " " + std::to_string(1 + std::floor(i / 10.0) * 1.5) +
              ")'/></g>";
    }
    return svg(body);
  };
  target_ = must(Target::create(shared_device(), 512, 512));
  document_ = shadows("x='-.8' y='-.8' width='2.8' height='2.8'");
  draw(Transform::scale(32));
  const Image tight = must(target_.read());

  document_ = shadows("filterUnits='userSpaceOnUse'");
  draw(Transform::scale(32));
  constexpr std::uint64_t kResultsOfTheWholeRegion = 100 * 512 * 512 * 4;
  EXPECT_LT(renderer_.memory().resident_bytes, kResultsOfTheWholeRegion / 2);
  const Image generous = must(target_.read());
  int worst = 0;
  for (std::size_t i = 3; i < tight.pixels.size(); i += 4) {
    worst = std::max(worst, std::abs(tight.pixels[i] - generous.pixels[i]));
  }
  EXPECT_LE(worst, 1);
  EXPECT_EQ(pixel_of(generous, 32, 32), (Pixel{0, 0, 0, 255}));
}

TEST(FilterImage, CanShowAUse) {
  const Document document =
      svg(R"svg(<defs><rect id="r" width="16" height="16" fill="blue"/><use id="u" href="#r"/></defs>
      <filter id="f"><feImage href="#u"/></filter><rect width="16" height="16" filter="url(#f)"/>)svg");
  EXPECT_EQ(pixel_of(must(Renderer(shared_device()).snapshot(document.scene(), {}, kSide, kSide))),
            (Pixel{0, 0, 255, 255}));
}

}  // namespace
}  // namespace druse::effects
