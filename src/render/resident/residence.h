#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "druse/backend.h"
#include "render/resident/arena.h"
#include "render/resident/draw_table.h"
#include "render/resident/image_heap.h"
#include "render/resident/offscreen_table.h"
#include "render/resident/order_list.h"
#include "scene/store.h"

namespace druse::render {

/// One scene's copy on the GPU. It follows the scene's change log, and rewrites only the records of
/// the nodes named there. residence.cc keeps the tree's structure, node_writer.cc the records, and
/// damage.cc the areas that edits touch.
class Residence {
 public:
  /// A node's Appearance without its transform.
  struct Look {
    static Look of(const scene::Appearance& appearance) {
      return {appearance.opacity, appearance.blend_mode, appearance.visible, appearance.isolated};
    }

    float opacity = 1;
    BlendMode blend_mode = BlendMode::kNormal;
    bool visible = true;
    bool isolated = false;

    bool operator==(const Look&) const = default;
  };

  /// What is resident of one node.
  struct Slot {
    Node node;  ///< Empty when free.
    Node parent;
    Node clip_shape;  ///< The one shape of its clip, if that needs no layer.
    std::uint32_t record = 0;
    std::uint32_t content_record = 0;  ///< Differs for a filtered node, whose content has a surface.
    std::uint32_t parent_record = 0;
    std::uint32_t surface = 0;
    std::uint32_t depth = 0;
    OffscreenId host = kOnTarget;
    OffscreenId filter = kOnTarget;
    std::array<std::uint32_t, 2> draws = {kNone, kNone};  ///< Its fill and its stroke.
    /// In its own space, all that it paints, but for what reach_px_ covers. A group's never shrink.
    std::optional<Rect> bounds;
    float extent = 0;  ///< In its own space, at least the radius of any draw under it. It never falls.
    Look look;
    scene::Role role = scene::Role::kChild;
    bool in_clip = false;
    bool blends = false;
    bool isolated = false;

    OffscreenId content_host() const { return filter != kOnTarget ? filter : host; }
    /// One draw cannot overlap itself, so it takes its node's opacity and saves a layer.
    bool paints_with_opacity() const {
      return filter == kOnTarget && (draws[0] == kNone) != (draws[1] == kNone);
    }
  };

  /// The store must outlive every call, but not the destructor.
  Residence(scene::Store& store, Backend backend, std::uint64_t max_arena_bytes);
  Residence(const Residence&) = delete;
  Residence& operator=(const Residence&) = delete;

  /// False when the log has moved on too far, and a new Residence is needed.
  bool can_update() const { return store_.changes().reaches(cursor_); }
  /// `view` matters only to non-scaling strokes: to their dashes, and in bands to their outlines.
  /// It stops short once an arena is past its limit, and the residence is then of no use.
  void update(const Transform& view);
  /// Whether none of it has reached the GPU yet.
  bool is_new() const { return arenas_.records.buffer().size() == 0; }
  /// Rises whenever the picture may have changed.
  std::uint64_t version() const { return version_; }
  /// The pixels that can differ between that version and this one.
  Rect damage_px(std::uint64_t since, const Transform& view, double pixel_ratio) const;

  /// Null unless the node is resident.
  const Slot* find(Node node) const;
  /// Calls `use` with each draw in the tree that is not hidden, and the map from its node's space to the
  /// scene's. What is filtered counts as drawn in place.
  void for_each_draw(const std::function<void(std::uint32_t, const Transform&)>& use) const;
  const DrawTable& draws() const { return draws_; }
  scene::Store& store() const { return store_; }
  Arenas& arenas() { return arenas_; }
  const Arenas& arenas() const { return arenas_; }
  ImageHeap& images() { return images_; }
  OffscreenTable& offscreens() { return offscreens_; }
  std::uint64_t bytes();

  /// Whether a stroke has ever been left out, because bands cannot hold all its dashes.
  bool lacks_dashes() const { return lacks_dashes_; }
  /// The most ancestors that any node has had.
  std::uint32_t depth() const { return depth_; }
  bool has_blend_modes() const { return blending_nodes_ != 0; }
  bool has_layers() const { return isolated_nodes_ != 0; }
  /// Anything but plain colours.
  bool has_paints() const { return draws_.has_paints(); }
  /// At least the radius in pixels of any draw in `host`, seen at this scale.
  double largest_radius_px(OffscreenId host, double scale, double pixel_ratio);
  /// From the node's own space to that of `host`, in which it or its content lies. Nothing if it is hidden.
  std::optional<Transform> transform_in(OffscreenId host, Node node) const;

 private:
  using Mark = OrderList::Mark;

  static Mark opening(Node node) { return OrderList::kFirstMark + 2 * scene::index_of(node); }
  static Mark closing(Node node) { return opening(node) + 1; }
  const Slot& slot_of(Mark mark) const { return slots_[(mark - OrderList::kFirstMark) / 2]; }
  Slot& slot_of(Mark mark) { return const_cast<Slot&>(std::as_const(*this).slot_of(mark)); }
  Slot* find(Node node) { return const_cast<Slot*>(std::as_const(*this).find(node)); }

  // Structure.
  void build();
  void follow(scene::ChangeLog::Cursor end);
  void restructure(scene::ChangeLog::Cursor end);
  void prefetch(scene::ChangeLog::Cursor cursor, scene::ChangeLog::Cursor end) const;
  std::size_t surfaces_wanted(const Slot& slot) const;
  void remove(Node node);
  void release(Slot& slot);
  void insert(Node node);
  void adopt_subtree(Node top);
  void adopt(Node node);
  void write_inserted();

  // Records.
  void write(Slot& slot, unsigned kinds);
  void write_node(Slot& slot);
  void write_move(Slot& slot, const Transform& transform);
  void write_keys(const Slot& slot);
  void choose_clip_shape(Slot& slot);
  LayerOperation operation_of(const Slot& slot) const;
  void write_outlines(Slot& slot);
  void write_paints(const Slot& slot);
  void note_pattern(const Slot& slot, bool on_stroke, const Paint& paint);
  void destroy_draw(Slot& slot, std::size_t which);
  void raise_extent(Slot& slot, double extent);
  Transform dash_metric(Node node) const;
  void follow_dash_metrics();

  // Damage. It is taken from the records, once before an update writes them and once after.
  void begin_version();
  Transform written_transform(const Slot& slot) const;
  void measure(Slot& slot);
  void raise_bounds(const Slot& slot, const Transform& transform);
  void add_damage(const Slot& slot);
  void add_damage(scene::ChangeLog::Cursor end);

  scene::Store& store_;
  bool banded_;  ///< Outlines are encoded for the slug back end.
  bool lacks_dashes_ = false;
  scene::ChangeLog::Cursor cursor_;
  std::uint64_t version_ = 1;

  Arenas arenas_;
  ImageHeap images_;
  DrawTable draws_{arenas_, images_};
  OffscreenTable offscreens_{arenas_.records};
  OrderList order_;
  std::vector<Slot> slots_;  ///< By the index of the node.
  std::uint32_t depth_ = 0;
  std::size_t blending_nodes_ = 0;
  std::size_t isolated_nodes_ = 0;
  double reach_px_ = 0;                         ///< Of the strokes whose width is in pixels.
  std::array<std::optional<Rect>, 16> damage_;  ///< A ring of the last versions, in the scene's space.

  /// The shapes with non-scaling dashes, and the metric that each was measured under.
  std::map<std::uint32_t, Transform> dash_metrics_;
  Transform view_;

  // Work that an update has found, kept for its memory.
  std::vector<Mark> inserted_;
  std::vector<Mark> moved_;
  std::vector<Mark> walk_;
  std::vector<Node> restructured_;
  std::vector<Node> wanted_patterns_;
};

}  // namespace druse::render
