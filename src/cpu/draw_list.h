#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "cpu/box_index.h"
#include "cpu/draw.h"
#include "display/picture_plan.h"
#include "render/outline_encoder.h"

namespace druse::cpu {

/// A display list's draws, each with its place, its layer and its paint worked out. It points into the
/// scene's encodings, so it is drawn only straight after an update.
class DrawList {
 public:
  /// An item's place among the layers of its surface.
  struct Nesting {
    std::uint32_t layer = display::kNone;        ///< The innermost one: the item itself, if it is a layer.
    std::uint32_t outer_layer = display::kNone;  ///< The innermost one around the item.
    std::uint32_t depth = 0;                     ///< The number of layers.

    bool operator==(const Nesting&) const = default;
  };

  DrawList(display::DisplayList& list, scene::Store& store, Memory& memory);

  /// Returns the number of paths that it encoded. `view` is what non-scaling dashes are measured under.
  std::uint64_t update(const display::Changes& changes, const Transform& view);
  /// Paints a use with `pixels`, which show `picture`. With null, nothing of it is drawn.
  void bind(const display::OffscreenUse& use, const display::Picture* picture, const Pixels& pixels);

  // These append draws in paint order.
  /// At least those on the target that reach the area, which is in the scene's space.
  void find_on_target(const Rect& area, Buffer<BoxIndex::Hit>& hits, Buffer<BoxIndex::Hit>& scratch) const {
    index_.find(area, hits, scratch);
  }
  void find_in(display::OffscreenId offscreen, std::uint32_t surface, Buffer<BoxIndex::Hit>& hits) const;

  display::DisplayList& list() const { return list_; }
  /// Above the index of every draw.
  std::size_t size() const { return draws_.size(); }
  Draw& operator[](std::uint32_t draw) { return draws_[draw]; }
  /// Draw::chunks.size(), without touching the draw.
  std::uint32_t chunk_count(std::uint32_t draw) const { return chunk_counts_[draw]; }
  const Nesting& nesting(std::uint32_t item) const { return states_[state_indices_[item]].context.nesting; }
  std::uint64_t bytes() const;

 private:
  /// What an item passes on to those in it.
  struct Context {
    Transform to_host;
    Nesting nesting;
    bool is_hidden = false;

    bool operator==(const Context&) const = default;
  };
  struct ItemState {
    Context context;
    std::array<std::uint32_t, 3> draws = {display::kNone, display::kNone, display::kNone};  ///< By Part.
  };

  const ItemState& state_of(Node node) const { return states_[state_indices_[scene::index_of(node)]]; }
  ItemState& state_of(Node node) { return states_[state_indices_[scene::index_of(node)]]; }
  std::uint32_t create_draw();
  void destroy_draw(std::uint32_t& draw);
  void add(std::span<const std::uint32_t> items);
  void apply(const display::Item& item, unsigned kinds);
  void write_outlines(const display::Item& item);
  void write_centerline(std::uint32_t index, const encoding::Encoding& encoded);
  void write_brushes(const display::Item& item);
  void write_paint(Draw& draw, const display::Brush& brush);
  void release_image(DrawPaint* paint);
  /// Returns whether that changed what the item passes on.
  bool write_places(const display::Item& item);

  display::DisplayList& list_;
  Memory& memory_;
  render::OutlineEncoder outlines_;
  std::vector<std::uint32_t> state_indices_;  ///< By item, whose indices have gaps.
  std::vector<ItemState> states_;
  std::vector<std::uint32_t> free_states_;
  std::vector<Draw> draws_;
  std::vector<std::uint32_t> chunk_counts_;
  std::vector<std::uint32_t> free_draws_;
  std::span<const std::byte> last_points_;  ///< Of the draw that this update wrote last.
  std::uint64_t last_shape_ = 0;
  BoxIndex index_;  ///< Of the visible draws on the target.
  std::unordered_map<const Image*, std::shared_ptr<MipLevels>> images_;
};

}  // namespace druse::cpu
