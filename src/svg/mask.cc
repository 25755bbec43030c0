#include "svg/mask.h"

#include "svg/bounds.h"
#include "svg/converter.h"
#include "svg/effects.h"

namespace druse::svg {
namespace {

MaskMode mask_mode(const Style& masked, const Style& mask) {
  const MaskType type = masked.mask_mode == MaskType::kMatchSource ? mask.mask_type : masked.mask_mode;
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

}  // namespace

void apply_mask(const Context& context, Node node, Node subject) {
  const Element* element = context.find(*context.style.mask_image, Tag::kMask, "mask");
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
  const Node group = scene.add_mask(node, mask_mode(context.style, mask.style));
  if (region.empty() || box.empty()) return;  // An empty mask hides everything.

  const Node clipped = scene.add_group(group);
  clip_to_rect(scene, clipped, region_in_box ? box_transform(box).map_bounds(region) : region);
  const Node content = content_in_box ? scene.add_group(clipped) : clipped;
  if (content_in_box) std::ignore = scene.set_transform(content, box_transform(box));
  context.converter.convert_children(mask.under(content));
  if (mask.style.mask_image) apply_mask(mask, clipped, subject);
  if (reference.cuts_cycle()) std::ignore = scene.remove(group);
}

}  // namespace druse::svg
