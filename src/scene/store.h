#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "scene/change_log.h"
#include "scene/components.h"
#include "scene/encoding.h"

namespace druse::scene {

struct Registry;

/// Holds something made from a scene, such as its copy on the GPU, that should not outlive it.
class Follower {
 public:
  virtual ~Follower() = default;
  virtual void scene_destroyed(std::uint64_t scene_serial) = 0;
};

/// A Scene as renderers see it. Components come through functions, so that only this layer compiles EnTT.
class Store {
 public:
  Store();
  ~Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  /// Never repeats among scenes, so that caches can be keyed by it.
  std::uint64_t serial() const { return serial_; }
  Node root() const { return root_; }
  /// Above the index of every node.
  std::size_t index_count() const;
  ChangeLog& changes() { return changes_; }
  void add_follower(std::weak_ptr<Follower> follower);

  /// Each is null when the node is gone or has no such component.
  const Links* links(Node node) const;
  const Appearance* appearance(Node node) const;
  const Attachments* attachments(Node node) const;
  const Shape* shape(Node node) const;
  const Fill* fill(Node node) const;
  const Stroke* stroke(Node node) const;
  const HitArea* hit_area(Node node) const;

  /// The encoding for fills and solid strokes. It is dropped when the path changes, and by nothing else.
  const Encoding& encoding(Geometry geometry);
  /// Makes that encoding for each of these that has never had one, on several threads if they are large.
  /// Returns the bytes that those take.
  std::size_t encode_together(std::span<const Geometry> geometries);
  /// The encoding for a stroke of this style: the one above unless it is dashed. Those of the last few
  /// dash patterns are kept until the path changes. `metric` matters to non-scaling dashes alone: it is
  /// the map to the screen, less its rotation and uniform scale. The reference lasts until the next call.
  const Encoding& stroke_encoding(Geometry geometry, const StrokeStyle& style, const Transform& metric);
  /// The encoding in bands of the fill, or of a stroke whose widths and lengths are those under `metric`.
  /// The fill's and the last few strokes' are kept until the path changes. The reference lasts until the
  /// next call.
  const Encoding& band_encoding(Geometry geometry, const StrokeStyle* style = nullptr,
                                const Transform& metric = {});
  const Path& path(Geometry geometry) const;
  /// How many encodings have been made so far.
  std::uint64_t encode_count() const { return encode_count_; }

  Registry& registry() const { return *registry_; }

 private:
  std::unique_ptr<Registry> registry_;
  ChangeLog changes_;
  std::vector<std::weak_ptr<Follower>> followers_;
  Node root_;
  std::uint64_t serial_;
  std::uint64_t encode_count_ = 0;
};

}  // namespace druse::scene
