// A bare Scene. Nodes cross as their 64-bit handles, and many of them as a BigUint64Array.
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "binding.h"
#include "druse/hit_tester.h"
#include "hit_options.h"
#include "members.h"
#include "picture.h"
#include "scene_paths.h"
#include "scene_properties.h"
#include "values.h"

namespace druse::web {
namespace {

using Handles = std::vector<std::uint64_t>;

struct BareScene final : Content {
  BareScene() : Content(std::make_shared<Scene>()) {}

  /// It is made for the first question, so that a scene which gets none keeps no index.
  std::optional<HitTester> hit_tester;
};

val handles_to_js(const Handles& handles) {
  return host().call<val>("copyOf", val(emscripten::typed_memory_view(handles.size(), handles.data())));
}

[[noreturn]] void refuse(std::string message) { raise({ErrorCode::kInvalidArgument, std::move(message)}); }

Node present(const BareScene& bare, std::uint64_t handle) {
  if (!bare.scene->contains({handle})) refuse("this node has been removed");
  return {handle};
}

Handles present(const BareScene& bare, const val& array, bool as_shapes) {
  Handles handles = numbers_from<std::uint64_t>(array);
  for (std::size_t index = 0; index < handles.size(); ++index) {
    const Node node = {handles[index]};
    if (as_shapes ? bare.scene->is_shape(node) : bare.scene->contains(node)) continue;
    refuse((handles.size() == 1 ? "this node" : "node " + std::to_string(index) + " of the array") +
           (bare.scene->contains(node) ? " is a group, and only a shape has paints and a hit area"
                                       : " has been removed"));
  }
  return handles;
}

/// Takes back the nodes of a call that fails halfway, as on bad path data or a lack of memory.
struct Additions {
  Scene& scene;
  Handles handles = {};

  ~Additions() {
    for (const std::uint64_t handle : handles) std::ignore = scene.remove({handle});
  }
};

/// Adds a shape for each of `paths`, or else `count` instances of `geometry`, or else a group.
val add(BareScene& bare, std::uint64_t parent_handle, const val& what, const val& settings) {
  Scene& scene = *bare.scene;
  const Node parent = present(bare, parent_handle);
  const Node before = has(what, "before") ? Node{what["before"].as<std::uint64_t>()} : Node{};
  const Properties properties(scene, settings);
  const std::uint32_t count = count_of(what, "count");

  Additions added = {scene};
  added.handles.reserve(count);
  const auto keep = [&added](Node node) {
    if (!node) refuse("before must be a child of this group");
    added.handles.push_back(node.id);
  };
  if (has(what, "paths")) {
    for_each_path(what["paths"],
                  [&](Path&& path) { keep(scene.add_shape(parent, std::move(path), before)); });
  } else if (has(what, "geometry")) {
    const Geometry geometry = {what["geometry"].as<std::uint64_t>()};
    while (added.handles.size() < count) keep(scene.add_shape(parent, geometry, before));
  } else {
    keep(scene.add_group(parent, before));
  }
  properties.apply(scene, added.handles);
  return handles_to_js(std::exchange(added.handles, {}));
}

void set(BareScene& bare, const val& nodes, const val& settings) {
  const Properties properties(*bare.scene, settings);
  properties.apply(*bare.scene, present(bare, nodes, properties.needs_shapes()));
}

void set_transform(BareScene& bare, std::uint64_t node, const val& matrix) {
  checked(bare.scene->set_transform(present(bare, node), transform_from(matrix)));
}

void remove_nodes(BareScene& bare, const val& nodes) {
  const Handles handles = present(bare, nodes, false);
  for (const std::uint64_t handle : handles) {
    if (Node{handle} == bare.scene->root()) refuse("the root of a scene cannot be removed");
  }
  for (const std::uint64_t handle : handles) {
    // It may have gone with one before it.
    if (bare.scene->contains({handle})) checked(bare.scene->remove({handle}));
  }
}

std::uint64_t root(BareScene& bare) { return bare.scene->root().id; }
std::uint64_t add_pattern(BareScene& bare) { return bare.scene->add_pattern().id; }
std::uint64_t add_clip(BareScene& bare, std::uint64_t node) {
  return bare.scene->add_clip(present(bare, node)).id;
}
std::uint64_t add_mask(BareScene& bare, std::uint64_t node, int mode) {
  return bare.scene->add_mask(present(bare, node), static_cast<MaskMode>(mode)).id;
}

std::uint64_t add_geometry(BareScene& bare, const val& path) {
  return bare.scene->add_geometry(path_from(path)).id;
}
void release_geometry(BareScene& bare, std::uint64_t geometry) { checked(bare.scene->release({geometry})); }
void set_geometry_path(BareScene& bare, std::uint64_t geometry, const val& path) {
  checked(bare.scene->set_path(Geometry{geometry}, path_from(path)));
}
void set_path(BareScene& bare, std::uint64_t shape, const val& path) {
  checked(bare.scene->set_path(present(bare, shape), path_from(path)));
}

bool contains(BareScene& bare, std::uint64_t node) { return bare.scene->contains({node}); }
bool is_shape(BareScene& bare, std::uint64_t node) { return bare.scene->is_shape({node}); }

/// In the order of `Query` in native.ts.
enum class Query : std::uint8_t {
  kParent,
  kChildren,
  kTransform,
  kWorldTransform,
  kOpacity,
  kVisible,
  kBounds,
  kLocalBounds
};

val query(BareScene& bare, std::uint64_t handle, int what) {
  const Scene& scene = *bare.scene;
  const Node node = present(bare, handle);
  Handles found;
  switch (static_cast<Query>(what)) {
    case Query::kTransform: return to_js(scene.transform(node));
    case Query::kWorldTransform: return to_js(scene.world_transform(node));
    case Query::kOpacity: return val(scene.opacity(node));
    case Query::kVisible: return val(scene.visible(node));
    case Query::kBounds: return to_js(scene.stroke_bounds(node, scene.world_transform(node)));
    case Query::kLocalBounds: return to_js(scene.bounds(node));
    case Query::kParent:
      if (const Node parent = scene.parent(node)) found.push_back(parent.id);
      break;
    case Query::kChildren:
      for (Node child = scene.first_child(node); child; child = scene.next_sibling(child))
        found.push_back(child.id);
      break;
  }
  return handles_to_js(found);
}

/// The shapes in `box`, or else those at `point`.
val hit_test(BareScene& bare, const val& question) {
  HitTester& tester = bare.hit_tester ? *bare.hit_tester : bare.hit_tester.emplace(*bare.scene);
  const HitOptions options = hit_options_from(question);
  std::vector<Node> shapes;
  if (has(question, "box")) {
    tester.in_box(rect_from(question["box"]), box_rule_from(question), shapes, options);
  } else if (flag_of(question, "all")) {
    tester.all_at(point_from(question["point"]), shapes, options);
  } else if (const Node topmost = tester.at(point_from(question["point"]), options)) {
    shapes.push_back(topmost);
  }
  Handles handles;
  for (const Node shape : shapes) handles.push_back(shape.id);
  return handles_to_js(handles);
}

std::unique_ptr<BareScene> create_scene() { return std::make_unique<BareScene>(); }

std::unique_ptr<SharedImage> create_shared_image(const val& picture) {
  return std::make_unique<SharedImage>(std::make_shared<const Image>(image_from(picture)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(scene) {
  emscripten::class_<SharedImage>("SharedImage");
  emscripten::class_<BareScene, emscripten::base<Content>>("Scene")
      .function("root", guarded<root>)
      .function("add", guarded<add>)
      .function("addPattern", guarded<add_pattern>)
      .function("addClip", guarded<add_clip>)
      .function("addMask", guarded<add_mask>)
      .function("addGeometry", guarded<add_geometry>)
      .function("releaseGeometry", guarded<release_geometry>)
      .function("setGeometryPath", guarded<set_geometry_path>)
      .function("setPath", guarded<set_path>)
      .function("set", guarded<set>)
      .function("setTransform", guarded<set_transform>)
      .function("remove", guarded<remove_nodes>)
      .function("contains", guarded<contains>)
      .function("isShape", guarded<is_shape>)
      .function("query", guarded<query>)
      .function("hitTest", guarded<hit_test>);
  emscripten::function("createScene", guarded<create_scene>);
  emscripten::function("createSharedImage", guarded<create_shared_image>);
}

}  // namespace druse::web
