#include "renderer/rig.h"

#include <algorithm>
#include <cmath>

#ifndef DRUSE_NO_WEBGPU
#include "gpu/read_texture.h"
#endif

namespace druse::test {
namespace {

Image or_failure(const Result<Image>& image) {
  EXPECT_TRUE(image) << to_string(image.error());
  return image.value();
}

}  // namespace

Image texture_of(const Target& target) {
#ifndef DRUSE_NO_WEBGPU
  if (target.texture() != nullptr) {
    gpu::Context& context = device().context();
    const gpu::TextureRegion all = {0, 0, target.width(), target.height()};
    return {all.width, all.height, read_texture(context, context.share_texture(target.texture()), all)};
  }
#endif
  return {target.width(), target.height(), {target.pixels().begin(), target.pixels().end()}};
}

Rgba pixel(const Image& image, int x, int y) {
  const std::uint8_t* first = &image.pixels.at((y * image.width + x) * 4);
  return {first[0], first[1], first[2], first[3]};
}

double ink(const Image& image) {
  double sum = 0;
  for (std::size_t i = 3; i < image.pixels.size(); i += 4) sum += image.pixels[i] / 255.0;
  return sum;
}

int difference(const Image& a, const Image& b) {
  if (a.pixels.size() != b.pixels.size()) return 255;
  if (a == b) return 0;
  const auto premultiplied = [](const Image& image, std::size_t i) {
    return i % 4 == 3 ? image.pixels[i] : (image.pixels[i] * image.pixels[i | 3U] + 127) / 255;
  };
  int largest = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    largest = std::max(largest, std::abs(premultiplied(a, i) - premultiplied(b, i)));
  return largest;
}

testing::AssertionResult is_near(const Rgba& actual, const Rgba& expected, int tolerance) {
  if (std::ranges::equal(actual, expected, [&](int a, int b) { return std::abs(a - b) <= tolerance; })) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << testing::PrintToString(actual) << " is not "
                                     << testing::PrintToString(expected);
}

double Random::between(double low, double high) {
  return low + (high - low) * static_cast<double>(engine_()) * 0x1p-32;
}

Color Random::color() {
  return Color::rgb(static_cast<std::uint32_t>(engine_()))
      .with_alpha(below(2) == 0 ? 1 : static_cast<float>(between(0.2, 1)));
}

Point Random::point(double size) {
  const auto coordinate = [&] {
    const double value = between(-0.25, 1.25) * size;
    switch (below(12)) {
      case 0: return value * 40 - 20 * size;
      case 1:
      case 2: return std::round(value);
      case 3:
      case 4:
      case 5: return std::round(value / 16) * 16;
      default: return value;
    }
  };
  return {coordinate(), coordinate()};
}

Path Random::path(double size, bool curved) {
  Path path;
  for (std::size_t subpaths = 1 + below(2); subpaths > 0; --subpaths) {
    path.move_to(point(size));
    for (std::size_t steps = 2 + below(5); steps > 0; --steps) {
      const std::array points = {point(size), point(size), point(size)};
      switch (curved ? below(5) : 0) {
        case 1: path.quad_to(points[0], points[1]); break;
        case 2: path.cubic_to(points[0], points[1], points[2]); break;
        case 3: path.conic_to(points[0], points[1], between(0.3, 1)); break;
        default: path.line_to(points[0]);
      }
    }
    if (below(2) == 0) path.close();
  }
  return path;
}

void add_crowd(Scene& scene, Node parent) {
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    const Node dot = scene.add_shape(parent, Path::circle({random.between(0, 64), random.between(0, 64)}, 3));
    scene.set_fill_color(dot, random.color()).value();
  }
  scene.set_fill_color(scene.add_shape(parent, Path::rect({60, 60, 4, 4})), kGreen).value();
}

Node RenderTest::fill(const Path& path, const Paint& paint, Node parent) {
  const Node shape = scene_.add_shape(parent ? parent : scene_.root(), path);
  EXPECT_TRUE(scene_.set_fill(shape, Fill{paint}));
  return shape;
}

Node RenderTest::stroke(const Path& path, const StrokeStyle& style, const Paint& paint) {
  const Node shape = scene_.add_shape(scene_.root(), path);
  EXPECT_TRUE(scene_.set_fill(shape, std::nullopt));
  EXPECT_TRUE(scene_.set_stroke(shape, Stroke{paint, 1, style}));
  return shape;
}

Image RenderTest::draw(const View& view, std::uint32_t size) {
  return or_failure(renderer_.snapshot(scene_, view, size, size));
}

Image RenderTest::draw_afresh(const View& view, std::uint32_t size, const RendererOptions& options) {
  return or_failure(create_renderer(on_device() ? options.backend : Backend::kCpu, options)
                        .snapshot(scene_, view, size, size));
}

}  // namespace druse::test
