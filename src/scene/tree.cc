#include "scene/tree.h"

#include <algorithm>
#include <vector>

#include "scene/registry.h"

namespace druse::scene {
namespace {

void unlink(Registry& registry, Node node) {
  const Links& links = get(registry.links, node);
  if (links.role == Role::kChild) {
    Links& parent = get(registry.links, links.parent);
    (links.previous ? get(registry.links, links.previous).next : parent.first_child) = links.next;
    (links.next ? get(registry.links, links.next).previous : parent.last_child) = links.previous;
  } else if (Attachments* owner = find(registry.attachments, links.parent)) {
    if (owner->clip == node) owner->clip = {};
    if (owner->mask == node) owner->mask = {};
    // The other sources keep their numbers.
    std::ranges::replace(owner->filter_sources, node, Node{});
  }
}

void link(Registry& registry, Node node, Node before) {
  Links& links = get(registry.links, node);
  Links& owner = get(registry.links, links.parent);
  Node& backward = before ? get(registry.links, before).previous : owner.last_child;
  links.next = before;
  links.previous = std::exchange(backward, node);
  (links.previous ? get(registry.links, links.previous).next : owner.first_child) = node;
}

}  // namespace

Node create_node(Store& store, Role role, Node parent, Node before) {
  Registry& registry = store.registry();
  const auto node = registry.create<Node>();
  registry.appearances.emplace(entity_of(node));
  Links& links = registry.links.emplace(entity_of(node));
  links.parent = parent;
  links.role = role;
  if (role == Role::kChild) link(registry, node, before);
  store.changes().admit(index_of(node));
  store.changes().record(node, Change::kInserted);
  return node;
}

void relink(Registry& registry, Node node, Node before) {
  unlink(registry, node);
  link(registry, node, before);
}

void destroy_subtree(Store& store, Node node) {
  Registry& registry = store.registry();
  unlink(registry, node);
  store.changes().record(node, Change::kRemoved);

  std::vector<Node> pending = {node};
  while (!pending.empty()) {
    const Node next = pending.back();
    pending.pop_back();
    if (!next) continue;
    for (Node child = get(registry.links, next).first_child; child; child = get(registry.links, child).next) {
      pending.push_back(child);
    }
    if (const Attachments* attachments = find(registry.attachments, next)) {
      pending.insert(pending.end(), {attachments->clip, attachments->mask});
      pending.insert(pending.end(), attachments->filter_sources.begin(), attachments->filter_sources.end());
    }
    if (find(registry.shapes, next) != nullptr) detach_geometry(registry, next);
    registry.entities.destroy(entity_of(next));
  }
}

void attach_geometry(Registry& registry, Node shape, Geometry geometry) {
  Shape& user = get(registry.shapes, shape);
  user.geometry = geometry;
  user.previous_user = {};
  user.next_user = std::exchange(get(registry.outlines, geometry).first_user, shape);
  if (user.next_user) get(registry.shapes, user.next_user).previous_user = shape;
}

void detach_geometry(Registry& registry, Node shape) {
  const Shape& user = get(registry.shapes, shape);
  (user.previous_user ? get(registry.shapes, user.previous_user).next_user
                      : get(registry.outlines, user.geometry).first_user) = user.next_user;
  if (user.next_user) get(registry.shapes, user.next_user).previous_user = user.previous_user;
  destroy_if_unused(registry, user.geometry);
}

void destroy_if_unused(Registry& registry, Geometry geometry) {
  const Outline& outline = get(registry.outlines, geometry);
  if (!outline.held && !outline.first_user) registry.entities.destroy(entity_of(geometry));
}

}  // namespace druse::scene
