#include "svg/effects.h"

#include "svg/bounds.h"
#include "svg/clip_path.h"
#include "svg/filter/filter.h"
#include "svg/mask.h"

namespace druse::svg {

Transform style_transform(const Style& style, const Rect& box) {
  Transform transform;
  for (const TransformList* list : {style.translate.get(), style.rotate.get(), style.scale.get(),
                                    style.transform ? &*style.transform : nullptr}) {
    if (list != nullptr) transform = transform * list->resolve({box.width, box.height});
  }
  const Point origin = style.transform_origin ? style.transform_origin->resolve(box) : Point{box.x, box.y};
  return (style.motion ? *style.motion : Transform{}) * Transform::translate(origin.x, origin.y) * transform *
         Transform::translate(-origin.x, -origin.y);
}

void apply_transform(const Context& context, Node node) {
  const Style& style = context.style;
  if (!style.transform && !style.translate && !style.rotate && !style.scale && !style.motion) return;
  Scene& scene = context.scene();
  const Transform inner = scene.transform(node);
  Rect box = reference_box(context, node, style.transform_box);
  if (style.transform_box != ReferenceBox::kViewBox) box = inner.map_bounds(box);
  const Transform transform = style_transform(style, box) * inner;
  if (transform.inverse()) {
    std::ignore = scene.set_transform(node, transform);
  } else {
    std::ignore = scene.set_visible(node, false);
  }
}

void apply_effects(const Context& context, Node node) {
  const Style& style = context.style;
  if (style.clip_path) apply_clip_path(context, node, node);
  if (context.clipping) return;
  if (style.filter) apply_filter(context, node);
  if (style.mask_image) apply_mask(context, node, node);
  Scene& scene = context.scene();
  if (style.opacity < 1) std::ignore = scene.set_opacity(node, style.opacity);
  if (style.mix_blend_mode != BlendMode::kNormal)
    std::ignore = scene.set_blend_mode(node, style.mix_blend_mode);
  if (style.isolation == Isolation::kIsolate) std::ignore = scene.set_isolated(node, true);
  std::ignore =
      scene.set_seamless(node, context.element.own_attribute(AttributeId::kDataDruseSeamless) == "true");
}

void clip_to_rect(Scene& scene, Node node, const Rect& rect) {
  scene.add_shape(scene.add_clip(node), Path::rect(rect));
}

}  // namespace druse::svg
