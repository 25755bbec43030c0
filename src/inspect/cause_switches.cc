#include "inspect/cause_switches.h"

#include <tuple>
#include <utility>

#include "scene/revision.h"

namespace druse::inspect {
namespace {

/// Translucent, since an opaque colour would also save drawing what lies under it.
constexpr Color kPlainColor = {0.5F, 0.5F, 0.5F, 0.5F};

/// Swaps the paint of a shape's fill or stroke with `paint`.
template <typename FillOrStroke>
FillOrStroke repainted(FillOrStroke painted, Paint& paint) {
  std::swap(painted.paint, paint);
  return painted;
}

}  // namespace

CauseSwitches::~CauseSwitches() {
  while (!taken_.empty()) set(*taken_.begin()->first, true);
}

void CauseSwitches::set(const Cause& cause, bool on) {
  if (on != taken_.contains(&cause)) return;
  std::vector<Value>& values = taken_.try_emplace(&cause, cause.uses.size()).first->second;
  for (std::size_t index = 0; index < values.size(); ++index)
    exchange(cause.kind, cause.uses[index], values[index], on);
  if (on) taken_.erase(&cause);
}

// Only the one field is exchanged, since a workload or another cause may have changed the others meanwhile.
// The setters fail only for a stale node, and nothing is removed while a document is profiled.
void CauseSwitches::exchange(Cause::Kind kind, Cause::Use use, Value& value, bool on) {
  using enum Cause::Kind;
  const Node node = use.node;
  switch (kind) {
    case kFilter:
      if (!on) value = scene_.filter(node);
      std::ignore = scene_.set_filter(node, on ? std::get<std::shared_ptr<const Filter>>(value) : nullptr);
      return;
    case kMask:
    case kClip: return scene::set_attached(scene_, node, on);
    case kPattern: {
      Paint& paint = on ? std::get<Paint>(value) : value.emplace<Paint>(kPlainColor);
      std::ignore = use.is_stroke ? scene_.set_stroke(node, repainted(*scene_.stroke(node), paint))
                                  : scene_.set_fill(node, repainted(*scene_.fill(node), paint));
      return;
    }
    case kDashing: {
      Stroke stroke = *scene_.stroke(node);
      stroke.style.dashes.swap(on ? std::get<std::vector<double>>(value)
                                  : value.emplace<std::vector<double>>());
      std::ignore = scene_.set_stroke(node, std::move(stroke));
      return;
    }
    case kMarker:
    case kText:
    case kClass: std::ignore = scene_.set_visible(node, (hiding_counts_[node.id] += on ? -1 : 1) == 0);
  }
}

}  // namespace druse::inspect
