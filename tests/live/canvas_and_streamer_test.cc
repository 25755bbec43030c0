#include <gtest/gtest.h>

#include <cmath>
#include <future>

#include "allocation_counter.h"
#include "druse/canvas.h"
#include "druse/document.h"
#include "druse/hit_tester.h"
#include "druse/streamer.h"
#include "renderer/back_ends.h"

namespace druse {
namespace {

constexpr std::uint32_t kSide = 64;

Document svg(const std::string& body) {
  return Document::parse("<svg xmlns='http://www.w3.org/2000/svg' width='64' height='64'>" + body + "</svg>")
      .value();
}

class Live : public testing::TestWithParam<Backend> {
 protected:
  Counters draw() { return renderer_.render_and_wait(scene_, {}, target_).value().counters; }
  Image picture_of(const Scene& scene) { return renderer_.snapshot(scene, {}, kSide, kSide).value(); }
  Image shown() {
    draw();
    return target_.read().value();
  }

  Scene scene_;
  Renderer renderer_ = test::create_renderer(GetParam());
  Target target_ = renderer_.create_target(kSide, kSide).value();
};

DRUSE_TEST_ON(Live, kTile, kCpu);

TEST_P(Live, ACanvasShowsThisFramesCallsWhateverCameBefore) {
  Canvas canvas(scene_, scene_.root());
  const Fill red = {Color::rgb(0xFF0000)};
  const Stroke blue = {Color::rgb(0x0000FF), 1, {.width = 4}};
  const auto rich = [&] {
    canvas.begin_frame();
    canvas.save();
    canvas.transform(Transform::translate(8, 8));
    canvas.clip(Path::rect({0, 0, 20, 20}));
    canvas.layer(0.5F);
    canvas.fill_and_stroke(Path::rect({4, 4, 30, 30}), red, blue);
    canvas.restore();
    canvas.stroke(Path::rect({40, 40, 10, 10}), blue);
    canvas.end_frame();
  };
  const Image expected = picture_of(svg(R"svg(<clipPath id="c"><rect width="20" height="20"/></clipPath>
      <g stroke="blue" stroke-width="4"><g transform="translate(8 8)" clip-path="url(#c)" opacity=".5">
      <rect x="4" y="4" width="30" height="30" fill="red"/></g><rect x="40" y="40" width="10" height="10" fill="none"/></g>)svg")
                                        .scene());
  rich();
  EXPECT_EQ(shown(), expected);
  rich();
  EXPECT_EQ(draw(), Counters());

  canvas.begin_frame();
  const Node square = canvas.fill(Path::rect({0, 0, 8, 8}), red);
  canvas.end_frame();
  EXPECT_EQ(shown(), picture_of(svg("<rect width='8' height='8' fill='red'/>").scene()));
  EXPECT_EQ(HitTester(scene_).at({4, 4}), square);
  rich();
  EXPECT_EQ(shown(), expected);

  scene_.remove(canvas.group()).value();
  rich();
  EXPECT_EQ(shown(), picture_of(Scene()));
}

TEST_P(Live, ALayerWhoseOpacityIsNotANumberIsOpaqueWhateverCameBefore) {
  Canvas canvas(scene_, scene_.root());
  for (const float opacity : {0.5F, NAN}) {
    canvas.begin_frame();
    canvas.layer(opacity);
    canvas.fill(Path::rect({0, 0, 8, 8}), {Color::rgb(0xFF0000)});
    canvas.end_frame();
  }
  EXPECT_EQ(shown(), picture_of(svg("<rect width='8' height='8' fill='red'/>").scene()));
}

TEST_P(Live, MovingWiresOnACanvasAllocateNothingInSteadyFrames) {
  constexpr int kPeriod = 10;
  Canvas canvas(scene_, scene_.root());
  const auto frame = [&](int number) {
    canvas.begin_frame();
    for (int i = 0; i < 200 - number % 2; ++i) {
      const double y = 32 + 30 * std::sin(i + number % kPeriod);
      canvas.stroke(Path().move_to({0, i / 4.0}).cubic_to({30, i / 4.0}, {34, y}, {64, y}),
                    {Color::rgb(0x010203U * ((i + number % kPeriod) % 80))});
    }
    canvas.end_frame();
    return draw();
  };
  for (int number = 0; number < kPeriod; ++number) frame(number);
  const std::uint64_t before = heap_allocations();
  for (int number = 0; number < kPeriod; ++number) {
    const Counters work = frame(number);
    EXPECT_EQ(work.creates(), 0U);
    EXPECT_EQ(work.buffer_writes, GetParam() == Backend::kCpu ? 0U : 1U);
  }
  EXPECT_EQ(heap_allocations(), before);
  EXPECT_EQ(shown(), picture_of(scene_));
}

Scene tile() {
  Scene scene;
  std::vector<Point> points(40);
  for (int road = 0; road < 300; ++road) {
    for (int i = 0; i < std::ssize(points); ++i) points[i] = {i * 1.6, road / 5.0 + std::sin(i * road)};
    scene.set_stroke_color(scene.add_shape(scene.root(), Path::polyline(points)), Color::rgb(road * 0x0301U))
        .value();
  }
  return scene;
}

TEST_P(Live, ATileFromAnotherThreadArrivesWithinTheBudgetAndShowsWhenWhole) {
  constexpr std::uint64_t kBudget = 32 << 10;
  // A frame's own uniforms are sent with any edit.
  constexpr std::uint64_t kFrameBytes = 1 << 10;
  const Image empty = shown();
  const Image expected = picture_of(tile());
  Streamer streamer(scene_);
  // The first round grows the renderer's arenas, which sends them whole.
  for (const bool warm : {false, true}) {
    const Subtree subtree = std::async(std::launch::async, [] { return Subtree(tile()); }).get();
    const Node group = streamer.attach(scene_.root(), subtree);
    EXPECT_FALSE(streamer.attach(scene_.root(), subtree));
    int frames = 0;
    for (; streamer.pending() != 0; ++frames) {
      EXPECT_EQ(target_.read().value(), empty);
      EXPECT_LE(streamer.advance(kBudget), kBudget);
      const Counters work = draw();
      EXPECT_EQ(work.path_encodes, 0U);
      EXPECT_TRUE(!warm || work.buffer_write_bytes <= kBudget + kFrameBytes) << work.buffer_write_bytes;
    }
    EXPECT_GT(frames, 5);
    EXPECT_EQ(shown(), expected);
    EXPECT_TRUE(streamer.remove(group));
    draw();
  }
}

TEST_P(Live, AStreamedDocumentKeepsItsClipsMasksPatternsAndFilters) {
  const std::string body =
      R"svg(<pattern id="p" width=".25" height=".25"><rect width="4" height="4" fill="teal"/></pattern>
      <clipPath id="c"><circle cx="16" cy="16" r="14"/></clipPath><mask id="m"><rect width="50" height="64" fill="gray"/></mask>
      <filter id="f"><feImage href="#dot"/><feComposite in2="SourceGraphic"/></filter><circle id="dot" cx="9" cy="9" r="5"/>
      <rect id="a" width="32" height="32" fill="url(#p)" clip-path="url(#c)"/><use href="#dot" x="40" mask="url(#m)"/>
      <rect y="40" width="20" height="20" fill="red" stroke="blue" stroke-dasharray="3" filter="url(#f)"/>)svg";
  Document document = svg(body);
  const Node node = document.node("a");
  const Element root = document.root();
  const Subtree subtree(std::move(document).take_scene());
  EXPECT_FALSE(root);
  Streamer streamer(scene_);
  const Node group = streamer.attach(scene_.root(), subtree);
  while (streamer.pending() != 0) {
    EXPECT_GT(streamer.advance(1), 0U);
    draw();
  }
  EXPECT_EQ(shown(), picture_of(svg(body).scene()));
  EXPECT_EQ(HitTester(scene_).at({20, 20}), subtree.attached(node));
  streamer.remove(group).value();
  EXPECT_FALSE(scene_.has_filters_or_patterns());

  scene_.remove(streamer.attach(scene_.root(), Subtree(tile()))).value();
  EXPECT_EQ(streamer.advance(1), 0U);
  EXPECT_EQ(streamer.pending(), 0U);
}

TEST(PointerEvents, ChooseWhatOfAnElementIsHit) {
  struct Case {
    std::string attributes;
    std::string hits;  ///< At the fill, the stroke and the corner of the bounding box.
  };
  for (const Case& test :
       std::initializer_list<Case>{{"", "F.."},
                                   {"fill='none' stroke='red'", ".S."},
                                   {"pointer-events='none' stroke='red'", "..."},
                                   {"pointer-events='all' fill='none' visibility='hidden'", "FS."},
                                   {"pointer-events='visible' fill='none'", "FS."},
                                   {"pointer-events='visible' visibility='hidden'", "..."},
                                   {"pointer-events='painted' visibility='hidden'", "F.."},
                                   {"pointer-events='visibleStroke'", ".S."},
                                   {"pointer-events='stroke' visibility='hidden'", ".S."},
                                   {"pointer-events='fill' fill='none' stroke='red'", "F.."},
                                   {"style='pointer-events: bounding-box'", "F.B"}}) {
    const Document document =
        svg("<g " + test.attributes + "><circle cx='32' cy='32' r='20' stroke-width='4'/></g>");
    HitTester tester(document.scene());
    const std::string hits = {tester.at({32, 32}) ? 'F' : '.', tester.at({53, 32}) ? 'S' : '.',
                              tester.at({13, 13}) ? 'B' : '.'};
    EXPECT_EQ(hits, test.hits) << test.attributes;
  }
}

}  // namespace
}  // namespace druse
