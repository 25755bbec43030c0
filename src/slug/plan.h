#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "resident/residence.h"
#include "slug/pass.layout.h"

namespace druse::slug {

/// A stretch of the instances, and of the layers that lie in it.
struct Content {
  std::uint32_t first_instance = 0;
  std::uint32_t end_instance = 0;
  std::uint32_t first_layer = 0;
  std::uint32_t end_layer = 0;
  std::uint32_t levels = 0;  ///< Textures that its layers need at once.
  Rect bounds;               ///< Of what is visible, in the space of its surface.
  /// For a whole surface: sums over its instances' footprints, the second times the square of each one's
  /// diagonal.
  double work_per_pixel = 0;
  double work_by_size = 0;
};

/// A node that is drawn into a texture of its own. The layers inside it follow it.
struct Layer {
  enum class Kind : std::uint8_t {
    kUnneeded,  ///< Its content can be drawn in place after all.
    kOver,
    kBlend,  ///< It reads the backdrop.
    kMask,
    kClip,  ///< One that is no rectangle.
  };

  Content content;
  std::uint32_t node_record = 0;
  Kind kind = Kind::kUnneeded;

  /// Such layers come last in their owner.
  bool masks() const { return kind == Kind::kMask || kind == Kind::kClip; }
};

/// A scene in paint order: a list of instances, each a draw and its rectangular clip, and the layers over
/// stretches of that list. The view has no part in it. Hidden draws are listed too, so that only a change
/// of structure moves an instance.
///
/// The clips and then the instances fill the residence's `jobs`, which bands have no other use for.
class Plan {
 public:
  /// Where an instance lies in the space of its surface, and what it costs there. A hidden one costs nothing.
  struct Footprint {
    Rect bounds;
    double work_per_pixel = 0;
  };

  explicit Plan(resident::Residence& residence) : residence_(residence), list_(residence.list()) {}

  /// Walks the scene again if the residence has changed. The scene must be as the last update found it.
  void update();

  const Content& content(display::OffscreenId id, std::size_t surface = 0) const {
    return surfaces_[first_surfaces_[id] + surface];
  }
  std::span<const Layer> layers() const { return layers_; }
  std::span<const Footprint> footprints() const { return footprints_; }
  std::uint32_t depth() const { return list_.depth(); }
  /// The most levels that the content of any filter or pattern needs.
  std::uint32_t offscreen_levels() const { return offscreen_levels_; }
  /// Whether some fill is seamless, so that all is drawn in multisampled layers.
  bool has_seamless() const { return has_seamless_; }
  bool has_clip_layers() const { return has_clip_layers_; }
  /// The element of `jobs` that holds the first instance.
  std::uint32_t instance_offset() const;

 private:
  /// A node whose content is being listed.
  struct Visit {
    Transform to_surface;
    std::uint32_t clip = 0;
    std::array<Node, 3> pending = {};  ///< Its next child, its clip and its mask.
    Content content;
    const display::Item* item = nullptr;  ///< Null at the top of a surface.
    bool masks = false;                   ///< It is a mask or a clip.
    bool masked = false;                  ///< It has one that is a layer.
    bool holds_blends = false;
    bool hidden = false;  ///< It or an ancestor.

    bool may_need_layer() const { return masks || item->compositing.is_layer; }
  };

  Content list_surface(Node top, bool content_only);
  void begin(Visit& visit) const;
  void enter(Node node);
  void leave();
  void add_content(const display::Item& item, Visit& visit);
  void add_instance(std::uint32_t draw, const Rect& bounds, Visit& visit);
  /// Narrows the visit's clip to the node's own, if the two leave one rectangle.
  bool fold_clip(const display::Item& item, Visit& visit);
  void write();

  resident::Residence& residence_;
  const display::DisplayList& list_;
  std::uint64_t revision_ = 0;
  std::vector<Instance> instances_;
  std::vector<Footprint> footprints_;  ///< For each instance.
  std::vector<Transform> clips_;  ///< Each maps its surface's space so that what shows is the unit square.
  std::vector<Layer> layers_;
  std::vector<Content> surfaces_;
  std::vector<std::uint32_t> first_surfaces_;  ///< By offscreen.
  std::uint32_t offscreen_levels_ = 0;
  bool has_seamless_ = false;
  bool has_clip_layers_ = false;
  std::vector<Visit> stack_;
};

}  // namespace druse::slug
