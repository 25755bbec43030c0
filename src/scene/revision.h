#pragma once

#include <functional>
#include <vector>

#include "druse/scene.h"

/// For a layer that builds part of a scene again, and wants renderers to see only what differs.
namespace druse::scene {

/// If the two subtrees have the same structure, gives each node of `old` the values of its twin in `fresh`,
/// calls `paired` with the two, and removes `fresh`. Otherwise it changes nothing and returns false.
bool revise(Scene& scene, Node old, Node fresh, const std::function<void(Node old, Node fresh)>& paired);
/// Moves a node that no renderer has seen yet to just under its sibling `before`.
void place_before(Scene& scene, Node fresh, Node before);
/// Takes away a node's filter, clip and mask.
void remove_effects(Scene& scene, Node node);
/// Takes a clip or a mask from its owner without destroying it, or gives it back. It must be given back
/// before the owner is removed or gets another.
void set_attached(Scene& scene, Node clip_or_mask, bool attached);

/// Null once the geometry is gone.
const Path* path_of(const Scene& scene, Geometry geometry);
/// The content of every pattern that a shape is painted with, with repeats.
std::vector<Node> patterns_in_use(const Scene& scene);

}  // namespace druse::scene
