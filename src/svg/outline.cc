#include "svg/outline.h"

#include "svg/bounds.h"
#include "svg/text/html/decoration.h"

namespace druse::svg {

bool has_outline(const Style& style) {
  const Outline* outline = style.outline.get();
  return outline != nullptr && outline->line != BorderStyle::kNone && outline->line != BorderStyle::kHidden &&
         outline->width > 0 && style.visibility == Visibility::kVisible;
}

void remove_outline(Scene& scene, Node group) {
  if (const Node old = scene.next_sibling(scene.first_child(group))) std::ignore = scene.remove(old);
}

void add_outline(const Context& context, Node group) {
  Scene& scene = context.scene();
  const Node content = scene.first_child(group);
  if (context.clipping || !object_bounds(context, content)) return;
  const Node outline = scene.add_group(group);
  set_object_bounds(context, outline, std::nullopt);
  const Rect box = reference_box(context, content, ReferenceBox::kStrokeBox);
  html::paint_box_outline(context.under(outline), {scene.transform(content).map_bounds(box)});
}

}  // namespace druse::svg
