#pragma once

#include <cstdint>
#include <map>
#include <ranges>
#include <unordered_map>
#include <utility>
#include <vector>

#include "druse/node.h"
#include "render/resident/arena.h"

namespace druse::render {

/// An index into an OffscreenTable.
using OffscreenId = std::uint32_t;
/// Stands for the target, where all else is drawn.
inline constexpr OffscreenId kOnTarget = 0;
/// Filters and patterns are followed by recursion, and no deeper than this.
inline constexpr std::uint32_t kMostOffscreenNesting = 1024;

/// Content that is drawn into a picture of its own first: that of a filtered node, or of a pattern.
struct Offscreen {
  /// A chain of SurfaceRecords, of which the first `used` belong to the present frame.
  struct Surface {
    std::vector<std::uint32_t> records;
    std::uint32_t used = 0;
  };

  Node node;
  /// For a filter, SourceGraphic and then the numbered sources. Empty when the entry is free.
  std::vector<Surface> surfaces;
  /// The scene's version when its own content last changed, and when any that shows in it did.
  std::uint64_t changed_at = 0;
  std::uint64_t anything_changed_at = 0;
  std::uint64_t examined_at = 0;
  /// In its own space, at least the radius of its largest draw.
  double extent = 0;
  /// It has held a shape or an image that is drawn without smoothing.
  bool has_hard_edges = false;
  /// For a filter: the node record and the draw that show its result.
  std::uint32_t result_node = 0;
  std::uint32_t result_draw = kNone;
};

/// A draw that is painted with an Offscreen's picture.
struct OffscreenUse {
  Node node;
  OffscreenId filter = kOnTarget;  ///< Else it is a pattern, on the node's fill or stroke.
  bool on_stroke = false;
  Node pattern;
  Rect bounds;               ///< For a pattern: what the draw can cover, in the node's space.
  std::uint32_t result = 0;  ///< The address of the draw's ResultRecord.
};

/// Which offscreens a scene has, and which of them show in which.
class OffscreenTable {
 public:
  explicit OffscreenTable(Arena& records) : records_(records), offscreens_(1) {}

  OffscreenId add(Node node, std::size_t surfaces, std::uint64_t version);
  OffscreenId add_pattern(Node node, std::uint64_t version);
  void remove(OffscreenId id, std::uint64_t version);

  Offscreen& operator[](OffscreenId id) { return offscreens_[id]; }
  std::size_t size() const { return offscreens_.size(); }
  /// kOnTarget when the use's pattern is not in the scene.
  OffscreenId shown_by(const OffscreenUse& use) const;
  /// The version in which anything that shows in the offscreen last changed.
  std::uint64_t last_change(OffscreenId id, std::uint64_t version, std::uint32_t nesting = 0);

  void set_use(OffscreenId host, std::uint32_t draw, const OffscreenUse& use) { uses_[{host, draw}] = use; }
  void remove_use(OffscreenId host, std::uint32_t draw) { uses_.erase({host, draw}); }
  std::size_t use_count() const { return uses_.size(); }
  /// Pairs of (host, draw) and the use.
  auto uses_in(OffscreenId host) const {
    return std::ranges::subrange(uses_.lower_bound({host, 0}), uses_.lower_bound({host + 1, 0}));
  }

  /// Adds a pass to those that draw this surface in the present frame.
  void show(OffscreenId id, std::size_t surface, SurfaceRecord record);
  /// Takes every surface out of the passes that it was not shown in since the last call.
  void hide_the_rest();

 private:
  Arena& records_;
  std::vector<Offscreen> offscreens_;
  std::vector<OffscreenId> free_;
  std::unordered_map<std::uint64_t, OffscreenId> patterns_;  ///< By their nodes.
  std::map<std::pair<OffscreenId, std::uint32_t>, OffscreenUse> uses_;
};

}  // namespace druse::render
