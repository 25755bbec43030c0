#include "svg/bounds.h"

#include <unordered_map>

#include "svg/converter.h"

namespace druse::svg {
namespace {

struct StatedBounds {
  std::unordered_map<std::uint64_t, std::optional<Rect>> by_node;
};

}  // namespace

std::optional<Rect> object_bounds(const Context& context, Node node) {
  const auto& stated = context.converter.state<StatedBounds>().by_node;
  if (const auto found = stated.find(node.id); found != stated.end()) return found->second;
  const Scene& scene = context.scene();
  const Path* path = scene.path(node);
  Report& report = context.converter.report();
  report.spend_items(context.element, path != nullptr ? path->size() : 1);
  if (report.failed()) return std::nullopt;
  if (path != nullptr) return path->bounds();
  std::optional<Rect> total;
  for (Node child = scene.first_child(node); child; child = scene.next_sibling(child)) {
    const std::optional<Rect> own = scene.visible(child) ? object_bounds(context, child) : std::nullopt;
    if (!own) continue;
    const Rect bounds = scene.transform(child).map_bounds(*own);
    total = total ? total->united(bounds) : bounds;
  }
  return total;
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
