#include "cpu/random_scene.h"

#include <algorithm>
#include <memory>

#include "druse/filter.h"

namespace druse::test {

RandomScene::RandomScene(std::uint32_t seed) : random_(seed) {
  add_children(scene.root(), 0);
  const Transform turned = Transform::translate(kSide / 2, kSide / 2) *
                           Transform::rotate(seed % 3 == 0 ? random_.between(0, 360) : 0) *
                           Transform::scale(random_.between(0.6, 2.5)) *
                           Transform::translate(-kSide / 2, -kSide / 2);
  view = {turned, seed % 2 == 0 ? random_.color() : Color::transparent(), seed % 5 == 0 ? 2.0 : 1.0};
}

void RandomScene::add_children(Node parent, int depth) {
  for (std::size_t count = 2 + random_.below(3); count > 0; --count) {
    if (depth < 3 && random_.below(3) == 0) {
      add_group(parent, depth + 1);
    } else {
      nodes.push_back(add_shape(parent, true));
    }
  }
}

void RandomScene::add_group(Node parent, int depth) {
  const Node group = nodes.emplace_back(scene.add_group(parent));
  add_children(group, depth);
  const auto one_in = [&](std::size_t count) { return random_.below(count) == 0; };
  const double shear = random_.between(-0.3, 0.3);
  const double stretch = random_.between(0.7, 1.4);
  if (one_in(2)) scene.set_transform(group, {1, shear, 0, stretch, 3.3, -2.7}).value();
  if (one_in(3)) scene.set_opacity(group, 0.6F).value();
  if (one_in(5)) scene.set_blend_mode(group, static_cast<BlendMode>(1 + random_.below(5))).value();
  if (one_in(5)) scene.set_seamless(group, true).value();
  if (one_in(3)) {
    const Node clip = scene.add_clip(group);
    for (std::size_t count = 1 + random_.below(2); count > 0; --count) scene.add_shape(clip, path());
  }
  if (one_in(4)) add_shape(scene.add_mask(group, static_cast<MaskMode>(random_.below(3))), false);
  if (one_in(5)) {
    const Filter blur = {{-10, -10, kSide, kSide}, {{fe::GaussianBlur{{1.5, 3}}, {fe::Input{}}}}};
    scene.set_filter(group, std::make_shared<Filter>(blur)).value();
  }
}

void RandomScene::edit() {
  const Node node = nodes[random_.below(nodes.size())];
  const bool is_on = random_.below(2) == 0;
  const Filter blur = {{-10, -10, kSide, kSide}, {{fe::GaussianBlur{{2, 1}}, {fe::Input{}}}}};
  Stroke stroke = scene.stroke(node) != nullptr ? *scene.stroke(node) : Stroke{random_.color()};
  switch (random_.below(scene.is_shape(node) ? 15 : 8)) {
    case 0: return scene.set_opacity(node, is_on ? 0.5F : 1).value();
    case 1: return scene.set_visible(node, !scene.visible(node)).value();
    case 2: return scene.set_filter(node, is_on ? std::make_shared<Filter>(blur) : nullptr).value();
    case 3: return scene.set_blend_mode(node, is_on ? BlendMode::kMultiply : BlendMode::kNormal).value();
    case 4: {
      const Node cover = is_on ? scene.add_clip(node) : scene.add_mask(node);
      if (cover) covers_.push_back(cover);
      if (cover) add_shape(cover, false);
      return;
    }
    case 5:
      if (!covers_.empty() && scene.contains(covers_.back())) scene.remove(covers_.back()).value();
      return;
    case 6: return nodes.push_back(add_shape(scene.parent(node), true));
    case 7:
      if (!scene.is_shape(node)) return scene.set_seamless(node, is_on).value();
      return nodes.push_back(scene.add_shape(scene.root(), scene.geometry(node)));
    case 8: return scene.set_path(node, path()).value();
    case 9: return scene.set_path(scene.geometry(node), path()).value();
    case 10: return scene.set_fill(node, is_on ? std::optional(Fill{paint(true)}) : std::nullopt).value();
    case 11: return scene.set_antialias(node, is_on).value();
    case 12: stroke.style = stroke_style(); break;
    case 13: stroke.style.dashes.assign(is_on ? 1 : 0, random_.between(1, 9)); break;
    default: stroke.paint = paint(true);
  }
  scene.set_stroke(node, stroke).value();
}

Path RandomScene::path() {
  const Point center = {random_.between(0, kSide), random_.between(0, kSide)};
  const double radius = random_.between(2, kSide / 2);
  switch (random_.below(4)) {
    case 0: return Path::circle(center, radius);
    case 1: return Path::rect({center.x - radius, center.y - radius, 2 * radius, 1.5 * radius});
    default: return random_.path(kSide);
  }
}

StrokeStyle RandomScene::stroke_style() {
  StrokeStyle style = {.width = random_.below(3) == 0 ? random_.between(0.1, 1) : random_.between(1, 12),
                       .cap = static_cast<LineCap>(random_.below(3)),
                       .join = static_cast<LineJoin>(random_.below(4)),
                       .miter_limit = random_.between(1, 6),
                       .non_scaling = random_.below(5) == 0};
  if (random_.below(4) == 0) style.dashes = {random_.between(3, 20), random_.between(3, 20)};
  return style;
}

Paint RandomScene::paint(bool may_be_pattern) {
  const auto inside = [&] { return Point{random_.between(0, kSide), random_.between(0, kSide)}; };
  std::vector<GradientStop> stops(2 + random_.below(3));
  for (std::size_t index = 0; index < stops.size(); ++index)
    stops[index] = {static_cast<float>(index) / static_cast<float>(stops.size() - 1), random_.color()};
  const auto spread = static_cast<Spread>(random_.below(3));
  switch (random_.below(10)) {
    case 0: return LinearGradient{inside(), inside(), stops, spread};
    case 1:
      return RadialGradient{{40, 50}, random_.between(20, 60), inside(), random_.between(0, 5), stops,
                            spread};
    case 2: return ConicGradient{inside(), 30, random_.between(100, 360), stops, spread};
    case 3: {
      Image image = {13, 9, std::vector<std::uint8_t>(13UZ * 9 * 4)};
      std::ranges::generate(image.pixels, [&] { return random_.below(256); });
      const double degrees = random_.below(2) == 0 ? 0 : 25;
      return ImagePaint{std::make_shared<Image>(image),
                        Transform::rotate(degrees) * Transform::scale(random_.between(0.2, 6)),
                        random_.below(4) == 0 ? ImageSampling::kNearest : ImageSampling::kSmooth, spread};
    }
    case 4:
      if (may_be_pattern) {
        const Node content = scene.add_pattern();
        scene.set_transform(add_shape(content, false), Transform::scale(0.25)).value();
        return PatternPaint{content, {20, 17}};
      }
      [[fallthrough]];
    default: return random_.color();
  }
}

Node RandomScene::add_shape(Node parent, bool may_have_pattern) {
  const Node shape = scene.add_shape(parent, path());
  const std::size_t parts = 1 + random_.below(3);
  std::optional<Fill> fill;
  if (parts != 2) fill = Fill{paint(may_have_pattern), 1, static_cast<FillRule>(random_.below(2))};
  scene.set_fill(shape, fill).value();
  if (parts != 1)
    scene.set_stroke(shape, Stroke{.paint = paint(may_have_pattern), .style = stroke_style()}).value();
  if (random_.below(4) == 0) scene.set_paint_order(shape, PaintOrder::kStrokeThenFill).value();
  if (random_.below(12) == 0) scene.set_antialias(shape, false).value();
  return shape;
}

Disagreement::Disagreement(const Image& a, const Image& b) {
  const double share = 4.0 / static_cast<double>(a.pixels.size());
  for (std::size_t pixel = 0; pixel < a.pixels.size(); pixel += 4) {
    int largest = std::abs(a.pixels[pixel + 3] - b.pixels.at(pixel + 3));
    for (std::size_t at = pixel; at < pixel + 3; ++at)
      largest = std::max(
          largest, std::abs(a.pixels[at] * a.pixels[pixel + 3] - b.pixels[at] * b.pixels[pixel + 3]) / 255);
    mean += largest * share;
    share_past_8 += largest > 8 ? share : 0;
    share_past_64 += largest > 64 ? share : 0;
  }
}

}  // namespace druse::test
