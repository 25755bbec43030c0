// The part of Residence that knows which area of the scene an edit can have changed.

#include <algorithm>
#include <cmath>

#include "druse/filter.h"
#include "render/resident/residence.h"

namespace druse::render {
namespace {

constexpr std::uint64_t kFewEdits = 16;

void include(std::optional<Rect>& total, const Rect& part) {
  const bool finite = std::isfinite(part.x + part.y + part.width + part.height);
  const Rect& safe = finite ? part : fe::kEverywhere;
  total = total ? total->united(safe) : safe;
  // A far edge rounds the width, and with it the near edge.
  total = total->inflated(1e-15 * total->width, 1e-15 * total->height);
}

bool contains(const Rect& outer, const Rect& inner) {
  return inner.x >= outer.x && inner.y >= outer.y && inner.right() <= outer.right() &&
         inner.bottom() <= outer.bottom();
}

Point narrowed(const std::array<float, 4>& wide) {
  return {double{wide[0]} + wide[2], double{wide[1]} + wide[3]};
}

}  // namespace

Transform Residence::written_transform(const Slot& slot) const {
  const Affine map = arenas_.records.read<NodeRecord>(slot.record).transform;
  const Point x = narrowed(map.x_axis);
  const Point y = narrowed(map.y_axis);
  const Point origin = narrowed(map.translation);
  return {x.x, x.y, y.x, y.y, origin.x, origin.y};
}

void Residence::measure(Slot& slot) {
  if (slot.filter != kOnTarget) {
    // A result's pixels reach a little past its region, and further if it is drawn at a low resolution.
    const Rect& region = store_.attachments(slot.node)->filter->region;
    slot.bounds = region.inflated(std::abs(region.width) / 16, std::abs(region.height) / 16);
    return;
  }
  if (store_.shape(slot.node) == nullptr) return;
  slot.bounds.reset();
  for (const std::uint32_t draw : slot.draws) {
    if (draw != kNone) include(slot.bounds, draws_.bounds(draw));
  }
}

void Residence::raise_bounds(const Slot& slot, const Transform& transform) {
  for (const Slot* at = &slot; at->bounds && at->role == scene::Role::kChild;) {
    Slot& parent = *find(at->parent);
    const Rect mapped =
        (at == &slot ? transform : store_.appearance(at->node)->transform).map_bounds(*at->bounds);
    if (parent.filter != kOnTarget || (parent.bounds && contains(*parent.bounds, mapped))) return;
    include(parent.bounds, mapped);
    at = &parent;
  }
}

void Residence::add_damage(const Slot& slot) {
  std::optional<Rect> area = slot.bounds;
  for (const Slot* at = &slot; at != nullptr;) {
    const Slot* parent = find(at->role == scene::Role::kPattern ? store_.root() : at->parent);
    if (at->role == scene::Role::kRoot || (at->role == scene::Role::kChild && parent->filter == kOnTarget)) {
      if (area) area = written_transform(*at).map_bounds(*area);
    } else {
      // A change in a filter, a clip, a mask or a pattern can show anywhere in what that applies to.
      area = parent->bounds;
    }
    at = parent;
  }
  if (area) include(damage_[version_ % damage_.size()], *area);
}

void Residence::add_damage(scene::ChangeLog::Cursor end) {
  const Slot& root = *find(store_.root());
  const std::optional<Rect>& damage = damage_[version_ % damage_.size()];
  const Rect whole = written_transform(root).map_bounds(root.bounds.value_or(Rect{}));
  // In strides, so that edits which are spread over the scene soon show it.
  const std::uint64_t stride = (end - cursor_) / kFewEdits + 1;
  // Measuring the other edits costs more than it can save past half of the scene, or past less of it if
  // they are many.
  const std::uint64_t parts = 2 + stride / kFewEdits;
  const double least_share = 1.0 / static_cast<double>(parts);
  for (auto first = cursor_; first != cursor_ + stride; ++first) {
    if (first != cursor_ && damage &&
        damage->width * damage->height > least_share * whole.width * whole.height)
      return add_damage(root);
    for (auto cursor = first; cursor < end; cursor += stride) {
      if (const Slot* slot = find(store_.changes().at(cursor).node)) add_damage(*slot);
    }
  }
}

void Residence::begin_version() { damage_[++version_ % damage_.size()].reset(); }

Rect Residence::damage_px(std::uint64_t since, const Transform& view, double pixel_ratio) const {
  if (version_ - since > damage_.size()) return fe::kEverywhere;
  std::optional<Rect> total;
  for (std::uint64_t version = since + 1; version <= version_; ++version) {
    if (const std::optional<Rect>& area = damage_[version % damage_.size()])
      include(total, view.map_bounds(*area));
  }
  const double margin = 3 + reach_px_ * std::max(pixel_ratio, 1.0);
  return total ? total->inflated(margin, margin) : Rect{};
}

}  // namespace druse::render
