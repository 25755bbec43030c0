#include "svg/background.h"

#include <algorithm>

#include "svg/image_layer.h"

namespace druse::svg {
namespace {

const Rect& background_box(const BackgroundBoxes& boxes, LayerBox box) {
  if (box == LayerBox::kContent) return boxes.content;
  return box == LayerBox::kPadding ? boxes.padding : boxes.border;
}

Node add_background_color(const Context& context, const BackgroundBoxes& boxes) {
  const Style& style = context.style;
  const Color color = style.background_color.resolve(style);
  // It is clipped as the bottom layer is.
  const ImageLayer bottom =
      style.background
          ? style.background->layer(std::max<std::size_t>(style.background->images.size(), 1) - 1)
          : ImageLayer{};
  const Rect& box = background_box(boxes, bottom.clip);
  if (color.alpha <= 0 || box.empty()) return {};
  const Node shape =
      context.scene().add_shape(context.parent, boxes.outline ? boxes.outline(box) : Path::rect(box));
  std::ignore = context.scene().set_fill_color(shape, color);
  return shape;
}

}  // namespace

bool has_background(const Style& style) {
  return style.background_color.resolve(style).alpha > 0 || has_image(style.background);
}

Node add_background(const Context& context, const BackgroundBoxes& boxes) {
  if (!has_image(context.style.background)) return add_background_color(context, boxes);
  Scene& scene = context.scene();
  const Node group = scene.add_group(context.parent);
  add_background_color(context.under(group), boxes);
  const ImageLayers& layers = *context.style.background;
  for (std::size_t index = layers.images.size(); index-- > 0;) {
    const ImageLayer layer = layers.layer(index);
    Node parent = group;
    if (layer.blend_mode != BlendMode::kNormal) {
      parent = scene.add_group(group);
      std::ignore = scene.set_blend_mode(parent, layer.blend_mode);
      std::ignore = scene.set_isolated(group, true);
    }
    const Rect& painted = background_box(boxes, layer.clip);
    const Path outline = boxes.outline ? boxes.outline(painted) : Path();
    add_image_layer(context.under(parent), layer, background_box(boxes, layer.origin),
                    {painted, boxes.outline ? &outline : nullptr});
  }
  return group;
}

}  // namespace druse::svg
