// The parts of Scene that only read it.

#include <utility>
#include <vector>

#include "druse/scene.h"
#include "geometry/stroke_bounds.h"
#include "scene/store.h"

namespace druse {
namespace {

template <typename Component, typename Value>
Value member_or_default(const Component* component, Value Component::* member) {
  return component != nullptr ? component->*member : Component{}.*member;
}

std::optional<Rect> shape_bounds(const Scene& scene, Node shape, const Transform& transform,
                                 bool with_stroke) {
  const Path& path = *scene.path(shape);
  const Stroke* stroke = with_stroke ? scene.stroke(shape) : nullptr;
  if (stroke == nullptr) return path.bounds(transform);
  if (stroke->style.non_scaling)
    return geometry::stroke_bounds(path.transformed(transform), stroke->style, {});
  return geometry::stroke_bounds(path, stroke->style, transform);
}

std::optional<Rect> subtree_bounds(const Scene& scene, Node top, const Transform& outer, bool with_stroke) {
  if (scene.is_shape(top)) return shape_bounds(scene, top, outer, with_stroke);
  std::optional<Rect> total;
  std::vector<std::pair<Node, Transform>> groups = {{top, outer}};
  while (!groups.empty()) {
    const auto [group, group_transform] = groups.back();
    groups.pop_back();
    for (Node child = scene.first_child(group); child; child = scene.next_sibling(child)) {
      if (!scene.visible(child)) continue;
      const Transform transform = group_transform * scene.transform(child);
      if (!scene.is_shape(child)) {
        groups.emplace_back(child, transform);
      } else if (const auto bounds = shape_bounds(scene, child, transform, with_stroke)) {
        total = total ? total->united(*bounds) : *bounds;
      }
    }
  }
  return total;
}

}  // namespace

bool Scene::contains(Node node) const { return store_->links(node) != nullptr; }

bool Scene::is_shape(Node node) const { return store_->shape(node) != nullptr; }

Node Scene::parent(Node node) const { return member_or_default(store_->links(node), &scene::Links::parent); }

Node Scene::first_child(Node node) const {
  return member_or_default(store_->links(node), &scene::Links::first_child);
}

Node Scene::next_sibling(Node node) const {
  return member_or_default(store_->links(node), &scene::Links::next);
}

Transform Scene::transform(Node node) const {
  return member_or_default(store_->appearance(node), &scene::Appearance::transform);
}

Transform Scene::world_transform(Node node) const {
  Transform world;
  for (; node; node = parent(node)) world = transform(node) * world;
  return world;
}

float Scene::opacity(Node node) const {
  return member_or_default(store_->appearance(node), &scene::Appearance::opacity);
}

bool Scene::visible(Node node) const {
  const scene::Appearance* appearance = store_->appearance(node);
  return appearance != nullptr && appearance->visible;
}

Geometry Scene::geometry(Node shape) const {
  return member_or_default(store_->shape(shape), &scene::Shape::geometry);
}

std::shared_ptr<const Filter> Scene::filter(Node node) const {
  const scene::Attachments* attachments = contains(node) ? store_->attachments(node) : nullptr;
  return attachments != nullptr ? attachments->filter : nullptr;
}

const Fill* Scene::fill(Node shape) const { return store_->fill(shape); }

const Stroke* Scene::stroke(Node shape) const { return store_->stroke(shape); }

std::optional<Rect> Scene::bounds(Node node, const Transform& transform) const {
  return subtree_bounds(*this, node, transform, false);
}

std::optional<Rect> Scene::stroke_bounds(Node node, const Transform& transform) const {
  return subtree_bounds(*this, node, transform, true);
}

}  // namespace druse
