#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <span>
#include <vector>

#include "base/threads.h"
#include "druse/scene.h"
#include "encoding/bands.h"
#include "encoding/cache.h"

namespace druse::encoding {
namespace {

TEST(Cache, OnlyADifferentPathDropsItsEncodings) {
  const Path square = Path::rect({0, 0, 10, 10});
  Scene scene;
  const Node shape = scene.add_shape(scene.root(), square);
  const auto encode = [&] {
    Cache cache(scene.store());
    cache.centerline(scene.geometry(shape));
    cache.stroke_centerline(scene.geometry(shape), {.dashes = {1, 2}}, {});
    return cache.encode_count();
  };
  EXPECT_EQ(encode(), 2);
  ASSERT_TRUE(scene.set_path(shape, square) && scene.set_fill(shape, Fill{.rule = FillRule::kEvenOdd}) &&
              scene.set_transform(shape, Transform::scale(3)));
  EXPECT_EQ(encode(), 2);
  ASSERT_TRUE(scene.set_path(shape, Path::rect({0, 0, 10, 11})));
  EXPECT_EQ(encode(), 4);
}

TEST(Cache, PathsThatAreEncodedSideBySideEqualThoseEncodedAlone) {
  std::mt19937 random(6);
  const auto point = [&] {
    return Point{static_cast<double>(random() % 640), static_cast<double>(random() % 640)} * 0.1;
  };
  for (const std::size_t threads : {std::size_t{1}, thread_limit()}) {
    set_thread_limit(threads);
    Scene scene;
    std::vector<Geometry> geometries;
    for (int i = 0; i < 1500; ++i) {
      Path path;
      path.move_to(point());
      while (path.size() < 40)
        path.line_to(point()).quad_to(point(), point()).cubic_to(point(), point(), point());
      geometries.push_back(scene.add_geometry(path));
    }
    geometries.push_back(geometries.front());
    Cache cache(scene.store());
    cache.encode_centerlines(geometries);
    for (const Geometry geometry : geometries) {
      const Encoding alone = encode(scene.store().path(geometry));
      const Encoding& together = cache.centerline(geometry);
      ASSERT_TRUE(std::ranges::equal(std::as_bytes(std::span(alone.points)),
                                     std::as_bytes(std::span(together.points))));
      ASSERT_TRUE(std::ranges::equal(std::as_bytes(std::span(alone.chunks)),
                                     std::as_bytes(std::span(together.chunks))));
    }
    EXPECT_EQ(cache.encode_count(), 1500);
  }
}

TEST(Bands, ACurveThatEndsOnABoundaryIsInBothBands) {
  // A staircase whose steps are each one row high.
  Path stairs;
  for (int step = 0; step < 1024; ++step) stairs.line_to({step + 1.0, step + 1.0});
  const std::vector<std::uint32_t> words = encode_bands(stairs.line_to({0, 1024})).bands;
  const std::uint32_t rows = words[0];
  ASSERT_EQ(rows, kMostBands);
  // Four steps, the one before, the one after and the left side.
  for (std::uint32_t row = 1; row + 1 < rows; ++row) EXPECT_EQ(words[5 + row] - words[4 + row], 7U);
}

}  // namespace
}  // namespace druse::encoding
