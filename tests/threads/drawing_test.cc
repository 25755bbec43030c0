// The CPU back end on more threads than most machines have cores. `./dev sanitize` runs these under TSan.

#include <memory>
#include <thread>
#include <vector>

#include "druse/filter.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

constexpr std::uint32_t kSidePx = 320;

/// Every kind of paint, layer and filter, with geometry, patterns and images that many shapes share.
std::vector<Node> add_everything(Scene& scene, std::uint32_t seed) {
  Random random(seed);
  const Node cell = scene.add_pattern();
  scene.add_shape(cell, Path::circle({4, 4}, 3));
  const auto image = std::make_shared<Image>(Image{64, 64, std::vector<std::uint8_t>(4UZ * 64 * 64)});
  for (std::uint8_t& byte : image->pixels) byte = static_cast<std::uint8_t>(random.below(256));
  const std::vector<GradientStop> stops = {{0, kRed}, {1, kBlue.with_alpha(0.5F)}};
  const std::vector<Paint> paints = {kGreen,
                                     kRed.with_alpha(0.5F),
                                     LinearGradient{{}, {90, 40}, stops, Spread::kReflect},
                                     RadialGradient{{99, 99}, 80, {99, 99}, 0, stops},
                                     PatternPaint{cell, {9, 9}},
                                     ImagePaint{image}};
  const std::vector<fe::Operation> operations = {
      fe::GaussianBlur{{5, 2}}, fe::DropShadow{{4, 4}, {2, 2}, kBlue}, fe::Morphology{{3, 3}, true},
      fe::ConvolveMatrix{3, 3, std::vector<float>(9, 1), 1, 1, 9}, fe::Turbulence{{0.05, 0.05}, 1}};
  const Geometry dot = scene.add_geometry(Path::circle({}, 5));

  std::vector<Node> shapes;
  for (std::size_t index = 0; index < 12; ++index) {
    const Node group = scene.add_group(scene.root());
    scene.set_opacity(group, index % 2 == 0 ? 1 : 0.8F).value();
    scene.set_seamless(group, index % 5 == 0).value();
    if (index % 4 == 1) scene.add_shape(scene.add_clip(group), random.path(kSidePx));
    if (index % 4 == 2)
      scene.set_fill_color(scene.add_shape(scene.add_mask(group), random.path(kSidePx)), kWhite).value();
    if (index % 4 == 3) scene.set_blend_mode(group, BlendMode::kMultiply).value();
    if (index < operations.size()) {
      const Filter filter = {{0, 0, kSidePx, kSidePx}, {{operations[index], {fe::Input{}}}}};
      scene.set_filter(group, std::make_shared<Filter>(filter)).value();
    }
    for (int count = 0; count < 100; ++count) {
      const bool is_dot = count >= 2;
      const Node shape = is_dot ? scene.add_shape(group, dot) : scene.add_shape(group, random.path(kSidePx));
      if (is_dot)
        scene
            .set_transform(shape,
                           Transform::translate(random.between(0, kSidePx), random.between(0, kSidePx)))
            .value();
      scene.set_fill(shape, Fill{paints[random.below(paints.size())]}).value();
      const StrokeStyle style = {.dashes = std::vector<double>(count % 2, 6), .non_scaling = count % 3 == 0};
      if (count % 5 < 2) scene.set_stroke(shape, Stroke{random.color(), 1, style}).value();
      shapes.push_back(shape);
    }
  }
  return shapes;
}

TEST(ThreadedDrawing, FramesAreThoseOfOneThread) {
  Scene scene;
  const std::vector<Node> shapes = add_everything(scene, 1);
  Renderer alone({.threads = 1});
  Renderer shared({.threads = 5});
  Target expected = Target::create(kSidePx, kSidePx).value();
  Target target = Target::create(kSidePx, kSidePx).value();
  ASSERT_TRUE(shared.start_profiling());
  Random random(2);
  View view;
  for (int frame = 0; frame < 4; ++frame) {
    ASSERT_TRUE(shared.render(scene, view, target) && alone.render(scene, view, expected));
    ASSERT_EQ(target.read().value(), expected.read().value()) << frame;
    scene.set_path(shapes[100 * random.below(12)], random.path(kSidePx)).value();
    if (frame % 2 == 1) view.transform = Transform::rotate(5) * Transform::scale(1.7);
  }
  EXPECT_GT(ink(target.read().value()), kSidePx * kSidePx / 4);
  EXPECT_TRUE(std::ranges::equal(shared.survey(scene, view, kSidePx, kSidePx).value(),
                                 alone.survey(scene, view, kSidePx, kSidePx).value(), {}, &TileLoad::edges,
                                 &TileLoad::edges));
}

TEST(ThreadedDrawing, RenderersOfDifferentScenesShareNothing) {
  std::array<Image, 2> images;
  {
    std::vector<std::jthread> threads;
    threads.reserve(images.size());
    for (Image& image : images) {
      threads.emplace_back([&image] {
        Scene scene;
        add_everything(scene, 3);
        image = Renderer({.threads = 2})
                    .snapshot(scene, {Transform::scale(0.5)}, kSidePx / 2, kSidePx / 2)
                    .value();
      });
    }
  }
  EXPECT_GT(ink(images[0]), 1000);
  EXPECT_EQ(images[0], images[1]);
}

TEST(ThreadedDrawing, ALimitOrADeadlineStopsAllThreadsAndTheNextFrameIsWhole) {
  Scene scene;
  add_everything(scene, 4);
  Renderer limited({.max_drawing_work = 200'000, .threads = 4});
  EXPECT_EQ(limited.snapshot(scene, {}, kSidePx, kSidePx).error().code, ErrorCode::kLimit);

  Renderer renderer({.threads = 4});
  const Image expected = renderer.snapshot(scene, {Transform::scale(0.25)}, 80, 80).value();
  const Deadline deadline = Deadline::cancellable();
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    deadline.cancel();
  });
  Result<Image> image;
  while (image) image = renderer.snapshot(scene, {}, kSidePx, kSidePx, deadline);
  EXPECT_EQ(image.error().code, ErrorCode::kCancelled);
  EXPECT_EQ(renderer.snapshot(scene, {Transform::scale(0.25)}, 80, 80).value(), expected);
}

TEST(ThreadedDrawing, ASceneThatWasForgottenCanGoWhileItsRendererDraws) {
  Renderer renderer({.threads = 2});
  auto dropped = std::make_unique<Scene>();
  add_crowd(*dropped, dropped->root());
  const Image expected = renderer.snapshot(*dropped, {}, 64, 64).value();
  renderer.forget(*dropped);
  EXPECT_EQ(renderer.memory().resident_bytes, 0U);

  Scene scene;
  add_crowd(scene, scene.root());
  const std::jthread dropper([&] { dropped.reset(); });
  EXPECT_EQ(renderer.snapshot(scene, {}, 64, 64).value(), expected);
}

}  // namespace
}  // namespace druse::test
