#include "svg/image_layer.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "svg/cache.h"
#include "svg/converter.h"
#include "svg/gradient_image.h"
#include "svg/image.h"

namespace druse::svg {
namespace {

/// `natural` is nothing for a gradient.
Size tile_size(const ImageLayer& layer, const std::optional<NaturalSize>& natural, Size area) {
  const auto [fit, stated_width, stated_height] = layer.size;
  Size size = natural ? natural->size : area;
  const double ratio = size.width / size.height;
  if (fit != LayerSize::Fit::kStated || (natural && natural->is_ratio_only)) {
    const auto [least, most] = std::minmax({area.width / size.width, area.height / size.height});
    const double scale = fit == LayerSize::Fit::kCover ? most : least;
    size = {size.width * scale, size.height * scale};
  }
  if (stated_width) size.width = stated_width->resolve(area.width);
  if (stated_height) size.height = stated_height->resolve(area.height);
  if (natural && stated_width && !stated_height) size.height = size.width / ratio;
  if (natural && stated_height && !stated_width) size.width = size.height * ratio;

  const auto rounding = [](Repeat repeat, double side, double room) {
    return repeat == Repeat::kRound ? room / std::max(1.0, std::round(room / side)) / side : 1;
  };
  Point scale = {rounding(layer.repeat[0], size.width, area.width),
                 rounding(layer.repeat[1], size.height, area.height)};
  // A side that is `auto` keeps its proportion to one that is rounded.
  if (fit == LayerSize::Fit::kStated && !stated_height && layer.repeat[1] != Repeat::kRound)
    scale.y = scale.x;
  if (fit == LayerSize::Fit::kStated && !stated_width && layer.repeat[0] != Repeat::kRound) scale.x = scale.y;
  return {size.width * scale.x, size.height * scale.y};
}

/// How tiles lie along one axis.
struct Tiling {
  struct Range {
    double start = 0;
    double length = 0;
  };

  Range tile;
  double period = 0;
  bool repeats = false;
  Range painted;

  Tiling(Repeat repeat, Range placed, Range positioning, Range painting)
      : tile(placed), period(placed.length), repeats(repeat != Repeat::kNoRepeat), painted(painting) {
    if (repeat == Repeat::kSpace) {
      const double count = std::floor(positioning.length / tile.length);
      repeats = count >= 2;
      if (repeats) {
        tile.start = positioning.start;
        period = (positioning.length - tile.length) / (count - 1);
      }
    }
    const double start = std::max(tile.start, painting.start);
    const Range overlap = {start,
                           std::min(tile.start + tile.length, painting.start + painting.length) - start};
    if (overlap.length >= painting.length * (1 - 1e-9)) {
      repeats = false;
    } else if (!repeats) {
      painted = overlap;
    }
  }
};

void fill_with_gradient(const Context& context, Path path, const GradientFunction& gradient,
                        const Rect& tile) {
  // A transition may take many stops.
  if (!context.converter.report().spend_items(context.element, kItemsPerElement * gradient.stops.size()))
    return;
  Scene& scene = context.scene();
  std::ignore =
      scene.set_fill(scene.add_shape(context.parent, std::move(path)), Fill{gradient_paint(gradient, tile)});
}

void draw_tile(const Context& context, const CssImage& image, const std::optional<NaturalSize>& natural,
               const Rect& tile) {
  if (!natural) return fill_with_gradient(context, Path::rect(tile), *image.gradient, tile);
  // An SVG image fits itself into the tile, and any other is stretched.
  const Size size = natural->is_vector ? Size{tile.width, tile.height} : natural->size;
  if (const Node node = add_image(context, *image.url, {}, size.width, size.height)) {
    std::ignore = context.scene().set_transform(
        node, box_transform(tile) * Transform::scale(1 / size.width, 1 / size.height));
  }
}

}  // namespace

void add_image_layer(const Context& context, const ImageLayer& layer, const Rect& positioning_area,
                     const PaintingArea& painting_area) {
  const CssImage& image = layer.image;
  if (!image || !context.converter.report().spend_items(context.element, 3 * kItemsPerElement)) return;
  const std::optional<NaturalSize> natural = image.url ? natural_size(context, *image.url) : std::nullopt;
  if (image.url && !natural) return;
  const Rect& room = positioning_area;
  const Size size = tile_size(layer, natural, {room.width, room.height});
  if (!std::isnormal(size.width) || !std::isnormal(size.height) || size.width < 0 || size.height < 0) return;

  const Rect& area = painting_area.rect;
  const Point corner =
      layer.position.resolve({room.x, room.y, room.width - size.width, room.height - size.height});
  const Tiling x(layer.repeat[0], {corner.x, size.width}, {room.x, room.width}, {area.x, area.width});
  const Tiling y(layer.repeat[1], {corner.y, size.height}, {room.y, room.height}, {area.y, area.height});
  const Rect tile = {x.tile.start, y.tile.start, size.width, size.height};
  const Rect painted = {x.painted.start, y.painted.start, x.painted.length, y.painted.length};
  if (painted.empty()) return;

  Scene& scene = context.scene();
  const Context inner = context.under(scene.add_group(context.parent));
  const Path outline = painting_area.outline != nullptr ? *painting_area.outline : Path::rect(area);
  const bool is_one_shape = x.repeats || y.repeats || image.gradient;
  const Path shape = painted == area ? outline : Path::rect(painted);
  if (!is_one_shape || (painted != area && painting_area.outline != nullptr))
    scene.add_shape(scene.add_clip(inner.parent), outline);
  if (!is_one_shape) return draw_tile(inner, image, natural, tile);
  if (!x.repeats && !y.repeats) return fill_with_gradient(inner, shape, *image.gradient, tile);

  const Node content = context.converter.cache().patterns.add_unshared(scene);
  Context cell = context.under(content);
  cell.instanced = true;
  draw_tile(cell, image, natural, {0, 0, size.width, size.height});
  std::ignore =
      scene.set_fill(scene.add_shape(inner.parent, shape),
                     Fill{PatternPaint{content, {x.period, y.period}, Transform::translate(tile.x, tile.y)}});
}

}  // namespace druse::svg
