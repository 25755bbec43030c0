#include "display/damage.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "druse/filter.h"

namespace druse::display {
namespace {

constexpr std::uint64_t kFewEdits = 16;
/// For anti-aliasing, and for the resampling of filters' results.
constexpr double kFringePx = 3;

bool contains(const Rect& outer, const Rect& inner) {
  return inner.x >= outer.x && inner.y >= outer.y && inner.right() <= outer.right() &&
         inner.bottom() <= outer.bottom();
}

}  // namespace

void include(std::optional<Rect>& total, const Rect& part) {
  const bool finite = std::isfinite(part.x + part.y + part.width + part.height);
  const Rect& safe = finite ? part : fe::kEverywhere;
  total = total ? total->united(safe) : safe;
  // With one edge far away, x + width loses the other to rounding, so pad by a few ulps of the size.
  total = total->inflated(1e-15 * total->width, 1e-15 * total->height);
}

void propagate_bounds(ItemTable& items, const Item& item) {
  for (const Item* at = &item; at->bounds && at->role == scene::Role::kChild;) {
    Item& parent = *items.find(at->parent);
    const Rect mapped = at->transform.map_bounds(*at->bounds);
    // A filtered item's bounds are its region, whatever it holds.
    if (parent.filter != kOnTarget || (parent.bounds && contains(*parent.bounds, mapped))) return;
    include(parent.bounds, mapped);
    at = &parent;
  }
}

void DamageTracker::begin_version() { areas_[++version_ % areas_.size()].reset(); }

void DamageTracker::note_reach_px(double reach_px) { reach_px_ = std::max(reach_px_, reach_px); }

void DamageTracker::add(const ItemTable& items, Node root, const Item& item) {
  std::optional<Rect> area = item.bounds;
  for (const Item* at = &item; at != nullptr;) {
    const Item* parent = items.find(at->role == scene::Role::kPattern ? root : at->parent);
    assert(parent != nullptr || at->role == scene::Role::kRoot);
    if (at->role == scene::Role::kRoot || (at->role == scene::Role::kChild && parent->filter == kOnTarget)) {
      if (area) area = at->transform.map_bounds(*area);
    } else {
      // A change in a filter, a clip, a mask or a pattern can show anywhere in what that applies to.
      area = parent->bounds;
    }
    at = parent;
  }
  if (area) include(areas_[version_ % areas_.size()], *area);
}

void DamageTracker::add_edits(const ItemTable& items, Node root, const scene::ChangeLog& log,
                              scene::ChangeLog::Cursor begin, scene::ChangeLog::Cursor end) {
  const Item& top = *items.find(root);
  const std::optional<Rect>& damage = areas_[version_ % areas_.size()];
  const Rect whole = top.transform.map_bounds(top.bounds.value_or(Rect{}));
  // Edits are sampled in strides, so that those spread over the whole scene soon reach the early exit below.
  const std::uint64_t stride = (end - begin) / kFewEdits + 1;
  // Measuring the other edits costs more than it can save past half of the scene, or past less of it if
  // they are many.
  const std::uint64_t parts = 2 + stride / kFewEdits;
  const double least_share = 1.0 / static_cast<double>(parts);
  for (auto first = begin; first != begin + stride; ++first) {
    if (first != begin && damage && damage->width * damage->height > least_share * whole.width * whole.height)
      return add(items, root, top);
    for (auto cursor = first; cursor < end; cursor += stride) {
      if (const Item* item = items.find(log.at(cursor).node)) add(items, root, *item);
    }
  }
}

double DamageTracker::margin_px(double pixel_ratio) const {
  return kFringePx + reach_px_ * std::max(pixel_ratio, 1.0);
}

Rect DamageTracker::damage_px(std::uint64_t since, const View& view) const {
  assert(since <= version_);
  if (version_ - since > areas_.size()) return fe::kEverywhere;
  std::optional<Rect> total;
  for (std::uint64_t version = since + 1; version <= version_; ++version) {
    if (const std::optional<Rect>& area = areas_[version % areas_.size()])
      include(total, view.transform.map_bounds(*area));
  }
  const double margin = margin_px(view.pixel_ratio);
  return total ? total->inflated(margin, margin) : Rect{};
}

}  // namespace druse::display
