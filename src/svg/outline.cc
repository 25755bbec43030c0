#include "svg/outline.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "svg/bounds.h"
#include "svg/converter.h"

namespace druse::svg {

bool has_outline(const Style& style) {
  return style.outline && style.outline->line != Outline::Line::kNone && style.outline->width > 0 &&
         style.visibility == Visibility::kVisible;
}

void add_outline(const Context& context, const Rect& box) {
  if (!has_outline(context.style) || context.clipping) return;
  const Outline& outline = *context.style.outline;
  Scene& scene = context.scene();
  const Rect inner =
      box.inflated(std::max(outline.offset, -box.width / 2), std::max(outline.offset, -box.height / 2));
  const auto edge = [&](double share) {
    return Path::rect(inner.inflated(share * outline.width, share * outline.width));
  };
  Path path = edge(0).append(edge(1));
  if (outline.line == Outline::Line::kDouble) path.append(edge(1.0 / 3)).append(edge(2.0 / 3));
  const Node shape = scene.add_shape(context.parent, std::move(path));
  std::ignore = scene.set_fill(shape, Fill{outline.color.resolve(context.style), 1, FillRule::kEvenOdd});
  std::ignore = scene.set_hit_area(shape, HitArea{});
}

void renew_outline(const Context& context, Node group) {
  Scene& scene = context.scene();
  const Node content = scene.first_child(group);
  if (const Node old = scene.next_sibling(content)) std::ignore = scene.remove(old);
  if (!object_bounds(context, content)) return;
  const Node outline = scene.add_group(group);
  set_object_bounds(context, outline, std::nullopt);
  add_outline(context.under(outline),
              scene.transform(content).map_bounds(reference_box(context, content, ReferenceBox::kStrokeBox)));
}

}  // namespace druse::svg
