// The frame contract, edits of a resident scene, working memory and precision.

#include <cmath>
#include <functional>
#include <memory>
#include <set>
#include <vector>

#include "allocation_counter.h"
#include "druse/filter.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

std::shared_ptr<const Filter> shift(double dx) {
  return std::make_shared<Filter>(Filter{{-20, -20, 110, 110}, {{fe::Offset{{dx, 0}}, {fe::Input{}}}}});
}

class FramesTest : public BackendTest {
 protected:
  struct Cost : Counters {
    std::uint64_t heap_allocations = 0;
  };

  Cost frame(const std::function<void()>& edit = [] {}) {
    const std::uint64_t before = heap_allocations();
    edit();
    const Result<Frame> drawn = renderer_.render(scene_, view_, target_);
    const std::uint64_t allocations = heap_allocations() - before;
    return {drawn.value().counters, allocations};
  }

  Image shown() {
    EXPECT_TRUE(renderer_.render_and_wait(scene_, view_, target_));
    return target_.read().value();
  }

  /// Small shapes that are filled, stroked and dashed.
  std::vector<Node> add_shapes(Node parent, int count) {
    Random random(1);
    std::vector<Node> shapes;
    for (int i = 0; i < count; ++i) {
      shapes.push_back(
          fill(Path::circle({random.between(0, 64), random.between(0, 64)}, 2), random.color(), parent));
      const StrokeStyle style = {.dashes = std::vector<double>(i % 2, 2), .non_scaling = i % 3 == 0};
      if (i % 5 == 0) scene_.set_stroke(shapes.back(), Stroke{kBlue, 1, style}).value();
    }
    return shapes;
  }

  void expect_steady(const Cost& cost, std::uint64_t writes, std::uint64_t most_bytes) {
    EXPECT_EQ(cost.submits, on_device() ? 1 : 0);
    EXPECT_EQ(cost.creates(), 0);
    EXPECT_EQ(cost.path_encodes, 0);
    EXPECT_EQ(cost.buffer_writes, on_device() ? writes : 0);
    EXPECT_LE(cost.buffer_write_bytes, most_bytes);
    EXPECT_EQ(cost.heap_allocations, 0);
    const Image image = shown();
    EXPECT_GT(ink(image), 100);
    EXPECT_EQ(image, draw_afresh(view_));
  }

  View view_;
  Target target_ = renderer_.create_target(64, 64).value();
};

DRUSE_TEST_ON(FramesTest, kTile, kCpu);

class StripsTest : public FramesTest {};

DRUSE_TEST_ON(StripsTest, kTile);

TEST_P(FramesTest, SteadyFramesCreateAndAllocateNothing) {
  const Node group = scene_.add_group(scene_.root());
  const std::vector<Node> shapes = add_shapes(group, 600);
  scene_.add_shape(scene_.add_clip(group), Path::circle({32, 32}, 30));
  frame();

  const Cost idle = frame();
  EXPECT_EQ(static_cast<const Counters&>(idle), Counters{});
  EXPECT_EQ(idle.heap_allocations, 0);
  expect_steady(frame([&] { target_.invalidate(); }), 0, 0);
  for (const Transform& move :
       {Transform::translate(0.37, 0.23), Transform::scale(1.2), Transform::rotate(10)}) {
    expect_steady(frame([&] { view_.transform = move; }), 1, 1023);
  }
  expect_steady(frame([&] { scene_.set_transform(group, Transform::translate(3, 1)).value(); }), 1, 512);
  expect_steady(frame([&] { scene_.set_opacity(group, 0.7F).value(); }), 1, 512);
  expect_steady(frame([&] { scene_.set_visible(shapes[8], false).value(); }), 1, 512);
  expect_steady(frame([&] {
                  for (std::size_t i = 0; i < 50; ++i) {
                    scene_.set_fill_color(shapes[10 * i], kGreen).value();
                    scene_.set_transform(shapes[10 * i], Transform::translate(1, 2)).value();
                  }
                }),
                1, 512 + 50 * 96);
}

TEST_P(FramesTest, SettingAnEqualValueDrawsNothing) {
  const Path path = Path::circle({30, 30}, 9);
  const Node shape = fill(path, kRed);
  frame();
  ASSERT_TRUE(scene_.set_path(shape, path) && scene_.set_fill_color(shape, kRed) &&
              scene_.set_transform(shape, {}));
  EXPECT_FALSE(renderer_.render(scene_, view_, target_).value().drawn);
}

TEST_P(FramesTest, AnEditDrawsOnlyTheTilesUnderItsOldAndNewBounds) {
  add_shapes(scene_.root(), 600);
  const Node group = scene_.add_group(scene_.root());
  const Node shape = fill(Path::rect({22, 6, 4, 4}), kRed, group);
  const auto damage = [&] {
    const Frame drawn = renderer_.render(scene_, view_, target_).value();
    EXPECT_EQ(target_.read().value(), draw_afresh());
    return drawn.damage;
  };
  EXPECT_EQ(damage(), (Rect{0, 0, 64, 64}));
  scene_.set_fill_color(shape, kGreen).value();
  EXPECT_EQ(damage(), (Rect{16, 0, 16, 16}));
  scene_.set_transform(group, Transform::translate(16, 16)).value();
  EXPECT_EQ(damage(), (Rect{16, 0, 32, 32}));
  scene_.remove(shape).value();
  EXPECT_EQ(damage(), (Rect{32, 16, 16, 16}));
  fill(Path::rect({200, 0, 9, 9}), kRed);
  EXPECT_TRUE(damage().empty());
  const Node far = fill(Path().move_to({-1e17, 0}).line_to({23, 0}).line_to({23, 9}), kRed);
  damage();
  scene_.set_fill_color(far, kBlue).value();
  EXPECT_GE(damage().right(), 23);
}

TEST_P(FramesTest, AMaskLeavesNoTraceInTilesThatItsOwnerIsNotIn) {
  fill(Path::rect({0, 0, 64, 64}),
       LinearGradient{{}, {61, 47}, {{0, Color::rgb(0x1080f0)}, {1, Color::rgb(0xe0d007)}}});
  const Node shape = fill(Path::rect({4, 4, 4, 4}), kRed);
  fill(Path::rect({0, 0, 64, 64}), kWhite, scene_.add_mask(shape));
  fill(Path::rect({0, 0, 64, 64}), Color{0.3F, 0.7F, 0.2F, 0.13F});
  frame();
  frame([&] { scene_.set_visible(shape, false).value(); });
  EXPECT_EQ(shown(), draw_afresh());
}

TEST_P(FramesTest, TwoViewsOfOneSceneEachCatchUpWithItsEdits) {
  const std::vector<Node> shapes = add_shapes(scene_.root(), 60);
  Target other = renderer_.create_target(64, 64).value();
  const View zoomed = {Transform::rotate(20) * Transform::scale(1.5)};
  std::size_t next = 0;
  for (const int edits : {0, 3, 40}) {
    for (int i = 0; i < edits; ++i)
      frame([&] { scene_.set_transform(shapes[next++], Transform::translate(4, 1)).value(); });
    ASSERT_TRUE(renderer_.render_and_wait(scene_, zoomed, other));
    EXPECT_EQ(other.read().value(), draw_afresh(zoomed));
    EXPECT_EQ(shown(), draw_afresh());
  }
}

TEST_P(FramesTest, ChangingOnePathEncodesOnePath) {
  const std::vector<Node> shapes = add_shapes(scene_.root(), 500);
  frame();
  const Cost cost = frame([&] { scene_.set_path(shapes[251], Path::rect({5, 5, 40, 30})).value(); });
  EXPECT_EQ(cost.path_encodes, 1);
  EXPECT_EQ(cost.buffer_writes, on_device() ? 1 : 0);
  EXPECT_LT(cost.buffer_write_bytes, 1024);
  EXPECT_EQ(cost.creates(), 0);
  EXPECT_LT(cost.heap_allocations, 20);
  EXPECT_EQ(shown(), draw_afresh());
}

TEST_P(FramesTest, InsertingASubtreeUploadsItAlone) {
  const std::vector<Node> shapes = add_shapes(scene_.root(), 2000);
  const std::uint64_t dispatches = frame().dispatches;
  const Node group = scene_.add_group(scene_.root(), shapes[1000]);
  for (int i = 0; i < 10; ++i) fill(Path::rect({6.0 * i, 9, 5, 30}), kRed, group);
  const Cost cost = frame();
  EXPECT_EQ(cost.path_encodes, 10);
  EXPECT_EQ(cost.buffer_writes, on_device() ? 1 : 0);
  EXPECT_LT(cost.buffer_write_bytes, 6000);
  EXPECT_EQ(cost.creates(), 0);
  EXPECT_LE(cost.dispatches, dispatches + 1);
  EXPECT_EQ(shown(), draw_afresh());
  EXPECT_LT(frame([&] { scene_.remove(group).value(); }).buffer_write_bytes, 2000);
  EXPECT_EQ(shown(), draw_afresh());
}

TEST_P(FramesTest, AThousandInstancesAreEncodedOnceAndAddNoDispatch) {
  const Geometry square = scene_.add_geometry(Path::rect({0, 0, 1, 1}));
  for (int i = 0; i < 1000; ++i) {
    const Node group = scene_.add_group(scene_.root());
    const int row = i / 32;
    scene_.set_transform(scene_.add_shape(group, square), Transform::translate(i % 32 * 2, row * 2)).value();
    scene_.set_isolated(group, true).value();
  }
  EXPECT_EQ(frame().path_encodes, 1);
  EXPECT_EQ(ink(shown()), 1000);
  const std::uint64_t dispatches = frame([&] { target_.invalidate(); }).dispatches;
  scene_ = Scene();
  scene_.set_isolated(fill(Path::rect({0, 0, 1, 1}), kRed), true).value();
  EXPECT_EQ(frame().dispatches, dispatches);
}

TEST_P(FramesTest, DestroyingASceneReturnsItsMemory) {
  add_shapes(scene_.root(), 10);
  frame();
  const std::uint64_t before = renderer_.memory().resident_bytes;
  {
    Scene other;
    const Node shape = other.add_shape(other.root(), Path::rect({0, 0, 9, 9}));
    other.set_fill(shape, Fill{ImagePaint{std::make_shared<Image>(Image{1, 1, {1, 2, 3, 255}})}}).value();
    other.set_filter(shape, shift(1)).value();
    EXPECT_GT(renderer_.render(other, view_, target_).value().memory.resident_bytes, before);
  }
  EXPECT_EQ(renderer_.memory().resident_bytes, before);
  EXPECT_EQ(shown(), draw_afresh());
}

TEST_P(FramesTest, RandomEditsGiveThePictureOfANewRenderer) {
  for (std::uint32_t seed = 0; seed < 3; ++seed) {
    Random random(seed);
    scene_ = Scene();
    const Node pattern = scene_.add_pattern();
    std::vector<Node> nodes = {scene_.root(), pattern};
    const auto pick = [&] { return nodes[random.below(nodes.size())]; };
    const auto small_path = [&] {
      const Point corner = {random.between(0, 56), random.between(0, 56)};
      return random.below(4) == 0 ? random.path(64) : Path::ellipse(corner, random.between(1, 9), 4);
    };
    const auto whole = [&] { return std::round(random.between(-6, 6)); };
    for (int step = 0; step < 300; ++step) {
      // A call that does not suit the node fails and changes nothing, which is part of the test.
      const Node node = pick();
      switch (random.below(22)) {
        case 0: nodes.push_back(scene_.add_group(node, scene_.first_child(node))); break;
        case 1: nodes.push_back(scene_.add_group(node)); break;
        case 2: nodes.push_back(scene_.add_clip(node == scene_.root() ? Node{} : node)); break;
        case 3: nodes.push_back(scene_.add_mask(node == scene_.root() ? Node{} : node)); break;
        case 4: std::ignore = scene_.remove(node); break;
        case 5: std::ignore = scene_.set_transform(node, Transform::translate(whole(), whole())); break;
        case 6: std::ignore = scene_.set_opacity(node, random.color().alpha); break;
        case 7: std::ignore = scene_.set_visible(node, node == scene_.root() || random.below(3) != 0); break;
        case 8: std::ignore = scene_.set_path(node, small_path()); break;
        case 9:
          std::ignore =
              scene_.set_stroke(node, Stroke{random.color(), 1, {.width = 3, .dashes = {whole(), 4}}});
          break;
        case 10: std::ignore = scene_.set_fill(node, std::nullopt); break;
        case 11:
          std::ignore =
              scene_.set_fill(node, Fill{LinearGradient{{}, {64, 9}, {{0, random.color()}, {1, kRed}}}});
          break;
        case 12: std::ignore = scene_.set_fill(node, Fill{PatternPaint{pattern, {16, 16}}}); break;
        case 13: std::ignore = scene_.set_blend_mode(node, static_cast<BlendMode>(random.below(3))); break;
        case 14:
          std::ignore = scene_.set_filter(node, random.below(3) != 0 ? shift(whole()) : nullptr);
          break;
        default:
          nodes.push_back(scene_.add_shape(scene_.is_shape(node) ? scene_.parent(node) : node, small_path()));
          std::ignore = scene_.set_fill_color(nodes.back(), random.color());
      }
      if (step % 7 == 0) std::ignore = scene_.set_seamless(scene_.parent(node), step % 3 != 0);
      if (step % 11 == 0) std::ignore = scene_.set_antialias(node, false);
      std::erase_if(nodes, [&](Node held) { return !scene_.contains(held); });
      // A cached filter's pixels were rounded at another place in the atlas.
      if (random.below(3) == 0) {
        ASSERT_LE(difference(shown(), draw_afresh()), scene_.has_filters_or_patterns() ? 2 : 0)
            << seed << ", step " << step;
      }
    }
    EXPECT_GT(ink(shown()), 100);
  }
}

TEST_P(FramesTest, ARendererThatFellFarBehindStartsAfresh) {
  fill(Path::rect({0, 0, 8, 8}), kRed);
  frame();
  for (int i = 0; i < 2000; ++i) scene_.remove(fill(Path::rect({0, 0, 64, 64}), kBlue)).value();
  fill(Path::rect({8, 8, 8, 8}), kRed);
  EXPECT_EQ(ink(shown()), 128);
}

TEST_P(FramesTest, TinyWorkingMemoryGivesTheSamePicture) {
  Random random(11);
  Node group = scene_.root();
  for (int i = 0; i < 24; ++i) {
    const Node shape = fill(random.path(64), random.color(), group);
    if (i % 2 == 0) scene_.set_stroke(shape, Stroke{random.color(), 1, {.width = 2}}).value();
    if (i % 3 == 0) scene_.set_opacity(group = scene_.add_group(group), 0.9F).value();
    if (i == 13) scene_.set_filter(shape, shift(2)).value();
  }
  const Image expected = draw();
  EXPECT_EQ(draw_afresh({}, 64, {.reserved_scratch_bytes = 0}), expected);
  EXPECT_EQ(draw_afresh({}, 64, {.max_scratch_bytes = 150'000}), expected);
  renderer_ = create_renderer(GetParam(), {.max_scratch_bytes = 1, .max_cache_bytes = 1});
  const Counters before = renderer_.counters();
  EXPECT_EQ(draw(), expected);
  if (on_device()) {
    EXPECT_GT((renderer_.counters() - before).pool_overflows, 0);
  }
}

TEST_P(StripsTest, PastItsCapAFrameIsDrawnInStripsWithinIt) {
  add_shapes(scene_.root(), 600);
  frame();
  const std::uint64_t whole = frame([&] { target_.invalidate(); }).dispatches;
  renderer_ = Renderer(device(), {.max_scratch_bytes = 150'000});
  frame();
  const Cost cost = frame([&] { target_.invalidate(); });
  EXPECT_EQ(cost.submits, 1);
  EXPECT_GE(cost.dispatches, 2 * whole);
  EXPECT_EQ(cost.pool_overflows, 0);
  EXPECT_EQ(shown(), draw_afresh());
}

TEST_P(StripsTest, AZoomThatGoesInAndOutOfStripsLosesNoFrame) {
  add_shapes(scene_.root(), 600);
  renderer_ = Renderer(device(), {.max_scratch_bytes = 150'000});
  std::set<std::uint64_t> dispatches;
  for (int step = 0; step < 60; ++step) {
    view_.transform = Transform::scale(std::pow(1.15, 15 - std::abs(step % 30 - 15)));
    const Cost cost = frame();
    EXPECT_EQ(cost.incomplete_frames, 0) << step;
    dispatches.insert(cost.dispatches);
    ASSERT_TRUE(target_.read_pixel(0, 0));
  }
  EXPECT_GE(*dispatches.rbegin(), 2 * *dispatches.begin());
}

TEST_P(StripsTest, AZoomLosesNoFrameWhereTheCapLeavesNoRoomToGrowAhead) {
  Random random(2);
  for (int i = 0; i < 1500; ++i)
    fill(Path::circle({random.between(0, 24), random.between(0, 24)}, 0.5), kRed.with_alpha(0.1F));
  for (const std::uint64_t cap_bytes : {1'200'000U, 1'500'000U, 1'900'000U}) {
    renderer_ = Renderer(device(), {.max_scratch_bytes = cap_bytes});
    for (int step = 0; step < 15; ++step) {
      view_.transform = Transform::scale(std::pow(1.1, step));
      EXPECT_EQ(frame().incomplete_frames, 0) << cap_bytes << " bytes, step " << step;
      ASSERT_TRUE(target_.read_pixel(0, 0));
    }
  }
}

TEST_P(StripsTest, AViewThatSoonComesBackToWhatNeededStripsLosesNoFrame) {
  add_shapes(scene_.root(), 600);
  renderer_ = Renderer(device(), {.max_scratch_bytes = 150'000});
  for (int step = 0; step <= 20; ++step) {
    view_.transform = Transform::translate(step % 20 == 0 ? 0 : 1e4 + step, 0);
    EXPECT_EQ(frame().incomplete_frames, 0) << step;
  }
  ASSERT_TRUE(target_.read_pixel(0, 0));
  EXPECT_EQ(frame().incomplete_frames, 0);
}

TEST_P(FramesTest, MarkersOfOneShapeShareTheirOutlineUntilEachIsEdited) {
  const auto outline = [](int index, double side) {
    const int row = index / 32;
    Path path;
    for (int i = 0; i < 8; ++i) path.append(Path::rect({index % 32 * 2.0, row * 2.0, side, side}));
    return path;
  };
  std::vector<Node> markers(1024);
  for (int i = 0; i < 1024; ++i) markers[i] = fill(outline(i, 1), kRed);
  EXPECT_EQ(ink(shown()), 1024);
  // Unshared, the points alone would take 16 bytes for each of these corners.
  EXPECT_LT(renderer_.memory().resident_bytes, 1024 * 8 * 4 * 16);

  // The first one's outline outlives it.
  scene_.remove(markers[0]).value();
  scene_.set_path(markers[1], outline(1, 2)).value();
  fill(outline(0, 2), kRed);
  EXPECT_EQ(ink(shown()), 1022 + 2 * 4);
  for (int i = 2; i < 1024; ++i) scene_.remove(markers[i]).value();
  fill(outline(2, 1), kRed);
  EXPECT_EQ(ink(shown()), 1 + 2 * 4);
}

TEST_P(FramesTest, ASnapshotLargerThanATextureHasNoSeams) {
  stroke(Path().move_to({0, 1}).line_to({9000, 7}), {.width = 2});
  const Image image = renderer_.snapshot(scene_, {}, 9000, 8).value();
  for (int x = 1; x < 8999; ++x) {
    int column = 0;
    for (int y = 0; y < 8; ++y) column += pixel(image, x, y)[3];
    ASSERT_NEAR(column, 510, 4) << x;
  }
}

TEST_P(FramesTest, BadArgumentsAreErrors) {
  EXPECT_EQ(renderer_.create_target(0, 5).error().code, ErrorCode::kInvalidArgument);
  EXPECT_EQ(renderer_.create_target(on_device() ? 9000 : 40'000, 5).error().code, ErrorCode::kLimit);
  EXPECT_EQ(renderer_.render(scene_, {Transform::scale(NAN)}, target_).error().code,
            ErrorCode::kInvalidArgument);
  EXPECT_EQ(target_.read_pixel(64, 0).error().code, ErrorCode::kInvalidArgument);
}

TEST_P(FramesTest, AtAMillionTimesACurvedEdgeIsWithinAQuarterPixel) {
  constexpr Point kCenter = {731.25, 402.5};
  constexpr double kZoom = 1e6;
  // A parabola, y = x² / 400, and a circle, each filled and stroked, in a group that turns them.
  const Node group = scene_.add_group(scene_.root());
  const Transform turn = Transform::translate(kCenter.x, kCenter.y) * Transform::rotate(17);
  scene_.set_transform(group, turn).value();
  fill(Path().move_to({-200, 100}).quad_to({0, -100}, {200, 100}), kRed, group);
  const Node ring = fill(Path::circle({}, 300), Color::transparent(), group);
  scene_.set_stroke(ring, Stroke{kBlue, 1, {.width = 7}}).value();
  frame();

  const auto expect_edge = [&](Point on_edge, const std::function<double(Point)>& depth_inside) {
    const Point focus = turn.apply(on_edge) * kZoom;
    view_.transform = Transform::translate(32 - focus.x, 32 - focus.y) * Transform::scale(kZoom);
    const Transform to_group = (view_.transform * turn).inverse().value();
    const Image image = shown();
    EXPECT_EQ(image, draw_afresh(view_));
    for (int i = 0; i < 64 * 64; ++i) {
      const int y = i / 64;
      // Coverage rises from 0 to 1 across the edge, and is one half where it passes a pixel's centre.
      const double depth_px = depth_inside(to_group.apply(Point{i % 64 + 0.5, y + 0.5})) * kZoom;
      ASSERT_NEAR(image.pixels[4 * i + 3] / 255.0, std::clamp(depth_px + 0.5, 0.0, 1.0), 0.25) << i;
    }
  };
  for (const double x : {-151.3, 3.7, 88.8}) {
    expect_edge({x, x * x / 400},
                [](Point at) { return (at.y - at.x * at.x / 400) / std::hypot(1, at.x / 200); });
  }
  for (const double angle : {0.3, 2.0, 4.4}) {
    expect_edge(Point{std::cos(angle), std::sin(angle)} * 303.5,
                [](Point at) { return 303.5 - std::hypot(at.x, at.y); });
  }
  EXPECT_EQ(frame([&] { view_.transform.e += 5; }).path_encodes, 0);
}

}  // namespace
}  // namespace druse::test
