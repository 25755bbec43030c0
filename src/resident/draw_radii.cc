#include "resident/draw_radii.h"

#include <algorithm>
#include <numbers>

namespace druse::resident {

void DrawRadii::reset(const display::Item& item) {
  items_.resize(list_.items().size());
  hosts_.resize(list_.offscreens().size());
  items_[scene::index_of(item.node)] = 0;
  if (item.role == scene::Role::kPattern) hosts_[item.host] = 0;
  if (item.filter != display::kOnTarget) hosts_[item.filter] = 0;
}

void DrawRadii::add_draw(const display::Item& item, double radius) {
  if (item.filter == display::kOnTarget) return raise(item, radius);
  hosts_[item.filter] = std::max(hosts_[item.filter], radius);
}

void DrawRadii::raise(const display::Item& item, double radius) {
  for (const display::Item* at = &item; radius > 0;) {
    float& own = items_[scene::index_of(at->node)];
    own = std::max(own, static_cast<float>(radius));
    radius = own * at->transform.max_scale();
    at = list_.items().find(at->parent);
    if (at == nullptr || at->host != item.host) {
      hosts_[item.host] = std::max(hosts_[item.host], radius);
      return;
    }
    if (static_cast<float>(radius) <= items_[scene::index_of(at->node)]) return;
  }
}

double DrawRadii::largest_px(display::OffscreenId host, double scale, double pixel_ratio) const {
  // The shaders' measure of a scale is up to √2 times the true one.
  return 1.01 * (hosts_[host] * scale * std::numbers::sqrt2 + list_.damage().reach_px() * pixel_ratio);
}

}  // namespace druse::resident
