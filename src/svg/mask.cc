#include "svg/mask.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "base/format.h"
#include "druse/filter.h"
#include "svg/bounds.h"
#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/image_layer.h"
#include "svg/links/url.h"

namespace druse::svg {
namespace {

/// Each layer that is not added to those below is a filter around them.
constexpr std::size_t kMostMaskLayers = 32;

MaskMode mask_mode(MaskType mode, const Style& mask) {
  const MaskType type = mode == MaskType::kMatchSource ? mask.mask_type : mode;
  if (type == MaskType::kAlpha) return MaskMode::kAlpha;
  return mask.color_interpolation == ColorInterpolation::kLinearRgb ? MaskMode::kLinearLuminance
                                                                    : MaskMode::kLuminance;
}

Rect mask_region(const Context& mask, Units units) {
  const auto side = [&](AttributeId name, Axis axis, double percent) {
    return resolve_in(units, mask.length(name).value_or(css::Length::percent(percent)), axis, mask);
  };
  return {side(AttributeId::kX, Axis::kX, -10), side(AttributeId::kY, Axis::kY, -10),
          side(AttributeId::kWidth, Axis::kX, 120), side(AttributeId::kHeight, Axis::kY, 120)};
}

bool names_mask_element(const CssImage& image) {
  return image.url && image.url->contains('#') && url_scheme(*image.url) != "data";
}

void mask_by_element(const Context& context, const ImageLayer& layer, Node node, Node subject) {
  const Element* element = context.find(*layer.image.url, Tag::kMask, "mask");
  if (element == nullptr) return;
  const Reference reference(context, *element);
  if (!reference) return;
  const Context mask = context.resource(*element);
  Scene& scene = context.scene();

  const Units units = mask.units(AttributeId::kMaskUnits).value_or(Units::kObjectBoundingBox);
  const bool region_in_box = units == Units::kObjectBoundingBox;
  const bool content_in_box = mask.units(AttributeId::kMaskContentUnits) == Units::kObjectBoundingBox;
  const Rect box =
      region_in_box || content_in_box ? object_bounds(context, subject).value_or(Rect{}) : Rect{0, 0, 1, 1};
  const Rect region = mask_region(mask, units);
  const Node group = scene.add_mask(node, mask_mode(layer.mode, mask.style));
  context.converter.placements().define({group, element});
  if (region.empty() || box.empty()) return;  // An empty mask hides everything.

  const Node clipped = scene.add_group(group);
  clip_to_rect(scene, clipped, region_in_box ? box_transform(box).map_bounds(region) : region);
  const Node content = content_in_box ? scene.add_group(clipped) : clipped;
  if (content_in_box) std::ignore = scene.set_transform(content, box_transform(box));
  context.converter.convert_children(mask.under(content));
  if (has_image(mask.style.mask)) apply_mask(mask, clipped, subject);
  if (reference.cuts_cycle()) std::ignore = scene.remove(group);
}

/// The masked element, and the boxes that its layers refer to.
struct MaskedElement {
  const Context& context;
  Node subject;
  /// All that it can paint, and more. A mask need not reach past this.
  Rect whole;

  Rect box(LayerBox name) const {
    if (name == LayerBox::kNoClip) return whole;
    if (name == LayerBox::kView) return effect_box(context, subject, ReferenceBox::kViewBox);
    return effect_box(context, subject,
                      name == LayerBox::kStroke ? ReferenceBox::kStrokeBox : ReferenceBox::kFillBox);
  }

  /// Draws a picture whose alpha is the layer's.
  void draw_layer(const ImageLayer& layer, Node parent) const {
    Scene& scene = context.scene();
    if (!layer.image) return;
    if (names_mask_element(layer.image))
      return mask_by_element(context, layer, scene.add_shape(parent, Path::rect(whole)), subject);
    if (layer.mode == MaskType::kLuminance)
      parent = scene.add_mask(scene.add_shape(parent, Path::rect(whole)));
    // SVG's elements have no border box. It is the fill box as an origin, and the stroke box as a clip.
    Context inner = context.under(parent);
    inner.instanced = true;
    add_image_layer(inner, layer, box(layer.origin),
                    {box(layer.clip == LayerBox::kBorder ? LayerBox::kStroke : layer.clip)});
  }

  /// Draws the layers from `index` down: https://www.w3.org/TR/css-masking-1/#the-mask-composite
  void draw_layers(std::size_t index, Node parent) const {
    const ImageLayers& layers = *context.style.mask;
    const ImageLayer layer = layers.layer(index);
    Scene& scene = context.scene();
    if (index + 1 == std::min(layers.images.size(), kMostMaskLayers)) return draw_layer(layer, parent);
    if (layer.composite == MaskComposite::kAdd) {
      draw_layers(index + 1, parent);
      return draw_layer(layer, parent);
    }
    const Node group = scene.add_group(parent);
    draw_layer(layer, group);
    if (layer.composite == MaskComposite::kIntersect)
      return draw_layers(index + 1, scene.add_mask(group, MaskMode::kAlpha));
    draw_layers(index + 1, scene.add_filter_source(group));
    using enum fe::Composite::Operator;
    const fe::Primitive composite = {fe::Composite{layer.composite == MaskComposite::kSubtract ? kOut : kXor},
                                     {fe::Input{}, fe::Input::source(0)}};
    std::ignore = scene.set_filter(group, std::make_shared<const Filter>(whole, std::vector{composite}));
  }
};

}  // namespace

void apply_mask(const Context& context, Node node, Node subject) {
  const ImageLayers& layers = *context.style.mask;
  if (layers.images.size() == 1 && names_mask_element(layers.images.front()))
    return mask_by_element(context, layers.layer(0), node, subject);
  if (layers.images.size() > kMostMaskLayers)
    context.not_drawn("the end of a mask", formatted("it has over {} layers", kMostMaskLayers));
  Scene& scene = context.scene();
  const Rect stroked = effect_box(context, subject, ReferenceBox::kStrokeBox);
  if (context.converter.report().failed()) return;
  const Rect painted = scene.painted_bounds(subject).value_or(stroked).united(stroked);
  const MaskedElement masked = {context, subject, painted.inflated(painted.width / 8, painted.height / 8)};
  const Node mask = scene.add_mask(node, MaskMode::kAlpha);
  context.converter.placements().define({mask});
  masked.draw_layers(0, mask);
}

}  // namespace druse::svg
