// Pictures that are drawn in parts and handed over in bands.
#include <memory>
#include <vector>

#include "druse/filter.h"
#include "renderer/rig.h"
#include "scene/store.h"

namespace druse::test {
namespace {

constexpr std::uint32_t kPictureSidePx = 150;

class Snapshot : public BackendTest {
 protected:
  Image whole(const View& view = {}) { return draw_afresh(view, kPictureSidePx, {.backend = GetParam()}); }
  Image in_parts(const View& view = {}) {
    return draw_afresh(view, kPictureSidePx,
                       {.reserved_scratch_bytes = 1U << 20U, .backend = GetParam(), .max_part_side_px = 52});
  }
  void set_filter(Node node, const std::vector<fe::Primitive>& primitives,
                  Rect region = {-20, -20, 190, 190}) {
    scene_.set_filter(node, std::make_shared<Filter>(region, primitives)).value();
  }
};

DRUSE_TEST_ON(Snapshot, kTile, kSlug, kCpu);

TEST_P(Snapshot, APageFillsTheSideThatWasRoundedUpInEveryBand) {
  for (const Size page : {Size{149.25, 150}, Size{150, 149.25}}) {
    const Node shape = fill(Path::rect({0, 0, page.width, page.height}), kRed);
    scene_.store().set_page(page);
    EXPECT_EQ(ink(in_parts()), kPictureSidePx * kPictureSidePx);
    // This is not a picture of the page.
    EXPECT_NEAR(ink(whole({Transform::translate(0.25, 0.25)})), 149.25 * 149.75, 1);
    ASSERT_TRUE(scene_.remove(shape));
  }
}

TEST_P(Snapshot, PartsJoinInShapesGradientsAndPatterns) {
  const Node cell = scene_.add_pattern();
  fill(Path::circle({5, 5}, 4), kBlue, cell);
  fill(Path::rect({0, 0, 150, 150}), LinearGradient{{0, 0}, {150, 90}, {{0, kRed}, {1, kGreen}}});
  fill(Path::circle({75, 75}, 70), PatternPaint{cell, {11, 13}, Transform::rotate(0.3)});
  stroke(Path::circle({70, 80}, 50), {.width = 5, .dashes = {9, 4}});
  EXPECT_LE(difference(in_parts(), whole()), 2);
}

TEST_P(Snapshot, PartsJoinInEveryKindOfFilter) {
  const Node shape = fill(Path::circle({70, 80}, 45), kRed);
  const std::vector<std::vector<fe::Primitive>> filters = {
      {{fe::GaussianBlur{{9, 14}}, {{}}}},
      {{fe::DropShadow{{60, -30}, {4, 4}, kBlue}, {{}}}},
      {{fe::Morphology{{11, 3}, true}, {{}}}},
      {{fe::Turbulence{{0.05, 0.05}, 2}}, {fe::DisplacementMap{{30, 30}}, {{}, fe::Input::result(0)}}},
      {{fe::Offset{}, {{}}, {20, 60, 23, 31}}, {fe::Tile{}, {fe::Input::result(0)}}}};
  for (const std::vector<fe::Primitive>& primitives : filters) {
    set_filter(shape, primitives);
    const View view = {Transform::translate(0.25, 0.5) * Transform::scale(1.1)};
    const Image expected = whole(view);
    EXPECT_GT(ink(expected), 1000);
    EXPECT_LE(difference(in_parts(view), expected), 1) << "filter " << &primitives - filters.data();
  }
}

TEST_P(Snapshot, AFilterThatReadsPastOneTextureIsSharpInAllParts) {
  // Only the parts in the middle read more than 8,192 px across.
  const Node line = fill(Path::rect({0, 3, 9000, 1}), kRed);
  set_filter(line, {{fe::Morphology{{3500, 0}, true}, {{}}}}, {0, 0, 9000, 8});
  const Image image =
      create_renderer(GetParam(), {.max_part_side_px = 1800}).snapshot(scene_, {}, 9000, 8).value();
  EXPECT_EQ(pixel(image, 4500, 3)[3], 255);
  EXPECT_EQ(ink(image), 9000);
  for (int y = 0; y < 8; ++y) {
    for (const int x : {900, 2700, 6300, 8100})
      EXPECT_EQ(pixel(image, x, y), pixel(image, 4500, y)) << x << ", " << y;
  }
}

TEST_P(Snapshot, BandsComeFromTheTopAndMakeUpThePicture) {
  fill(Path::circle({70, 80}, 45), kRed);
  Renderer renderer = create_renderer(GetParam(), {.max_part_side_px = 52});
  Image joined = {kPictureSidePx, 0};
  int bands = 0;
  const auto join = [&](const Image& rows) -> Status {
    ++bands;
    joined.height += rows.height;
    joined.pixels.insert(joined.pixels.end(), rows.pixels.begin(), rows.pixels.end());
    return {};
  };
  ASSERT_TRUE(renderer.snapshot_rows(scene_, {}, kPictureSidePx, kPictureSidePx, join));
  EXPECT_EQ(bands, 3);
  EXPECT_EQ(joined, in_parts());
}

TEST_P(Snapshot, ASinksErrorOrADeadlineEndsItAndTheRendererGoesOn) {
  fill(Path::rect({0, 0, 150, 150}), kRed);
  Renderer renderer = create_renderer(GetParam(), {.max_part_side_px = 52});
  int bands = 0;
  const auto refuse = [&](const Image& /*rows*/) -> Status {
    return fail(ErrorCode::kIo, std::to_string(++bands));
  };
  EXPECT_EQ(renderer.snapshot_rows(scene_, {}, kPictureSidePx, kPictureSidePx, refuse).error().message, "1");

  const Deadline deadline = Deadline::cancellable();
  const auto cancel = [&](const Image& /*rows*/) -> Status {
    ++bands;
    deadline.cancel();
    return {};
  };
  EXPECT_EQ(renderer.snapshot_rows(scene_, {}, kPictureSidePx, kPictureSidePx, cancel, deadline).error().code,
            ErrorCode::kCancelled);
  EXPECT_EQ(bands, 2);
  Target target = renderer.create_target(8, 8).value();
  EXPECT_EQ(renderer.render_and_wait(scene_, {}, target, Deadline::after(0)).error().code, ErrorCode::kLimit);
  EXPECT_EQ(ink(renderer.snapshot(scene_, {}, kPictureSidePx, kPictureSidePx, Deadline::after(1e6)).value()),
            kPictureSidePx * kPictureSidePx);
}

}  // namespace
}  // namespace druse::test
