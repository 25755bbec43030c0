#include "svg/bounds.h"

#include <unordered_map>

#include "svg/converter.h"

namespace druse::svg {
namespace {

struct StatedBounds {
  std::unordered_map<std::uint64_t, std::optional<Rect>> by_node;
};

std::optional<Rect> bounds_under(const Context& context, const StatedBounds& stated, Node node,
                                 const Transform& transform) {
  if (const auto found = stated.by_node.find(node.id); found != stated.by_node.end()) {
    return found->second.transform([&](const Rect& bounds) { return transform.map_bounds(bounds); });
  }
  const Scene& scene = context.scene();
  const Path* path = scene.path(node);
  Report& report = context.converter.report();
  report.spend_items(context.element, path != nullptr ? path->size() : 1);
  if (report.failed()) return std::nullopt;
  if (path != nullptr) return path->bounds(transform);
  std::optional<Rect> total;
  for (Node child = scene.first_child(node); child; child = scene.next_sibling(child)) {
    if (!scene.visible(child)) continue;
    const std::optional<Rect> bounds =
        bounds_under(context, stated, child, transform * scene.transform(child));
    if (bounds) total = total ? total->united(*bounds) : *bounds;
  }
  return total;
}

}  // namespace

std::optional<Rect> object_bounds(const Context& context, Node node) {
  return bounds_under(context, context.converter.state<StatedBounds>(), node, {});
}

void set_object_bounds(const Context& context, Node node, const std::optional<Rect>& bounds) {
  context.converter.state<StatedBounds>().by_node[node.id] = bounds;
}

Rect reference_box(const Context& context, Node node, ReferenceBox box) {
  if (box == ReferenceBox::kViewBox) return {0, 0, context.viewport.width, context.viewport.height};
  const std::optional<Rect> fill = object_bounds(context, node);
  const std::optional<Rect> stroke =
      box == ReferenceBox::kStrokeBox ? context.scene().stroke_bounds(node) : fill;
  return fill && stroke ? fill->united(*stroke) : Rect{};
}

}  // namespace druse::svg
