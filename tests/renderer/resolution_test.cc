// Filters and patterns at deep zoom, in large pictures, and past the atlas. Edges follow from geometry, and
// blurs from the normal distribution.
#include <cmath>
#include <memory>
#include <numbers>
#include <vector>

#include "allocation_counter.h"
#include "druse/filter.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

using Primitives = std::vector<fe::Primitive>;

constexpr std::uint32_t kViewSidePx = 32;
/// A view is centred on the pixel of this column and row, a quarter of the way in.
constexpr int kCenterPx = 16;
constexpr Point kOnRightEdge = {80, 50};
constexpr fe::DropShadow kShadow = {{2, 2}, {4, 4}, Color{}};
constexpr fe::Input kSourceAlpha = {.alpha_only = true};
constexpr Rgba kOpaqueRed = {255, 0, 0, 255};
constexpr Rgba kNothing = {};

/// A half plane that is blurred, at this many deviations inside its edge.
double blurred_edge(double deviations) { return std::erfc(-deviations / std::numbers::sqrt2) / 2; }
int level(double share) { return static_cast<int>(std::lround(255 * share)); }

View centered_on(Point point, double zoom) {
  return {Transform::translate(kCenterPx + 0.25, kCenterPx + 0.25) * Transform::scale(zoom) *
          Transform::translate(-point.x, -point.y)};
}

/// Red ends a quarter of the way into the central pixel, above black of this opacity.
void expect_red_edge(const Image& image, double shadow) {
  EXPECT_EQ(pixel(image, kCenterPx - 1, kCenterPx), kOpaqueRed);
  EXPECT_NEAR(pixel(image, kCenterPx, kCenterPx)[3], level(0.25 + 0.75 * shadow), 2);
  EXPECT_TRUE(is_near(pixel(image, kCenterPx + 1, kCenterPx), {0, 0, 0, level(shadow)}, 2));
}

class Resolution : public BackendTest {
 protected:
  Resolution() { renderer_ = create_renderer(GetParam()); }

  Node filtered(Node node, const Primitives& primitives, Rect region = {-10, -10, 120, 120}) {
    scene_.set_filter(node, std::make_shared<Filter>(region, primitives)).value();
    return node;
  }
  /// From 20 to 80 along both axes. Its right edge is at its path's origin, where the slug back end's floats
  /// are exact at any zoom.
  Node square(Node parent = {}) {
    const Node group = scene_.add_group(parent ? parent : scene_.root());
    const Node shape = fill(Path::rect({-60, -30, 60, 60}), kRed, group);
    scene_.set_transform(shape, Transform::translate(kOnRightEdge.x, kOnRightEdge.y)).value();
    return group;
  }
  Image look_at(Point point, double zoom = 10'000) { return draw(centered_on(point, zoom), kViewSidePx); }
};

DRUSE_TEST_ON(Resolution, kTile, kSlug, kCpu);

TEST_P(Resolution, AShapeIsSharpAboveItsShadowAtAnyZoom) {
  const Node shape = square();
  const Primitives spelled_out = {{fe::GaussianBlur{kShadow.deviation}, {kSourceAlpha}},
                                  {fe::Offset{kShadow.offset}, {fe::Input::result(0)}},
                                  {fe::Merge{}, {fe::Input::result(1), {}}}};
  for (const Primitives& primitives : {Primitives{{kShadow, {{}}}}, spelled_out}) {
    filtered(shape, primitives);
    for (const double zoom : {400.0, 4000.0, 10'000.0, 1e6}) {
      SCOPED_TRACE(testing::Message() << primitives.size() << " primitives at " << zoom);
      expect_red_edge(look_at(kOnRightEdge, zoom), blurred_edge(0.5));
    }
  }
}

TEST_P(Resolution, AShapeIsSharpAboveNestedShadows) {
  const Node group = filtered(scene_.add_group(scene_.root()), {{fe::DropShadow{{0, 5}, {0, 1}}, {{}}}});
  filtered(square(group), {{kShadow, {{}}}});
  // The outer shadow is a copy of the inner one, along the edge.
  const Image image = look_at(kOnRightEdge);
  EXPECT_EQ(pixel(image, kCenterPx - 1, kCenterPx), kOpaqueRed);
  const double both = 1 - std::pow(1 - blurred_edge(0.5), 2);
  EXPECT_TRUE(is_near(pixel(image, kCenterPx + 1, kCenterPx), {0, 0, 0, level(both)}, 2));
}

TEST_P(Resolution, NestedBlursAddTheirVariances) {
  const Node group = filtered(scene_.add_group(scene_.root()), {{fe::GaussianBlur{{3, 3}}, {{}}}});
  filtered(square(group), {{fe::GaussianBlur{{4, 4}}, {{}}}});
  for (const double inside : {-5.0, 0.0, 2.5})
    EXPECT_NEAR(pixel(look_at({80 - inside, 50}), kCenterPx, kCenterPx)[3], level(blurred_edge(inside / 5)),
                2);
}

TEST_P(Resolution, AFilterInAMaskIsSharp) {
  const Node page = fill(Path::rect({0, 0, 100, 100}), kRed);
  filtered(square(scene_.add_mask(page, MaskMode::kAlpha)), {{kShadow, {{}}}});
  const Image image = look_at(kOnRightEdge);
  EXPECT_EQ(pixel(image, kCenterPx - 1, kCenterPx), kOpaqueRed);
  EXPECT_NEAR(pixel(image, kCenterPx + 1, kCenterPx)[3], level(blurred_edge(0.5)), 2);
}

TEST_P(Resolution, AFilterInAPatternIsSharp) {
  const Node cell = scene_.add_pattern();
  filtered(square(cell), {{kShadow, {{}}}});
  fill(Path::rect({0, 0, 300, 300}), PatternPaint{cell, {100, 100}});
  const Image image = look_at({180, 250});
  EXPECT_EQ(pixel(image, kCenterPx - 1, kCenterPx), kOpaqueRed);
  EXPECT_TRUE(is_near(pixel(image, kCenterPx + 1, kCenterPx), {0, 0, 0, level(blurred_edge(0.5))}, 2));
}

TEST_P(Resolution, APatternInAFilterIsSharp) {
  const Node cell = scene_.add_pattern();
  square(cell);
  filtered(fill(Path::rect({0, 0, 100, 100}), PatternPaint{cell, {100, 100}}), {{kShadow, {{}}}});
  const Image image = look_at(kOnRightEdge);
  EXPECT_EQ(pixel(image, kCenterPx - 1, kCenterPx), kOpaqueRed);
  EXPECT_TRUE(is_near(pixel(image, kCenterPx + 1, kCenterPx), {0, 0, 0, level(blurred_edge(0.5))}, 2));
}

TEST_P(Resolution, APatternInAPatternIsSharp) {
  const Node inner = scene_.add_pattern();
  square(inner);
  const Node outer = scene_.add_pattern();
  fill(Path::rect({0, 0, 200, 200}), PatternPaint{inner, {100, 100}}, outer);
  fill(Path::rect({0, 0, 400, 400}), PatternPaint{outer, {200, 200}});
  const Image image = look_at({380, 250});
  EXPECT_EQ(pixel(image, kCenterPx - 1, kCenterPx), kOpaqueRed);
  EXPECT_EQ(pixel(image, kCenterPx + 1, kCenterPx), kNothing);
}

TEST_P(Resolution, AnOffsetOrAMorphologyMovesAnEdgeAndKeepsItSharp) {
  const Node shape = square();
  const std::vector<std::pair<fe::Operation, double>> edges = {
      {fe::Offset{{7, 3}}, 87}, {fe::Morphology{{3, 0}, true}, 83}, {fe::Morphology{{3, 0}, false}, 77}};
  for (const auto& [operation, x] : edges) {
    SCOPED_TRACE(x);
    filtered(shape, {{operation, {{}}}});
    expect_red_edge(look_at({x, 50}), 0);
  }
}

TEST_P(Resolution, ABlurAlongAnEdgeKeepsItSharp) {
  filtered(square(), {{fe::GaussianBlur{{0, 4}}, {{}}}});
  expect_red_edge(look_at(kOnRightEdge), 0);
}

TEST_P(Resolution, ALargeTileRepeatsSharply) {
  filtered(square(), {{fe::Offset{}, {{}}, {70, 70, 15, 15}}, {fe::Tile{}, {fe::Input::result(0)}}});
  // The pixels around a subregion belong to it, so a view on whole pixels keeps the period at 15 units.
  const Image image = draw({Transform::translate(kCenterPx, kCenterPx) * Transform::scale(10'000) *
                            Transform::translate(-40, -25)},
                           kViewSidePx);
  EXPECT_EQ(pixel(image, kCenterPx, kCenterPx), kOpaqueRed);
  EXPECT_EQ(ink(image), kCenterPx * kCenterPx);
}

TEST_P(Resolution, AWidePictureHasASharpShapeAndOneSmoothShadowThroughAllItsParts) {
  filtered(square(), {{kShadow, {{}}}});
  constexpr int kWidthPx = 40'000;
  constexpr double kZoom = kWidthPx / 100.0;
  const Image image =
      renderer_.snapshot(scene_, {Transform::scale(kZoom) * Transform::translate(0, -50)}, kWidthPx, 2)
          .value();
  for (int x = 0; x < kWidthPx; ++x) {
    const double at = (x + 0.5) / kZoom;
    const double shadow = blurred_edge((82 - at) / 4) - blurred_edge((22 - at) / 4);
    const Rgba expected = at > 20 && at < 80 ? kOpaqueRed : Rgba{0, 0, 0, level(shadow)};
    ASSERT_TRUE(is_near(pixel(image, x, 1), expected, 2)) << x;
  }
}

TEST_P(Resolution, ALargeCellIsSharpAtAnyAngleAndFarFromTheOrigin) {
  const Node cell = scene_.add_pattern();
  square(cell);
  const Node page = fill(Path::rect({-1000, -1000, 2000, 2000}), kRed);
  for (const double degrees : {0.0, 20.0, 90.0}) {
    const Transform turn = Transform::rotate(degrees);
    scene_.set_fill(page, Fill{PatternPaint{cell, {100, 100}, turn}}).value();
    for (const double zoom : {400.0, 1e6}) {
      const View view = centered_on(turn.apply({580, -250}), zoom);
      const Image image = draw(view, kViewSidePx);
      const Transform to_pattern = (view.transform * turn).inverse().value();
      // Resampling at an angle mixes the two texels on either side.
      for (int x = 0; x < 2 * kCenterPx; ++x) {
        for (int y = 0; y < 2 * kCenterPx; ++y) {
          const double inside_px = (580 - to_pattern.apply({x + 0.5, y + 0.5}).x) * zoom;
          if (std::abs(inside_px) < 1.5) continue;
          ASSERT_EQ(pixel(image, x, y), inside_px > 0 ? kOpaqueRed : kNothing)
              << degrees << " degrees, " << zoom;
        }
      }
    }
  }
}

TEST_P(Resolution, AForcedRedrawOfAFilterInTwoWindowsWritesNothing) {
  filtered(square(filtered(scene_.add_group(scene_.root()), {{kShadow, {{}}}})), {{fe::Offset{}, {{}}}});
  Target target = renderer_.create_target(kViewSidePx, kViewSidePx).value();
  const auto redraw = [&] {
    target.invalidate();
    return renderer_.render_and_wait(scene_, centered_on(kOnRightEdge, 400), target).value().counters;
  };
  redraw();
  redraw();
  const Counters counters = redraw();
  EXPECT_EQ(counters.buffer_writes, 0);
  EXPECT_EQ(counters.creates(), 0);
  EXPECT_EQ(counters.submits, on_device() ? 1 : 0);
  expect_red_edge(target.read().value(), blurred_edge(0.5));
}

/// More filters than fit in the smallest atlas, which is one page of 2,048 px a side.
class Sections : public Resolution {
 protected:
  static constexpr std::uint32_t kSidePx = 700;

  Sections() {
    renderer_ = create_renderer(GetParam(), {.max_cache_bytes = 16U << 20U});
    for (int i = 0; i < 6; ++i) {
      // A stripe of one pixel, which a lower resolution would smear, and a wedge at the far side.
      Path lines = Path::rect({0, 10.0 + 2 * i, kSidePx, 1});
      lines.move_to({0, 690});
      lines.line_to({kSidePx, 690});
      lines.line_to({0, 699});
      filtered(fill(lines, kRed), {{fe::Offset{{0, 1}}, {{}}}}, {0, 0, kSidePx, kSidePx});
    }
  }

  Counters frame() { return renderer_.render_and_wait(scene_, {}, target_).value().counters; }

  Target target_ = renderer_.create_target(kSidePx, kSidePx).value();
};

DRUSE_TEST_ON(Sections, kTile, kSlug, kCpu);

TEST_P(Sections, GiveThePictureOfALargeAtlasAndFollowEdits) {
  const Node dot = fill(Path::rect({340, 340, 20, 20}), kBlue);
  EXPECT_GT(frame().pool_overflows, 0);
  scene_.set_fill_color(dot, kGreen).value();
  frame();
  const Image image = target_.read().value();
  for (int y = 11; y < 23; ++y) EXPECT_EQ(pixel(image, 500, y), y % 2 == 1 ? kOpaqueRed : kNothing) << y;
  EXPECT_LE(difference(image, draw_afresh({}, kSidePx, {.backend = GetParam()})), 1);
  target_.invalidate();
  frame();
  EXPECT_EQ(target_.read().value(), image);
}

TEST_P(Sections, KeepTheFrameContract) {
  for (int warm_up = 0; warm_up < 2; ++warm_up) {
    target_.invalidate();
    frame();
  }
  const std::uint64_t before = heap_allocations();
  const Result<Frame> moved = renderer_.render(scene_, {Transform::translate(1, 0)}, target_);
  EXPECT_EQ(heap_allocations(), before);
  const Counters& counters = moved.value().counters;
  EXPECT_GT(counters.pool_overflows, 0);
  EXPECT_EQ(counters.creates(), 0);
  EXPECT_EQ(counters.submits, on_device() ? 1 : 0);
  EXPECT_EQ(counters.buffer_writes, on_device() ? 1 : 0);
}

}  // namespace
}  // namespace druse::test
