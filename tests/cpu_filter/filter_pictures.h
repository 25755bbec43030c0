#pragma once

// What the tests of both filter runners share.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "filter/plan.h"

namespace druse::test {

using Pixel = std::array<int, 4>;

/// Premultiplied RGBA8 pixels.
struct Picture {
  static constexpr int kSize = 96;
  static constexpr filter::PixelRect kAll = {0, 0, kSize, kSize};

  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(kSize * kSize * 4);

  Pixel at(int x, int y) const {
    if (x < 0 || y < 0 || x >= kSize || y >= kSize) return {};
    const std::uint8_t* pixel = &bytes[(y * kSize + x) * 4];
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
  }
  Picture& fill(const filter::PixelRect& rect, const Pixel& color) {
    for (int y = rect.top; y < rect.bottom; ++y) {
      for (int x = rect.left; x < rect.right; ++x) std::ranges::copy(color, &bytes[(y * kSize + x) * 4]);
    }
    return *this;
  }
};

/// Each test program defines this, for its own runner. The results start as the last run left them.
Picture run_jobs(const Picture& source, std::span<const filter::FilterJob> jobs,
                 std::uint64_t max_scratch_bytes = filter::FilterPlan::kMaxScratchBytes);

/// A job over the whole picture.
inline filter::FilterJob whole_job(const Filter& filter, const filter::FilterSpace& space = {}) {
  static constexpr std::array<filter::Slot, 1> kSources = {};
  return {&filter, space, Picture::kAll, kSources, Picture::kAll};
}

using fe::Input;
using Operator = fe::Composite::Operator;

inline constexpr int kSize = Picture::kSize;
inline constexpr Rect kRegion = {0, 0, kSize, kSize};
inline constexpr Input kSource = {};
inline constexpr Input kSourceAlpha = {.alpha_only = true};
inline constexpr Pixel kClear = {0, 0, 0, 0};
inline constexpr Pixel kRed = {255, 0, 0, 255};
inline constexpr Pixel kWhite = {255, 255, 255, 255};

inline Picture flat(const Pixel& color) { return Picture().fill(Picture::kAll, color); }
inline Picture square() { return Picture().fill({32, 32, 64, 64}, kRed); }

inline testing::AssertionResult near(const Pixel& actual, const Pixel& expected, int tolerance = 1) {
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (std::abs(actual[i] - expected[i]) <= tolerance) continue;
    return testing::AssertionFailure()
           << testing::PrintToString(actual) << " is not " << testing::PrintToString(expected);
  }
  return testing::AssertionSuccess();
}

template <typename Expected>
testing::AssertionResult matches(const Picture& picture, const Expected& expected, int tolerance = 1,
                                 const filter::PixelRect& area = Picture::kAll) {
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) {
      if (auto result = near(picture.at(x, y), expected(x, y), tolerance); !result) {
        return result << " at " << x << ", " << y;
      }
    }
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult same(const Picture& picture, const Picture& expected, int tolerance = 0,
                                     const filter::PixelRect& area = Picture::kAll) {
  return matches(picture, [&](int x, int y) { return expected.at(x, y); }, tolerance, area);
}

/// Any graph of any primitives, with some subregions.
inline Filter random_filter(std::mt19937& random) {
  const auto pick = [&](std::size_t count) { return static_cast<std::uint32_t>(random() % count); };
  const auto size = [&](std::uint32_t most) { return static_cast<double>(pick(most)); };
  Filter filter = {{2, 3, 90, 88}};
  for (std::uint32_t i = 0, count = 2 + pick(10); i < count; ++i) {
    const auto edge_mode = static_cast<fe::EdgeMode>(pick(3));
    const std::vector<fe::Operation> operations = {
        fe::Offset{{size(20) - 10, size(20) - 10}},
        fe::GaussianBlur{{size(7), size(7)}, edge_mode},
        fe::DropShadow{{size(9), -size(9)}, {size(5), size(5)}},
        fe::Morphology{{size(3), size(3)}, pick(2) == 0},
        fe::ConvolveMatrix{3, 2, {1, 2, 0, 0, 1, 4}, pick(3), pick(2), 8, 0, edge_mode},
        fe::Composite{static_cast<Operator>(pick(7)), {0.5, 0.5, 0.5, 0.05F}},
        fe::Blend{BlendMode::kScreen},
        fe::ColorMatrix::sepia(0.5),
        fe::Merge{},
        fe::Tile{},
    };
    const auto input = [&] {
      return pick(4) == 0 || i == 0 ? Input{.alpha_only = pick(3) == 0}
                                    : Input::result(i - 1 - pick(std::min(i, 3U)));
    };
    filter.primitives.push_back(
        {operations[pick(operations.size())],
         {input(), input()},
         pick(4) == 0 ? Rect{size(30), size(30), 30 + size(40), 30 + size(40)} : kRegion,
         static_cast<fe::ColorSpace>(pick(2))});
  }
  return filter;
}

inline Picture blocks() {
  return Picture()
      .fill({10, 20, 50, 70}, kRed)
      .fill({40, 5, 90, 40}, {0, 100, 50, 128})
      .fill({60, 60, 96, 96}, kWhite);
}

inline Filter inner_shadow(double deviation) {
  return {kRegion,
          {{fe::Offset{{2, 2}}, {kSourceAlpha}},
           {fe::GaussianBlur{{deviation, deviation}}, {Input::result(0)}},
           {fe::Composite{Operator::kArithmetic, {0, -1, 1, 0}}, {Input::result(1), kSourceAlpha}},
           {fe::Blend{}, {Input::result(2), kSource}}}};
}

/// Filters that together use every kernel and opcode, each with the tolerance that its rounding needs.
struct Sample {
  Filter filter;
  int tolerance = 1;
  std::int32_t max_reach_px = 0;

  filter::FilterJob job() const {
    filter::FilterJob made = whole_job(filter);
    made.max_reach_px = max_reach_px;
    return made;
  }
};

inline std::vector<Sample> sample_filters() {
  using Type = fe::TransferFunction::Type;
  std::vector<Sample> samples;
  const fe::Primitive noise = {fe::Turbulence{.base_frequency = {0.04, 0.07}, .octaves = 4, .seed = 3}};
  const auto add = [&](fe::Operation operation, int tolerance = 1) {
    samples.push_back({{kRegion, {noise, {std::move(operation), {Input::result(0), kSource}}}}, tolerance});
  };
  for (int mode = 0; mode <= static_cast<int>(BlendMode::kPlusLighter); ++mode)
    add(fe::Blend{static_cast<BlendMode>(mode)});
  for (int mode = 0; mode < 7; ++mode) add(fe::Composite{static_cast<Operator>(mode), {0.5, -0.5, 1, 0.1F}});
  for (const double frequency : {0.01, 0.3, 1.7}) {
    add(fe::Turbulence{.base_frequency = {frequency, 0.1}, .octaves = 5, .seed = 9, .fractal_noise = true});
    add(fe::Turbulence{.base_frequency = {frequency, 0.1}, .octaves = 3, .stitch_tiles = true});
  }
  for (const auto type : {fe::Light::Type::kDistant, fe::Light::Type::kPoint, fe::Light::Type::kSpot}) {
    const fe::Light light = {.type = type,
                             .color = {1, 0.5, 0.25, 1},
                             .azimuth_degrees = 30,
                             .elevation_degrees = 40,
                             .position = {20, 30, 40},
                             .points_at = {50, 50, 0},
                             .cone_degrees = 35};
    add(fe::Lighting{.light = light, .surface_scale = 3});
    add(fe::Lighting{.light = light, .specular = true, .surface_scale = 3, .specular_exponent = 7});
  }
  for (const auto mode : {fe::EdgeMode::kNone, fe::EdgeMode::kDuplicate, fe::EdgeMode::kWrap}) {
    for (const double deviation : {0.4, 2.5, 3.2, 11.0, 23.0, 60.0}) {
      add(fe::GaussianBlur{{deviation, deviation / 2}, mode});
      samples.back().filter.follows_resvg = mode == fe::EdgeMode::kNone;
    }
    add(fe::ConvolveMatrix{3, 2, {1, -2, 0, 3, 1, 4}, 2, 0, 6, 0.1F, mode, mode == fe::EdgeMode::kWrap});
  }
  add(fe::Morphology{{20, 2}, true});
  add(fe::Morphology{{1, 9}});
  add(fe::ColorMatrix::hue_rotate(70));
  std::vector<float> long_table(40);
  for (std::size_t i = 0; i < long_table.size(); ++i) long_table[i] = static_cast<float>(i * i) / 1600;
  add(fe::ComponentTransfer{{{{Type::kTable, {1, 0.5, 0.75}},
                              {Type::kTable, long_table},
                              {.type = Type::kGamma, .amplitude = 0.9F, .exponent = 1.7F, .offset = 0.1F}}}});
  samples.push_back(
      {{kRegion,
        {{fe::DisplacementMap{{17, -9}, fe::Channel::kGreen, fe::Channel::kAlpha}, {kSource, kSource}}}}});
  samples.push_back({inner_shadow(4)});
  // These are the extremes of several grids.
  const fe::Primitive patch = {fe::Flood{{1, 0.5, 0, 0.8F}}, {}, {15, 20, 60, 55}};
  for (const bool dilate : {false, true})
    samples.push_back({{kRegion, {patch, {fe::Morphology{{18, 2}, dilate}, {Input::result(0)}}}}, 1, 16});
  std::mt19937 random(3);
  for (int i = 0; i < 60; ++i) samples.push_back({random_filter(random), 2});
  return samples;
}

}  // namespace druse::test
