#include "scene/box_forest.h"

#include <cmath>

namespace druse::scene {
namespace {

double half_perimeter(const Box& box) {
  return box.empty() ? 0 : box.high.x - box.low.x + box.high.y - box.low.y;
}

}  // namespace

Box Box::mapped(const Transform& transform) const {
  if (empty()) return {};
  Box result;
  for (const Point corner : {low, high, Point{low.x, high.y}, Point{high.x, low.y}}) {
    const Point point = transform.apply(corner);
    if (!std::isfinite(point.x) || !std::isfinite(point.y)) return {};
    result = result.united({point, point});
  }
  return result;
}

BoxForest::Id BoxForest::add(const Cell& cell) {
  if (free_.empty()) {
    cells_.push_back(cell);
    return static_cast<Id>(cells_.size() - 1);
  }
  const Id id = free_.back();
  free_.pop_back();
  cells_[id] = cell;
  return id;
}

BoxForest::Id BoxForest::make_leaf(const Box& box, std::uint32_t item) {
  return add({.box = box, .item = item});
}

BoxForest::Id BoxForest::join(Id first, Id second) {
  const Id id = add({cells_[first].box.united(cells_[second].box), kNone, first, second,
                     cells_[first].leaves + cells_[second].leaves});
  return cells_[first].parent = cells_[second].parent = id;
}

BoxForest::Id BoxForest::build(std::span<Id> leaves) {
  if (leaves.empty()) return kNone;
  if (leaves.size() == 1) {
    cells_[leaves.front()].parent = kNone;
    return leaves.front();
  }
  Box centers;
  for (const Id leaf : leaves)
    centers = centers.united({cells_[leaf].box.center(), cells_[leaf].box.center()});
  const Point spread = centers.high - centers.low;
  const auto axis = spread.x >= spread.y ? &Point::x : &Point::y;
  const auto middle = leaves.begin() + std::ssize(leaves) / 2;
  std::ranges::nth_element(leaves, middle, {}, [&](Id leaf) { return cells_[leaf].box.center().*axis; });
  const Id first = build({leaves.begin(), middle});
  return join(first, build({middle, leaves.end()}));
}

void BoxForest::dissolve(Id root, std::vector<Id>& leaves) {
  if (root == kNone) return;
  if (cells_[root].leaves == 1) return leaves.push_back(root);
  free_.push_back(root);
  dissolve(cells_[root].first, leaves);
  dissolve(cells_[root].second, leaves);
}

void BoxForest::replace(Id& root, Id parent, Id old, Id fresh) {
  cells_[fresh].parent = parent;
  if (parent == kNone) {
    root = fresh;
  } else {
    (cells_[parent].first == old ? cells_[parent].first : cells_[parent].second) = fresh;
  }
}

void BoxForest::repair_from(Id& root, Id id) {
  Id lopsided = kNone;
  for (; id != kNone; id = cells_[id].parent) {
    Cell& cell = cells_[id];
    const Cell& first = cells_[cell.first];
    const Cell& second = cells_[cell.second];
    cell.box = first.box.united(second.box);
    cell.leaves = first.leaves + second.leaves;
    if (std::max(first.leaves, second.leaves) > cell.leaves - cell.leaves / 4 + 2) lopsided = id;
  }
  if (lopsided == kNone) return;
  const Id parent = cells_[lopsided].parent;
  loose_.clear();
  dissolve(lopsided, loose_);
  replace(root, parent, lopsided, build(loose_));
}

void BoxForest::insert(Id& root, Id leaf) {
  if (root == kNone) return replace(root, kNone, kNone, leaf);
  const auto cost = [&](Id id) {
    const Box& box = cells_[id].box;
    return std::pair(half_perimeter(box.united(cells_[leaf].box)) - half_perimeter(box), cells_[id].leaves);
  };
  Id sibling = root;
  while (cells_[sibling].leaves > 1) {
    const Cell& cell = cells_[sibling];
    sibling = cost(cell.first) < cost(cell.second) ? cell.first : cell.second;
  }
  const Id parent = cells_[sibling].parent;
  replace(root, parent, sibling, join(sibling, leaf));
  repair_from(root, parent);
}

void BoxForest::detach(Id& root, Id leaf) {
  const Id parent = cells_[leaf].parent;
  if (parent == kNone) {
    root = kNone;
    return;
  }
  const Cell pair = cells_[parent];
  replace(root, pair.parent, parent, pair.first == leaf ? pair.second : pair.first);
  free_.push_back(parent);
  repair_from(root, pair.parent);
}

void BoxForest::move(Id& root, Id leaf, const Box& box) {
  detach(root, leaf);
  cells_[leaf].box = box;
  insert(root, leaf);
}

}  // namespace druse::scene
