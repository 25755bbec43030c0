#include "svg/bounds.h"

#include "scene/components.h"
#include "svg/cache.h"
#include "svg/converter.h"

namespace druse::svg {
namespace {

/// False once the load has failed.
bool spend_on_paths(const Context& context, Node node) {
  const Scene& scene = context.scene();
  const Path* path = scene.path(node);
  bool going = context.converter.report().spend_items(context.element, path != nullptr ? path->size() : 1);
  for (Node child = scene.first_child(node); going && child; child = scene.next_sibling(child))
    going = spend_on_paths(context, child);
  return going;
}

}  // namespace

const ObjectBoundsCache::Entry* ObjectBoundsCache::find(Node node) const {
  const auto found = by_index.find(scene::index_of(node));
  return found != by_index.end() && found->second.node == node ? &found->second : nullptr;
}

std::optional<Rect> object_bounds(const Context& context, Node node) {
  ObjectBoundsCache& stated = context.converter.cache().object_bounds;
  ++stated.read_count;
  if (const ObjectBoundsCache::Entry* entry = stated.find(node)) return entry->bounds;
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

std::optional<Rect> stroke_bounds(const Context& context, Node node, const Transform& transform) {
  return spend_on_paths(context, node) ? context.scene().stroke_bounds(node, transform) : std::nullopt;
}

void set_object_bounds(const Context& context, Node node, const std::optional<Rect>& bounds) {
  context.converter.cache().object_bounds.by_index[scene::index_of(node)] = {node, bounds};
}

void copy_object_bounds(Converter& converter, Node from, Node to) {
  ObjectBoundsCache& stated = converter.cache().object_bounds;
  stated.by_index.erase(scene::index_of(to));
  if (const ObjectBoundsCache::Entry* entry = stated.find(from))
    stated.by_index[scene::index_of(to)] = {to, entry->bounds};
}

Rect reference_box(const Context& context, Node node, ReferenceBox box) {
  if (box == ReferenceBox::kViewBox) return {0, 0, context.viewport.width, context.viewport.height};
  const std::optional<Rect> fill = object_bounds(context, node);
  const std::optional<Rect> stroke = box == ReferenceBox::kStrokeBox ? stroke_bounds(context, node) : fill;
  return fill && stroke ? fill->united(*stroke) : Rect{};
}

}  // namespace druse::svg
