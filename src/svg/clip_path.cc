#include "svg/clip_path.h"

#include "svg/bounds.h"
#include "svg/converter.h"
#include "svg/effects.h"

namespace druse::svg {
namespace {

void clip_to_element(const Context& context, const Element& element, Node node, Node subject) {
  const Reference reference(context, element);
  if (!reference) return;
  Context clip_path = context.resource(element);
  clip_path.clipping = true;
  Scene& scene = context.scene();

  Transform transform =
      style_transform(clip_path.style, reference_box(context, subject, ReferenceBox::kViewBox));
  if (clip_path.units(AttributeId::kClipPathUnits) == Units::kObjectBoundingBox) {
    transform = transform * box_transform(object_bounds(context, subject).value_or(Rect{}));
  }
  const Node clip = scene.add_clip(node);
  context.converter.placements().define({clip, &element});
  if (!transform.inverse()) return;  // An empty clip hides everything.

  // The clipPath's own clip is not subject to its transform.
  const Node content = clip_path.style.clip_path ? scene.add_group(clip) : clip;
  std::ignore = scene.set_transform(content, transform);
  context.converter.convert_children(clip_path.under(content));
  if (clip_path.style.clip_path) apply_clip_path(clip_path, clip, subject);
  if (reference.cuts_cycle()) std::ignore = scene.remove(clip);
}

}  // namespace

void apply_clip_path(const Context& context, Node node, Node subject) {
  const ClipPathValue& value = *context.style.clip_path;
  if (value.url) {
    const Element* element = context.find(*value.url, Tag::kClipPath, "clipPath");
    if (element != nullptr) clip_to_element(context, *element, node, subject);
    return;
  }
  Scene& scene = context.scene();
  const Rect box = effect_box(context, subject, value.box);
  if (!value.shape) return clip_to_rect(scene, node, box);
  Path outline = value.shape->outline(box);
  context.converter.report().spend(Limit::kSegments, context.element, outline.size());
  const Node clip = scene.add_clip(node);
  context.converter.placements().define({clip});
  std::ignore = scene.set_fill(scene.add_shape(clip, std::move(outline)), Fill{.rule = value.shape->rule});
}

}  // namespace druse::svg
