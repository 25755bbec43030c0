// Strokes, paints and layers, against values that follow from geometry and the specifications.

#include <cmath>
#include <memory>
#include <numbers>

#include "renderer/rig.h"

namespace druse::test {
namespace {

using std::numbers::pi;

const Path kAll = Path::rect({0, 0, 64, 64});
constexpr Rgba kClear = {0, 0, 0, 0};

Path line(Point from, Point to) { return Path().move_to(from).line_to(to); }

class PaintingTest : public BackendTest {
 protected:
  double ink_of(const Path& path, const StrokeStyle& style, const View& view = {}) {
    const Node shape = stroke(path, style);
    const double area = ink(draw(view));
    EXPECT_TRUE(scene_.remove(shape));
    return area;
  }

  /// Red on the left of each 8 px cell.
  PatternPaint stripes() {
    const Node content = scene_.add_pattern();
    fill(Path::rect({0, 0, 4, 8}), kRed, content);
    return {content, {8, 8}};
  }
};

DRUSE_TEST_ON(PaintingTest, kTile, kCpu);

TEST_P(PaintingTest, CapsAddTheirArea) {
  const Path path = line({15.3, 20.1}, {39.3, 38.1});
  EXPECT_NEAR(ink_of(path, {.width = 10}), 300, 0.3);
  EXPECT_NEAR(ink_of(path, {.width = 10, .cap = LineCap::kSquare}), 400, 0.3);
  EXPECT_NEAR(ink_of(path, {.width = 10, .cap = LineCap::kRound}), 300 + 25 * pi, 1.3);
}

TEST_P(PaintingTest, ASubpathOfNoLengthIsItsCaps) {
  const Path dot = line({30, 30}, {30, 30});
  EXPECT_EQ(ink_of(dot, {.width = 10}), 0);
  EXPECT_NEAR(ink_of(dot, {.width = 10, .cap = LineCap::kSquare}), 100, 0.1);
  EXPECT_NEAR(ink_of(Path().move_to({30, 30}).close(), {.width = 10, .cap = LineCap::kRound}), 25 * pi, 1.3);
}

TEST_P(PaintingTest, JoinsAddTheirArea) {
  const Path corner = line({10, 20}, {40, 20}).line_to({40, 50});
  const double bare = 600 - 25;
  EXPECT_NEAR(ink_of(corner, {.width = 10}), bare + 25, 0.1);
  EXPECT_NEAR(ink_of(corner, {.width = 10, .join = LineJoin::kBevel}), bare + 12.5, 0.1);
  EXPECT_NEAR(ink_of(corner, {.width = 10, .miter_limit = 1.4}), bare + 12.5, 0.1);
  EXPECT_NEAR(ink_of(corner, {.width = 10, .join = LineJoin::kRound}), bare + 25 * pi / 4, 0.4);
  const double cut_off = 5 * (std::numbers::sqrt2 - 1.2);
  EXPECT_NEAR(ink_of(corner, {.width = 10, .join = LineJoin::kMiterClip, .miter_limit = 1.2}),
              bare + 25 - cut_off * cut_off, 0.1);
}

TEST_P(PaintingTest, ACuspIsRounded) {
  // The curve rises to (30, 20) and turns straight back.
  stroke(Path().move_to({10, 50}).cubic_to({50, 10}, {10, 10}, {50, 50}),
         {.width = 12, .join = LineJoin::kBevel});
  const Image image = draw();
  EXPECT_EQ(pixel(image, 30, 15)[3], 255);
  EXPECT_EQ(pixel(image, 30, 12)[3], 0);
}

TEST_P(PaintingTest, AStrokeThatTurnsOnTheSpotHasNoCracks) {
  for (const double mirror : {1, -1}) {
    // In its first hundredth of a pixel the curve swings round by more than a right angle.
    const Node shape =
        stroke(Path().move_to({0, 0}).cubic_to({0.8, 0.8}, {30, -180}, {180, -180}), {.width = 40});
    const Image image = draw({Transform::translate(32, 32) * Transform::scale(mirror, 1)});
    for (int i = 0; i < 10 * 10; ++i) ASSERT_EQ(pixel(image, 27 + i % 10, 16 + i / 10)[3], 255) << i;
    ASSERT_TRUE(scene_.remove(shape));
  }
}

TEST_P(PaintingTest, AHandleLeftByRoundingDoesNotTurnTheCap) {
  stroke(Path().move_to({10, 30}).cubic_to({10, 30.05}, {50, 29.95}, {50, 30}), {.width = 16});
  const Image image = draw();
  EXPECT_NEAR(ink(image), 640, 1);
  EXPECT_EQ(pixel(image, 8, 28)[3], 0);
}

TEST_P(PaintingTest, AStrokeFarThinnerThanAPixelKeepsItsInk) {
  EXPECT_NEAR(ink_of(line({4, 5}, {52, 41}), {.width = 0.1}), 6, 0.2);
  EXPECT_NEAR(ink_of(Path::circle({32, 32}, 25), {.width = 0.05}), 50 * pi * 0.05, 0.4);
  std::vector<Point> zigzag;
  for (int i = 0; i <= 100; ++i) zigzag.push_back({10 + 0.3 * i, 30 + 0.4 * (i % 2)});
  EXPECT_NEAR(ink_of(Path::polyline(zigzag), {.width = 0.2, .join = LineJoin::kRound}), 10, 1);
}

TEST_P(PaintingTest, DashesStartAtTheirOffset) {
  for (const bool non_scaling : {false, true}) {
    const Node shape =
        stroke(line({0, 8}, {64, 8}),
               {.width = 4, .dashes = {6, 2, 3}, .dash_offset = -1, .non_scaling = non_scaling});
    const Image image = draw();
    std::string row;
    for (int x = 0; x < 24; ++x)
      row += pixel(image, x, 8)[3] > 250 ? '#' : pixel(image, x, 8)[3] < 5 ? '.' : '?';
    EXPECT_EQ(row, ".######..###......##...#");
    ASSERT_TRUE(scene_.remove(shape));
  }
}

TEST_P(PaintingTest, ANonScalingStrokeKeepsItsWidthInPixels) {
  const Path path = line({1, 2}, {5, 2});
  EXPECT_NEAR(ink_of(path, {.width = 3, .non_scaling = true}, {Transform::scale(10, 7)}), 120, 0.2);
  EXPECT_NEAR(
      ink_of(path, {.width = 3, .non_scaling = true}, {.transform = Transform::scale(10), .pixel_ratio = 2}),
      240, 0.2);
  EXPECT_NEAR(ink_of(path, {.width = 3, .dashes = {5, 15}, .non_scaling = true}, {Transform::scale(10, 3)}),
              30, 0.2);
}

TEST_P(PaintingTest, AKilometreOfDashesDrawsAtMillimetreZoom) {
  const View view = {Transform::translate(-8 * 654'320.0, 32) * Transform::scale(8)};
  EXPECT_NEAR(ink_of(line({0, 0}, {1e6, 0}), {.width = 1, .dashes = {1, 3}}, view), 128, 4);
}

TEST_P(PaintingTest, LinearGradientsSpread) {
  const std::vector<GradientStop> stops = {{0, Color{}}, {1, kWhite}};
  for (const auto& [spread, expected] :
       {std::pair(Spread::kPad, 255), {Spread::kReflect, 140}, {Spread::kRepeat, 115}}) {
    fill(kAll, LinearGradient{{10, 0}, {20, 0}, stops, spread});
    const Image image = draw();
    EXPECT_NEAR(pixel(image, 12, 5)[0], 64, 1);
    EXPECT_NEAR(pixel(image, 24, 40)[0], expected, 1);
  }
}

TEST_P(PaintingTest, AGradientTakesAnyNumberOfStops) {
  LinearGradient gradient = {{0, 0}, {64, 0}};
  for (int i = 0; i < 2048; ++i)
    gradient.stops.push_back({static_cast<float>(i) / 2048, i / 32 % 2 == 0 ? kRed : kBlue});
  fill(kAll, gradient);
  const Image image = draw();
  for (int x = 0; x < 64; ++x)
    ASSERT_TRUE(is_near(pixel(image, x, 9), x % 2 == 0 ? Rgba{255, 0, 0, 255} : Rgba{0, 0, 255, 255}));
}

TEST_P(PaintingTest, ARadialGradientRunsBetweenTwoCirclesAndOnlyInTheirCone) {
  fill(kAll, kGreen);
  fill(kAll, RadialGradient{{40.5, 32.5}, 10, {10.5, 32.5}, 2, {{0, Color{}}, {1, kRed}}});
  const Image image = draw();
  // The last circle through (19.5, 32.5) has its left edge there: 10.5 + 30 t - (2 + 8 t) = 19.5.
  EXPECT_TRUE(is_near(pixel(image, 19, 32), {128, 0, 0, 255}));
  EXPECT_TRUE(is_near(pixel(image, 20, 2), {0, 255, 0, 255}));
}

TEST_P(PaintingTest, AnImageAtItsOwnSizeIsUntouchedAndAReducedOneIsAveraged) {
  Image checks = {63, 64};
  for (int i = 0; i < 63 * 64; ++i)
    checks.pixels.insert(checks.pixels.end(), {static_cast<std::uint8_t>(i % 2 * 255), 40, 0, 255});
  fill(kAll, ImagePaint{std::make_shared<Image>(checks)});
  EXPECT_EQ(renderer_.snapshot(scene_, {}, 63, 64).value(), checks);
  EXPECT_TRUE(is_near(pixel(draw({Transform::scale(0.11)}), 3, 3), {128, 40, 0, 255}, 2));
}

TEST_P(PaintingTest, ImagesSurviveTheGrowthOfTheirHeapAndMayBeWiderThanATexture) {
  const auto plain = [](std::uint32_t width, std::uint32_t height, std::uint8_t value) {
    return std::make_shared<Image>(width, height,
                                   std::vector<std::uint8_t>(std::size_t{width} * height * 4, value));
  };
  fill(Path::rect({0, 0, 8, 8}), ImagePaint{plain(8, 8, 200)});
  const Rgba before = pixel(draw(), 4, 4);
  const auto wide = plain(20'000, 4, 255);
  wide->pixels[19'990 * 4] = 0;
  fill(Path::rect({0, 16, 64, 4}), ImagePaint{wide, Transform::translate(-19'960, 16)});
  const Image image = draw();
  EXPECT_EQ(pixel(image, 4, 4), before);
  EXPECT_EQ(pixel(image, 30, 16), (Rgba{0, 255, 255, 255}));
}

TEST_P(PaintingTest, APatternIsSharpAtAnyZoom) {
  fill(Path::rect({-100, -100, 200, 200}), stripes());
  for (const double zoom : {1.0, 3.0, 1000.0, 50'000.0}) {
    // The corner where four cells meet, so that a large cell's visible part wraps both ways.
    const Image image = draw({Transform::translate(32, 32) * Transform::scale(zoom)});
    for (const int y : {10, 32, 50}) {
      EXPECT_LE(pixel(image, 31, y)[3], 1) << zoom;
      EXPECT_GE(pixel(image, 32, y)[3], 254) << zoom;
    }
  }
}

TEST_P(PaintingTest, OnePatternShowsAtManySizes) {
  PatternPaint paint = stripes();
  for (int row = 0; row < 8; ++row) {
    paint.transform = Transform::scale(row + 1);
    fill(Path::rect({0, 8.0 * row, 64, 8}), paint);
  }
  const Image image = draw();
  for (int row = 0; row < 8; ++row) {
    EXPECT_TRUE(is_near(pixel(image, 4 * row + 2, 8 * row + 4), {255, 0, 0, 255})) << row;
    EXPECT_EQ(pixel(image, 4 * row + 5, 8 * row + 4), kClear) << row;
  }
}

TEST_P(PaintingTest, APatternThatShowsItselfDrawsTheRest) {
  const PatternPaint paint = stripes();
  fill(Path::rect({4, 0, 4, 8}), paint, paint.content);
  fill(kAll, paint);
  EXPECT_NEAR(ink(draw()), 64 * 32, 1);
}

TEST_P(PaintingTest, GroupOpacityAppliesOnceWhereChildrenOverlap) {
  const Node group = scene_.add_group(scene_.root());
  fill(Path::rect({0, 0, 40, 64}), kRed, group);
  fill(Path::rect({20, 0, 40, 64}), kBlue, group);
  ASSERT_TRUE(scene_.set_opacity(group, 0.5));
  EXPECT_TRUE(is_near(pixel(draw(), 30, 30), {0, 0, 255, 128}));
}

TEST_P(PaintingTest, LayersNestFarPastTheRegisterStack) {
  Node group = scene_.root();
  for (int depth = 0; depth < 40; ++depth) {
    group = scene_.add_group(group);
    fill(kAll, depth % 2 == 0 ? kRed : kBlue, group);
    ASSERT_TRUE(scene_.set_opacity(group, 0.95F));
    scene_.add_shape(scene_.add_clip(group), Path::rect({0, 0, 64.0 - depth, 64}));
  }
  // From the inside out, each level shows 95% of the one within it over its own colour.
  double red = 0;
  for (int depth = 38; depth >= 0; --depth) red = 0.95 * red + 0.05 * (depth % 2 == 0 ? 1 : 0);
  const Image image = draw();
  EXPECT_NEAR(pixel(image, 20, 20)[0], 255 * red, 2);
  EXPECT_TRUE(is_near(pixel(image, 63, 20), {255, 0, 0, 242}));
}

TEST_P(PaintingTest, AClipOfOneShapeUnderGroupsHidesTilesAndFollowsEdits) {
  const Node owner = fill(Path::rect({0, 0, 64, 64}), kRed);
  const Node outer = scene_.add_group(scene_.add_clip(owner));
  const Node inner = scene_.add_group(outer);
  scene_.set_transform(outer, Transform::translate(2, 0)).value();
  scene_.set_transform(inner, Transform::scale(2)).value();
  fill(Path::rect({1, 1, 4, 4}), kRed, inner);
  const auto expect_ink = [&](double area) {
    EXPECT_EQ(ink(draw()), area);
    const Image by_another = draw_afresh({}, 64, {.backend = Backend::kSlug});
    EXPECT_LE(difference(by_another, draw()), 1);
  };
  expect_ink(64);
  EXPECT_EQ(pixel(draw(), 11, 9), (Rgba{255, 0, 0, 255}));
  EXPECT_EQ(renderer_.survey(scene_, {}, 64, 64)->back().draws, 0);

  const Node second = fill(Path::rect({20, 20, 2, 2}), kRed, inner);
  expect_ink(80);
  scene_.remove(second).value();
  expect_ink(64);
  const Node half = scene_.add_clip(inner);
  fill(Path::rect({0, 0, 3, 9}), kRed, half);
  expect_ink(32);
  scene_.remove(half).value();
  expect_ink(64);
  scene_.set_visible(inner, false).value();
  expect_ink(0);
}

TEST_P(PaintingTest, AClipIsTheUnionOfItsShapesAndCanBeClippedItself) {
  const Node clip = scene_.add_clip(fill(kAll, kRed));
  EXPECT_EQ(ink(draw()), 0);
  scene_.add_shape(clip, Path::rect({0, 0, 20.5, 20}));
  EXPECT_NEAR(ink(draw()), 410, 0.1);
  scene_.add_shape(clip, Path::rect({10, 0, 30, 20}));
  EXPECT_NEAR(ink(draw()), 800, 0.1);
  scene_.add_shape(scene_.add_clip(clip), Path::rect({0, 10, 64, 64}));
  EXPECT_NEAR(ink(draw()), 400, 0.1);
}

TEST_P(PaintingTest, MasksScaleAlphaByTheirMode) {
  const Node shape = fill(kAll, kBlue);
  for (const auto& [mode, alpha] :
       {std::pair(MaskMode::kAlpha, 204), {MaskMode::kLuminance, 73}, {MaskMode::kLinearLuminance, 31}}) {
    fill(Path::rect({0, 0, 30, 64}), Color{0, 0.5F, 0, 0.8F}, scene_.add_mask(shape, mode));
    const Image image = draw();
    EXPECT_TRUE(is_near(pixel(image, 5, 5), {0, 0, 255, alpha}));
    EXPECT_EQ(pixel(image, 50, 5), kClear);
  }
}

TEST_P(PaintingTest, BlendModesReachTheBackdropUnlessIsolated) {
  fill(kAll, Color{0.8F, 0.4F, 0.2F, 1});
  const Node group = scene_.add_group(scene_.root());
  const Node top = fill(kAll, Color{0.5F, 1, 0, 1}, group);
  for (const auto& [mode, expected] : {std::pair(BlendMode::kMultiply, Rgba{102, 102, 0, 255}),
                                       {BlendMode::kScreen, {230, 255, 51, 255}},
                                       {BlendMode::kDarken, {128, 102, 0, 255}},
                                       {BlendMode::kDifference, {77, 153, 51, 255}}}) {
    ASSERT_TRUE(scene_.set_blend_mode(top, mode));
    EXPECT_TRUE(is_near(pixel(draw(), 9, 9), expected));
  }
  ASSERT_TRUE(scene_.set_isolated(group, true));
  EXPECT_TRUE(is_near(pixel(draw(), 9, 9), {128, 255, 0, 255}));
}

TEST_P(PaintingTest, NumbersThatAreNotFiniteDrawNothingAndHarmNothing) {
  fill(Path::rect({8, 8, 10, 10}), kRed);
  ASSERT_TRUE(scene_.set_transform(fill(kAll, kBlue), Transform::scale(NAN)));
  ASSERT_TRUE(scene_.set_transform(fill(kAll, kBlue), Transform::translate(1e300, 0)));
  fill(line({NAN, 0}, {5, 5}).line_to({50, 60}), kBlue);
  stroke(line({1e38, 1e38}, {2e38, 1e38}), {});
  stroke(line({0, 0}, {64, 64}), {.width = INFINITY});
  EXPECT_EQ(ink(draw()), 100);
}

}  // namespace
}  // namespace druse::test
