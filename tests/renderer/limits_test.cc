// The limits on drawing, and values that are meant to break it.

#include <cmath>
#include <limits>
#include <memory>
#include <tuple>
#include <vector>

#include "druse/filter.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr auto kExtremes = std::to_array({std::numeric_limits<double>::quiet_NaN(), kEndless, -kEndless, 1e38,
                                          -3e38, 1e300, 1e17, -1e10, 1e-38, 1e-300, 0.0});

template <typename T>
testing::AssertionResult is_refused(const Result<T>& result, std::string_view named) {
  if (result) return testing::AssertionFailure() << "it was drawn";
  if (result.error().code == ErrorCode::kLimit && result.error().message.contains(named))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << to_string(result.error());
}

class Limits : public BackendTest {
 protected:
  Result<Image> draw_with(RendererOptions options, std::uint32_t size = 64, const View& view = {}) {
    options.reserved_scratch_bytes = 1U << 20U;
    return create_renderer(GetParam(), options).snapshot(scene_, view, size, size);
  }
  void set_filter(Node node, const fe::Operation& operation, Rect region = {0, 0, 64, 64}) {
    scene_.set_filter(node, std::make_shared<Filter>(region, std::vector<fe::Primitive>{{operation, {{}}}}))
        .value();
  }
  void add_veils(int count, Node parent = {}) {
    for (int i = 0; i < count; ++i) fill(Path::rect({-8, -8, 600, 600}), kRed.with_alpha(0.5), parent);
  }
  static fe::ConvolveMatrix box_kernel(std::uint32_t side) {
    return {side,     side,     std::vector<float>(std::size_t{side} * side, 1),
            side / 2, side / 2, static_cast<float>(side * side)};
  }
};

DRUSE_TEST_ON(Limits, kTile, kSlug, kCpu);

/// The slug back end has limits of its own here.
class AreaLimits : public Limits {};

DRUSE_TEST_ON(AreaLimits, kTile, kCpu);

/// Those that follow from the tile pipeline's pools and costs.
class TileLimits : public Limits {};

DRUSE_TEST_ON(TileLimits, kTile);

TEST_P(Limits, OutputSize) {
  EXPECT_TRUE(draw_with({.max_pixels = 64UL * 64}));
  EXPECT_TRUE(is_refused(draw_with({.max_pixels = 64UL * 64 - 1}), "--max-pixels"));
  Renderer renderer = create_renderer(GetParam(), {.reserved_scratch_bytes = 0, .max_part_side_px = 8192});
  EXPECT_TRUE(renderer.snapshot(scene_, {}, 1'000'000, 1));
  EXPECT_TRUE(is_refused(renderer.snapshot(scene_, {}, 1'000'001, 1), "px a side"));
  const std::uint32_t longest_px = on_device() ? 8192 : 32'768;
  EXPECT_TRUE(renderer.create_target(longest_px, 1));
  EXPECT_TRUE(is_refused(renderer.create_target(longest_px + 1, 1), std::to_string(longest_px)));
}

TEST_P(Limits, DrawingWorkIsAboutThePixelsThatShapesCover) {
  add_veils(200);
  constexpr std::uint64_t kCovered = 200UL * 256 * 256;
  EXPECT_EQ(pixel(draw_with({.max_drawing_work = kCovered * 8 / 5}, 256).value(), 9, 9),
            (Rgba{255, 0, 0, 255}));
  EXPECT_TRUE(is_refused(draw_with({.max_drawing_work = kCovered}, 256), "--max-drawing-work"));
}

TEST_P(Limits, DrawingWorkCountsWhatFiltersRead) {
  const Node group = scene_.add_group(scene_.root());
  add_veils(200, group);
  set_filter(group, fe::Offset{}, {0, 0, 256, 256});
  constexpr std::uint64_t kCovered = 200UL * 256 * 256;
  EXPECT_TRUE(draw_with({.max_drawing_work = kCovered * 8 / 5}, 256));
  EXPECT_TRUE(is_refused(draw_with({.max_drawing_work = kCovered}, 256), "--max-drawing-work"));
}

TEST_P(Limits, ALiveViewThatTurnsTooHeavyIsRefusedAndThenDrawsALightOne) {
  add_veils(200);
  Renderer renderer = create_renderer(GetParam(), {.max_drawing_work = 8'000'000});
  Target target = renderer.create_target(256, 256).value();
  const View light = {Transform::scale(0.05)};
  ASSERT_TRUE(renderer.render(scene_, light, target));
  const Image before = target.read().value();
  const Image pixels_before = texture_of(target);
  // The tile back end learns of it a frame later.
  const auto heavy = renderer.render(scene_, {}, target).and_then([&](const Frame& /*unchecked*/) {
    return renderer.render_and_wait(scene_, {}, target);
  });
  EXPECT_TRUE(is_refused(heavy, "--max-drawing-work"));
  // The CPU learns of it band by band.
  if (on_device()) {
    EXPECT_EQ(texture_of(target), pixels_before);
  }
  EXPECT_TRUE(is_refused(target.read(), "--max-drawing-work"));
  EXPECT_TRUE(renderer.render_and_wait(scene_, light, target).value().drawn);
  EXPECT_EQ(target.read().value(), before);
}

TEST_P(Limits, FilterWorkIsAboutTheSamplesRead) {
  set_filter(fill(Path::rect({0, 0, 64, 64}), kRed), box_kernel(31));
  constexpr std::uint64_t kSamples = 31UL * 31 * 64 * 64;
  EXPECT_EQ(pixel(draw_with({.max_filter_work = kSamples * 3 / 2}).value(), 32, 32), (Rgba{255, 0, 0, 255}));
  EXPECT_TRUE(is_refused(draw_with({.max_filter_work = kSamples}), "--max-filter-work"));
}

TEST_P(Limits, AHugeConvolutionIsRefusedBeforeAnySubmit) {
  set_filter(fill(Path::rect({0, 0, 512, 512}), kRed), box_kernel(300), {0, 0, 512, 512});
  const std::uint64_t submits = renderer_.counters().submits;
  EXPECT_TRUE(is_refused(draw_with({}, 512), "--max-filter-work"));
  EXPECT_EQ(renderer_.counters().submits, submits);
}

TEST_P(AreaLimits, FiltersNestAThousandDeep) {
  Node group = scene_.root();
  for (int level = 0; level < 1024; ++level) {
    group = scene_.add_group(group);
    set_filter(group, fe::Offset{}, {0, 0, 4, 4});
  }
  const Node shape = fill(Path::rect({0, 0, 4, 4}), kRed, group);
  EXPECT_EQ(ink(draw_with({}, 8).value()), 16);
  set_filter(shape, fe::Offset{}, {0, 0, 4, 4});
  EXPECT_TRUE(is_refused(draw_with({}, 8), "1024 levels"));
}

TEST_P(AreaLimits, ShapesBesideALayerAreAllDrawnHoweverFullThePoolsAre) {
  const Node group = scene_.add_group(scene_.root());
  scene_.set_opacity(group, 0.5).value();
  fill(Path::rect({0, 0, 4, 4}), kBlue, group);
  // The pool of entries holds 4,077, and each veil takes 256.
  for (int veils = 3; veils <= 18; veils += 3) {
    add_veils(3);
    const int alpha = static_cast<int>(std::lround(255 - std::ldexp(255, -veils)));
    EXPECT_TRUE(is_near(pixel(draw_with({}, 256).value(), 255, 255), {255, 0, 0, alpha})) << veils;
  }
}

TEST_P(TileLimits, FillsThatAreSureToCoverTooMuchAreRefusedAfterOneTry) {
  const std::vector<Point> notched = {{0, 0}, {256, 0}, {128, 128}, {256, 256}, {0, 256}};
  for (int i = 0; i < 1000; ++i) {
    fill(Path::circle({128, 128}, 128), kRed.with_alpha(0.5));
    fill(Path::polyline(notched), kRed.with_alpha(0.5));
  }
  // They cover 100 million pixels, and neither kind is enough alone.
  const std::uint64_t submits = renderer_.counters().submits;
  EXPECT_TRUE(is_refused(draw_with({.max_scratch_bytes = 1U << 20U, .max_drawing_work = 80'000'000}, 256),
                         "--max-drawing-work"));
  EXPECT_EQ(renderer_.counters().submits, submits + 1);
}

TEST_P(AreaLimits, HolesAndWhatLiesOutOfViewDoNotCountAsCovered) {
  // Twice round the view, which the even-odd rule leaves empty.
  const std::vector<Point> twice = {{-8, -8}, {600, -8}, {600, 600}, {-8, 600},
                                    {-8, -8}, {600, -8}, {600, 600}, {-8, 600}};
  const std::vector<Point> corner = {{-900, -900}, {908, -900}, {-900, 908}};
  for (int i = 0; i < 1000; ++i) {
    scene_.set_fill(fill(Path::polyline(twice), kRed), Fill{kRed, 1, FillRule::kEvenOdd}).value();
    fill(Path::polyline(corner), kBlue);
  }
  const Result<Image> image = draw_with({.max_drawing_work = 30'000'000}, 256);
  ASSERT_TRUE(image);
  EXPECT_EQ(pixel(*image, 1, 1), (Rgba{0, 0, 255, 255}));
  EXPECT_EQ(pixel(*image, 99, 99)[3], 0);
}

TEST_P(TileLimits, StripsShareOneLimit) {
  add_veils(200);
  EXPECT_TRUE(draw_with({.max_scratch_bytes = 1U << 20U, .max_drawing_work = 60'000'000}, 256));
  EXPECT_TRUE(is_refused(draw_with({.max_scratch_bytes = 1U << 20U, .max_drawing_work = 15'000'000}, 256),
                         "--max-drawing-work"));
}

TEST_P(TileLimits, DashesCountThoughTheyAreOutOfSight) {
  // Each dash reaches near enough to be made, and none touches the picture.
  for (int i = 0; i < 100; ++i) {
    stroke(Path().move_to({-500, -501}).line_to({500, -501}),
           {.width = 1000, .dashes = {1, 1}, .non_scaling = true});
  }
  EXPECT_EQ(ink(draw_afresh({}, 64, {.max_drawing_work = 150'000'000})), 0);
  EXPECT_TRUE(is_refused(draw_with({.max_drawing_work = 30'000'000}), "--max-drawing-work"));
}

TEST_P(TileLimits, EdgesThatCrowdOneTileCountForEachRowOfPixels) {
  Path zigzag;
  for (int i = 0; i < 10'000; ++i) zigzag.line_to({1 + i * 1e-3, i % 2 * 1.0});
  fill(zigzag, kRed);
  EXPECT_TRUE(draw_with({.max_drawing_work = 4'000'000}));
  ASSERT_TRUE(scene_.set_transform(scene_.root(), Transform::scale(1, 15)));
  EXPECT_TRUE(is_refused(draw_with({.max_drawing_work = 4'000'000}), "--max-drawing-work"));
}

TEST_P(TileLimits, LayersCountByTheirDepth) {
  Node group = scene_.root();
  for (int level = 0; level < 200; ++level) {
    group = scene_.add_group(group);
    scene_.set_opacity(group, 0.99F).value();
    add_veils(1, group);
  }
  EXPECT_TRUE(draw_with({.max_drawing_work = 60'000'000}));
  EXPECT_TRUE(is_refused(draw_with({.max_drawing_work = 30'000'000}), "--max-drawing-work"));
}

TEST_P(TileLimits, InstancesPastTheGpusBuffersAreRefusedBeforeTheyAreAllWritten) {
  Path zigzag;
  for (int i = 0; i < 320'000; ++i) zigzag.line_to({i * 1e-4, i % 2 * 1.0});
  const Geometry geometry = scene_.add_geometry(zigzag);
  // All their chunks would take 16 GB.
  for (int i = 0; i < 200'000; ++i) scene_.add_shape(scene_.root(), geometry);
  EXPECT_TRUE(is_refused(draw_with({}), "path chunks"));
}

TEST_P(AreaLimits, AKilometreOfDashesDrawsAtMillimetreZoom) {
  stroke(Path().move_to({0, 0}).line_to({1e6, 0}), {.width = 1, .dashes = {1, 1}});
  const View view = {Transform::translate(0, 32) * Transform::scale(16) * Transform::translate(-500'000, 0)};
  EXPECT_NEAR(ink(draw_with({}, 64, view).value()), 2 * 16 * 16, 16);
}

TEST_P(Limits, ExtremeNumbersAnywhereLeaveTheRestOfThePictureOrAreRefused) {
  Random random(1);
  const auto number = [&] {
    return random.below(3) == 0 ? kExtremes[random.below(kExtremes.size())] : random.between(0, 64);
  };
  const auto point = [&] { return Point{number(), number()}; };
  const auto box = [&] { return Rect{number(), number(), number(), number()}; };
  const auto transform = [&] {
    return random.below(2) == 0 ? Transform{}
                                : Transform{number(), 0, number() / 64, number(), number(), number()};
  };
  const Node cell = scene_.add_pattern();
  fill(Path::rect({0, 0, 4, 4}), kBlue, cell);
  const Node marker = fill(Path::rect({0, 0, 64, 64}), kGreen.with_alpha(0.5));
  scene_.set_transform(marker, Transform::scale(1.0 / 16)).value();
  renderer_ = create_renderer(GetParam(), {.max_drawing_work = 200'000'000, .max_filter_work = 20'000'000});

  int drawn = 0;
  constexpr int kRounds = 150;
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<GradientStop> stops = {{0, kRed}, {static_cast<float>(number()), kBlue}};
    const std::array<Paint, 4> paints = {kRed, LinearGradient{point(), point(), stops, Spread::kRepeat},
                                         RadialGradient{point(), number(), point(), number(), stops},
                                         PatternPaint{cell, {number(), number()}, transform()}};
    Path path;
    path.move_to(point())
        .line_to(point())
        .cubic_to(point(), point(), point())
        .conic_to(point(), point(), 0.7);
    const Node shape = scene_.add_shape(scene_.root(), path, marker);
    StrokeStyle style = {number(), static_cast<LineCap>(random.below(3)),
                         static_cast<LineJoin>(random.below(4)), number()};
    if (random.below(2) == 0) style.dashes = {number(), number()};
    style.dash_offset = number();
    style.non_scaling = random.below(4) == 0;
    // A value that the scene refuses is as good as one that it draws.
    std::ignore = scene_.set_fill(shape, Fill{paints[random.below(4)]});
    std::ignore = scene_.set_stroke(shape, Stroke{paints[random.below(4)], 1, style});
    std::ignore = scene_.set_transform(shape, transform());
    const std::array<fe::Operation, 6> operations = {
        fe::GaussianBlur{point(), static_cast<fe::EdgeMode>(random.below(3))},
        fe::Morphology{point(), true},
        fe::DropShadow{point(), point()},
        fe::DisplacementMap{point()},
        fe::Turbulence{point(), 4'000'000'000, 1, true, true},
        fe::Tile{}};
    if (random.below(2) == 0)
      set_filter(shape, operations[random.below(6)], random.below(2) == 0 ? box() : Rect{0, 0, 64, 64});

    const Result<Image> image = renderer_.snapshot(scene_, {}, 64, 64);
    if (image) {
      ++drawn;
      EXPECT_GE(pixel(*image, 1, 1)[1], 127) << round;
    } else {
      EXPECT_EQ(image.error().code, ErrorCode::kLimit) << round << ": " << to_string(image.error());
    }
    scene_.remove(shape).value();
  }
  EXPECT_GT(drawn, kRounds / 2);
}

TEST_P(Limits, ExtremeViewsDrawOrAreRefused) {
  const Node cell = scene_.add_pattern();
  fill(Path::rect({0, 0, 4, 4}), kBlue, cell);
  set_filter(fill(Path::circle({0, 0}, 20), PatternPaint{cell, {8, 8}}), fe::GaussianBlur{{2, 2}},
             {-30, -30, 60, 60});
  stroke(Path::circle({20, 0}, 20), {.width = 3, .cap = LineCap::kRound, .dashes = {2, 4}});
  renderer_ = create_renderer(GetParam(), {.max_filter_work = 20'000'000});
  const Image usual = draw();
  for (const double value : kExtremes) {
    for (const View& view : {View{Transform::scale(value)}, View{Transform::scale(1, value)},
                             View{Transform::translate(value, 0)}, View{.pixel_ratio = value}}) {
      const Result<Image> image = renderer_.snapshot(scene_, view, 64, 64);
      EXPECT_TRUE(image || image.error().code == ErrorCode::kLimit ||
                  image.error().code == ErrorCode::kInvalidArgument)
          << value << ": " << to_string(image.error());
    }
  }
  EXPECT_EQ(draw(), usual);
}

}  // namespace
}  // namespace druse::test
