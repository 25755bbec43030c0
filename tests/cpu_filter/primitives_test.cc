// What any filter runner must do. tests/effects builds these tests again, for the GPU's.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "cpu_filter/filter_pictures.h"

namespace druse::test {
namespace {

Picture run(const Picture& source, std::vector<fe::Primitive> primitives,
            const filter::FilterSpace& space = {}) {
  const Filter filter = {kRegion, std::move(primitives)};
  return run_jobs(source, {{whole_job(filter, space)}});
}

TEST(Filters, PerPixelPrimitivesFollowTheirFormulas) {
  using Type = fe::TransferFunction::Type;
  const auto transfer = [](fe::TransferFunction red) { return fe::ComponentTransfer{{red}}; };
  struct Case {
    fe::Operation operation;
    Pixel expected;
  };
  // The front is (0.8, 0.4, 0) at an alpha of 0.5, and the back is (0, 0.5, 1) at 0.8.
  const std::vector<Case> cases = {
      {fe::Composite{Operator::kOver}, {102, 102, 102, 230}},
      {fe::Composite{Operator::kIn}, {82, 41, 0, 102}},
      {fe::Composite{Operator::kOut}, {20, 10, 0, 26}},
      {fe::Composite{Operator::kAtop}, {82, 92, 102, 204}},
      {fe::Composite{Operator::kXor}, {20, 61, 102, 128}},
      {fe::Composite{Operator::kLighter}, {102, 153, 204, 255}},
      {fe::Composite{Operator::kArithmetic, {1, 0.5, -0.25, 0.1F}}, {77, 46, 0, 141}},
      {fe::Blend{BlendMode::kMultiply}, {20, 81, 102, 230}},
      {fe::Blend{BlendMode::kLighten}, {102, 112, 204, 230}},
      {fe::Merge{}, {20, 112, 204, 230}},
      {fe::ColorMatrix::invert(1), {26, 77, 128, 128}},
      {fe::ColorMatrix::grayscale(1), {58, 58, 58, 128}},
      {fe::ColorMatrix::hue_rotate(360), {102, 51, 0, 128}},
      {fe::ColorMatrix::luminance_to_alpha(), {0, 0, 0, 116}},
      {transfer({Type::kTable, {1, 0, 0.5}}), {38, 51, 0, 128}},
      {transfer({Type::kDiscrete, {1, 0, 0.25}}), {32, 51, 0, 128}},
      {transfer({.type = Type::kGamma, .amplitude = 0.5, .exponent = 2, .offset = 0.1F}), {53, 51, 0, 128}},
  };
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Picture result = run(flat({102, 51, 0, 128}), {{fe::Flood{{0, 0.5, 1, 0.8F}}},
                                                         {cases[i].operation, {kSource, Input::result(0)}}});
    EXPECT_TRUE(near(result.at(5, 5), cases[i].expected)) << "case " << i;
  }
}

TEST(Filters, LinearRgbKeepsEveryDarkLevelThroughAStoredPicture) {
  Picture ramp;
  for (int x = 0; x < kSize; ++x) ramp.fill({x, 0, x + 1, kSize}, {x, x, x, 255});
  const fe::Primitive stored = {fe::ConvolveMatrix{}, {kSource}, kRegion, fe::ColorSpace::kLinearRgb};
  EXPECT_TRUE(same(run(ramp, {stored}), ramp));
  const fe::Primitive halved = {
      fe::ColorMatrix::brightness(0.5), {kSource}, kRegion, fe::ColorSpace::kLinearRgb};
  EXPECT_TRUE(near(run(flat(kWhite), {halved}).at(0, 0), {188, 188, 188, 255}));
}

TEST(Filters, BlurOfAnyRadiusMatchesTheGaussianIntegral) {
  for (const Point deviation : {Point{1.5, 1.5}, {2.9, 0}, {0, 3}, {4, 9}, {14, 14}, {40, 40}}) {
    const auto share = [](int pixel, double sigma) {
      const auto integral = [&](double edge) {
        return std::erf((edge - pixel - 0.5) / (sigma * std::numbers::sqrt2));
      };
      return (integral(64) - integral(32)) / 2;
    };
    const auto expected = [&](int x, int y) {
      const int value = static_cast<int>(std::lround(255 * share(x, deviation.x) * share(y, deviation.y)));
      return Pixel{value, 0, 0, value};
    };
    EXPECT_TRUE(matches(run(square(), {{fe::GaussianBlur{deviation}, {kSource}}}), expected, 2))
        << deviation.y;
  }
}

TEST(Filters, ExtendedEdgesKeepAFlatPictureFlat) {
  for (const fe::EdgeMode mode : {fe::EdgeMode::kDuplicate, fe::EdgeMode::kWrap}) {
    for (const double deviation : {1.0, 12.0, 1e9}) {
      EXPECT_TRUE(same(run(flat(kRed), {{fe::GaussianBlur{{deviation, deviation}, mode}, {kSource}}}),
                       flat(kRed), 1));
    }
  }
}

TEST(Filters, MorphologyMovesEdgesByItsRadius) {
  EXPECT_TRUE(same(run(square(), {{fe::Morphology{{3, 21}, true}, {kSource}}}),
                   Picture().fill({29, 11, 67, 85}, kRed)));
  EXPECT_TRUE(
      same(run(square(), {{fe::Morphology{{10, 0}}, {kSource}}}), Picture().fill({42, 32, 54, 64}, kRed)));
  EXPECT_TRUE(same(run(square(), {{fe::Morphology{{1e9, 1e9}, true}, {kSource}}}), flat(kRed)));
}

TEST(Filters, FollowingResvgRoundsOffsetsDownAndGivesMorphologyAnEvenWindow) {
  const auto as_resvg = [](fe::Operation operation) {
    const Filter filter = {kRegion, {{std::move(operation), {kSource}}}, true};
    return run_jobs(square(), {{whole_job(filter)}});
  };
  const fe::Offset offset = {{2.9, -2.9}};
  EXPECT_TRUE(same(run(square(), {{offset, {kSource}}}), Picture().fill({35, 29, 67, 61}, kRed)));
  EXPECT_TRUE(same(as_resvg(offset), Picture().fill({34, 30, 66, 62}, kRed)));
  EXPECT_TRUE(same(as_resvg(fe::Morphology{{2.1, 0}, true}), Picture().fill({30, 32, 67, 64}, kRed)));
}

TEST(Filters, FollowingResvgABlurFadesAtItsRegionAsClippedBoxBlursDo) {
  constexpr int kBoxRadius = 5;
  constexpr int kBoxes = 5;
  std::vector<double> row(kSize, 255);
  for (int box = 0; box < kBoxes; ++box) {
    const std::vector<double> before = std::exchange(row, std::vector<double>(kSize));
    for (int x = 0; x < kSize; ++x) {
      for (int tap = std::max(x - kBoxRadius, 0); tap <= std::min(x + kBoxRadius, kSize - 1); ++tap) {
        row[x] += before[tap] / (2 * kBoxRadius + 1);
      }
    }
  }
  const double deviation = std::sqrt(kBoxes * kBoxRadius * (kBoxRadius + 1) / 3.0);
  const Filter filter = {kRegion, {{fe::GaussianBlur{{deviation, 0}}, {kSource}}}, true};
  const auto expected = [&](int x, int /*y*/) {
    const int value = static_cast<int>(std::lround(row[x]));
    return Pixel{value, 0, 0, value};
  };
  // It is an approximation: a plain Gaussian is off by over 50 at the edge.
  const Picture result = run_jobs(flat(kRed), {{whole_job(filter)}});
  EXPECT_TRUE(matches(result, expected, 12));
}

TEST(Filters, SubregionsCutResultsAndSetTheCellOfATile) {
  const Picture result = run({}, {{fe::Flood{{1, 0, 0, 1}}, {}, {10, 10, 8, 8}},
                                  {fe::Offset{{3, 0}}, {Input::result(0)}, {10, 10, 8, 8}},
                                  {fe::Tile{}, {Input::result(1)}}});
  EXPECT_TRUE(matches(result, [](int x, int /*y*/) { return (x + 6) % 8 >= 3 ? kRed : kClear; }));
}

TEST(Filters, LengthsScaleWithTheFilterSpace) {
  const Picture result =
      run(square(), {{fe::DropShadow{{5, 5}, {}, {0, 0, 1, 1}}, {kSource}}}, {.scale = {2, 4}});
  EXPECT_TRUE(same(result, Picture().fill({42, 52, 74, 84}, {0, 0, 255, 255}).fill({32, 32, 64, 64}, kRed)));
}

TEST(Filters, ConvolutionTurnsItsKernelAndHonoursItsEdgeMode) {
  const Picture column = Picture().fill({0, 0, 1, kSize}, kRed);
  const auto moved = [&](std::vector<float> kernel, fe::EdgeMode mode) {
    const fe::ConvolveMatrix matrix = {
        .columns = 3, .kernel = std::move(kernel), .target_x = 1, .divisor = 2, .edge_mode = mode};
    return run(column, {{matrix, {kSource}}});
  };
  EXPECT_TRUE(same(moved({0, 0, 2}, fe::EdgeMode::kNone), Picture().fill({1, 0, 2, kSize}, kRed)));
  EXPECT_TRUE(same(moved({0, 0, 2}, fe::EdgeMode::kDuplicate), Picture().fill({0, 0, 2, kSize}, kRed)));
  EXPECT_TRUE(
      same(moved({2, 0, 0}, fe::EdgeMode::kWrap), Picture().fill({kSize - 1, 0, kSize, kSize}, kRed)));
}

TEST(Filters, DisplacementReadsFromWhereTheMapPoints) {
  const fe::DisplacementMap map = {{20, 8}, fe::Channel::kRed, fe::Channel::kGreen};
  EXPECT_TRUE(same(run(square(), {{fe::Flood{{1, 0, 0, 1}}}, {map, {kSource, Input::result(0)}}}),
                   Picture().fill({22, 36, 54, 68}, kRed)));
}

TEST(Filters, LightingFollowsTheSlopeRightUpToTheEdges) {
  Picture ramp;
  for (int x = 0; x < kSize; ++x) ramp.fill({x, 0, x + 1, kSize}, {0, 0, 0, 2 * x});
  // The specification's normal is twice the slope, here 1 in x, so light from the left at 45 degrees is head
  // on.
  const fe::Lighting diffuse = {.light = {.azimuth_degrees = 180, .elevation_degrees = 45},
                                .surface_scale = 255.0F / 4,
                                .constant = 0.8F};
  EXPECT_TRUE(same(run(ramp, {{diffuse, {kSource}}}), flat({204, 204, 204, 255}), 1));

  const fe::Light spot = {.type = fe::Light::Type::kSpot,
                          .color = {0, 1, 0, 1},
                          .position = {48, 48, 20},
                          .points_at = {48, 48, 0},
                          .cone_degrees = 45};
  const Picture lit = run({}, {{fe::Lighting{.light = spot, .specular = true}, {kSource}}});
  EXPECT_TRUE(near(lit.at(48, 48), {0, 255, 0, 255}));
  EXPECT_TRUE(near(lit.at(63, 48), {0, 194, 0, 194}));  // 0.8 from the spot, times the root of 0.9.
  // Just inside the cone's soft edge: 0.725 from the spot, times the cosine of 21.8 degrees.
  EXPECT_TRUE(near(lit.at(67, 48), {0, 172, 0, 172}));
  EXPECT_EQ(lit.at(68, 48), kClear);
}

TEST(Filters, NoiseIsZeroOnItsLatticeAndStitchedNoiseRepeats) {
  fe::Turbulence noise = {.base_frequency = {0.125, 0.125}, .octaves = 2, .seed = 7, .fractal_noise = true};
  const Picture plain = run({}, {{noise}});
  EXPECT_TRUE(near(plain.at(16, 40), {64, 64, 64, 128}));
  EXPECT_FALSE(near(plain.at(19, 43), plain.at(16, 40), 4));

  noise.stitch_tiles = true;
  noise.base_frequency = {0.05, 0.05};
  const Picture stitched = run({}, {{noise}});
  for (int y = 0; y < kSize; ++y) EXPECT_TRUE(near(stitched.at(0, y), stitched.at(kSize - 1, y), 20));
}

TEST(Filters, ATransparentResultClearsWhatItsSlotHeld) {
  run(flat(kRed), {{fe::Offset{}, {kSource}}});
  EXPECT_TRUE(same(run(flat(kRed), {{fe::Offset{{500, 0}}, {kSource}}}), {}));
}

TEST(Filters, APartOfTheOutputNeedsOnlyItsSourceAreaAndEqualsThatPartOfTheWhole) {
  std::mt19937 random(1);
  filter::FilterPlan plan;
  for (int trial = 0; trial < 150; ++trial) {
    const Filter filter = random_filter(random);
    filter::FilterJob job = whole_job(filter);
    const Picture whole = run_jobs(blocks(), {{job}});
    const auto corner = [&] { return static_cast<std::int32_t>(random() % 80); };
    const std::int32_t x = corner();
    job.output_area = filter::PixelRect{0, 0, 16, 16}.moved(x, corner());
    job.result = {static_cast<std::uint32_t>(job.output_area.left),
                  static_cast<std::uint32_t>(job.output_area.top)};
    std::vector<filter::SourceWindow> windows;
    plan.add_source_windows(job, {}, windows);
    job.source_area = windows.empty() ? filter::PixelRect{} : windows.front().area;
    const filter::Slot source = {static_cast<std::uint32_t>(job.source_area.left),
                                 static_cast<std::uint32_t>(job.source_area.top)};
    job.sources = {&source, 1};
    run_jobs({}, {{whole_job(Filter{})}});
    ASSERT_TRUE(same(run_jobs(blocks(), {{job}}), whole, 1, job.output_area)) << "trial " << trial;
  }
}

TEST(Filters, FusingChangesNoPixel) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const Filter fused = random_filter(random);
    // A convolution by 1 after each primitive makes every result a stored picture.
    Filter stored = {fused.region};
    for (fe::Primitive primitive : fused.primitives) {
      for (Input& input : primitive.inputs) input.index = 2 * input.index + 1;
      stored.primitives.push_back(primitive);
      primitive.operation = fe::ConvolveMatrix{};
      primitive.inputs = {Input::result(static_cast<std::uint32_t>(stored.primitives.size() - 1))};
      stored.primitives.push_back(primitive);
    }
    const Picture expected = run_jobs(blocks(), {{whole_job(stored)}});
    ASSERT_TRUE(same(run_jobs(blocks(), {{whole_job(fused)}}), expected, 2)) << "trial " << trial;
  }
}

TEST(Filters, ATreeDeeperThanTheStackIsStillRight) {
  std::vector<fe::Primitive> primitives;
  primitives.reserve(63);
  for (int i = 0; i < 32; ++i) primitives.push_back({fe::Offset{{static_cast<double>(i), 0}}, {kSource}});
  for (std::uint32_t i = 0; i < 62; i += 2) {
    primitives.push_back(
        {fe::Composite{Operator::kArithmetic, {0, 0.5, 0.5, 0}}, {Input::result(i), Input::result(i + 1)}});
  }
  const auto expected = [](int x, int y) {
    const int value = y >= 32 && y < 64 ? std::max(0, 32 - std::abs(x - 63)) * 255 / 32 : 0;
    return Pixel{value, 0, 0, value};
  };
  EXPECT_TRUE(matches(run(square(), primitives), expected));
}

TEST(Filters, AJobOverTheCapRunsInPiecesWithTheSameResult) {
  const Filter filter = inner_shadow(2);
  const filter::FilterJob job = whole_job(filter);
  const Picture whole = run_jobs(blocks(), {{job}});
  constexpr std::uint64_t kCap = 20000;
  filter::FilterPlan plan(kCap);
  ASSERT_TRUE(plan.fits(job));
  plan.add_batch({{job}});
  EXPECT_LE(plan.scratch_bytes(), kCap);
  run({}, {});
  EXPECT_TRUE(same(run_jobs(blocks(), {{job}}, kCap), whole));

  EXPECT_FALSE(filter::FilterPlan(100).fits(job));
  EXPECT_TRUE(same(run_jobs(blocks(), {{job}}, 100), {}));
}

}  // namespace
}  // namespace druse::test
