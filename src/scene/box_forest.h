#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "druse/geometry.h"

namespace druse::scene {

/// A closed rectangle, which may be a line or a point. The default holds nothing.
struct Box {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  Point low = {kInfinity, kInfinity};
  Point high = {-kInfinity, -kInfinity};

  static Box of(const Rect& rect) { return {{rect.x, rect.y}, {rect.right(), rect.bottom()}}; }

  bool empty() const { return !(low.x <= high.x && low.y <= high.y); }
  Point center() const { return empty() ? Point{} : low * 0.5 + high * 0.5; }
  Box inflated(double margin) const { return {low - Point{margin, margin}, high + Point{margin, margin}}; }
  Box united(const Box& other) const {
    return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y)},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y)}};
  }
  bool overlaps(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
  bool contains(const Box& other) const { return united(other) == *this; }
  /// The bounds of the mapped box. Empty if they are not finite.
  Box mapped(const Transform& transform) const;
  bool operator==(const Box&) const = default;
};

/// Any number of bounding volume trees in one pool. A subtree whose halves differ too much in size is built
/// again, so a tree's depth is logarithmic, and so is an edit's cost, amortised.
class BoxForest {
 public:
  using Id = std::uint32_t;
  static constexpr Id kNone = ~Id{0};

  /// A leaf keeps its id until it is freed, and starts in no tree.
  Id make_leaf(const Box& box, std::uint32_t item);
  void free_leaf(Id leaf) { free_.push_back(leaf); }
  /// Returns the root of a new tree, and reorders the leaves.
  Id build(std::span<Id> leaves);
  /// Takes a tree apart, and appends its leaves.
  void dissolve(Id root, std::vector<Id>& leaves);

  void insert(Id& root, Id leaf);
  void detach(Id& root, Id leaf);
  void move(Id& root, Id leaf, const Box& box);

  Box box(Id id) const { return id == kNone ? Box() : cells_[id].box; }
  std::uint32_t item(Id leaf) const { return cells_[leaf].item; }

  /// Calls `use(item)` for each leaf that overlaps the box.
  template <typename Use>
  void query(Id root, const Box& box, const Use& use) const {
    if (root == kNone || !cells_[root].box.overlaps(box)) return;
    const Cell& cell = cells_[root];
    if (cell.leaves == 1) return use(cell.item);
    query(cell.first, box, use);
    query(cell.second, box, use);
  }

 private:
  struct Cell {
    Box box;
    Id parent = kNone;
    Id first = kNone;
    Id second = kNone;
    std::uint32_t leaves = 1;
    std::uint32_t item = 0;
  };

  Id add(const Cell& cell);
  Id join(Id first, Id second);
  /// Puts `fresh` where `old` was, under `parent`.
  void replace(Id& root, Id parent, Id old, Id fresh);
  void repair_from(Id& root, Id id);

  std::vector<Cell> cells_;
  std::vector<Id> free_;
  std::vector<Id> loose_;
};

}  // namespace druse::scene
