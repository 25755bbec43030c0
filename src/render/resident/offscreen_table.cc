#include "render/resident/offscreen_table.h"

#include <algorithm>

namespace druse::render {

OffscreenId OffscreenTable::add(Node node, std::size_t surfaces, std::uint64_t version) {
  if (free_.empty()) {
    free_.push_back(static_cast<OffscreenId>(offscreens_.size()));
    offscreens_.emplace_back();
  }
  const OffscreenId id = free_.back();
  free_.pop_back();
  offscreens_[id] = {
      .node = node, .surfaces = std::vector<Offscreen::Surface>(surfaces), .changed_at = version};
  for (Offscreen::Surface& surface : offscreens_[id].surfaces) {
    surface.records.push_back(records_.allocate(kWordsOf<SurfaceRecord>));
    records_.write(surface.records.back(), SurfaceRecord{});
  }
  return id;
}

OffscreenId OffscreenTable::add_pattern(Node node, std::uint64_t version) {
  return patterns_[node.id] = add(node, 1, version);
}

void OffscreenTable::remove(OffscreenId id, std::uint64_t version) {
  for (const Offscreen::Surface& surface : offscreens_[id].surfaces) {
    for (const std::uint32_t record : surface.records) records_.free(record, kWordsOf<SurfaceRecord>);
  }
  if (const auto found = patterns_.find(offscreens_[id].node.id);
      found != patterns_.end() && found->second == id) {
    for (const auto& [place, use] : uses_) {
      if (shown_by(use) == id) offscreens_[place.first].changed_at = version;
    }
    patterns_.erase(found);
  }
  offscreens_[id] = {};
  free_.push_back(id);
}

OffscreenId OffscreenTable::shown_by(const OffscreenUse& use) const {
  if (use.filter != kOnTarget) return use.filter;
  const auto found = patterns_.find(use.pattern.id);
  return found != patterns_.end() ? found->second : kOnTarget;
}

std::uint64_t OffscreenTable::last_change(OffscreenId id, std::uint64_t version, std::uint32_t nesting) {
  if (nesting == kMostOffscreenNesting) return version;
  Offscreen& offscreen = offscreens_[id];
  // Marking it first ends the walk round a pattern that shows itself.
  if (std::exchange(offscreen.examined_at, version) != version) {
    offscreen.anything_changed_at = offscreen.changed_at;
    for (const auto& [place, use] : uses_in(id)) {
      const OffscreenId inner = shown_by(use);
      if (inner == kOnTarget) continue;
      offscreen.anything_changed_at =
          std::max(last_change(inner, version, nesting + 1), offscreen.anything_changed_at);
    }
  }
  return offscreen.anything_changed_at;
}

void OffscreenTable::show(OffscreenId id, std::size_t surface, SurfaceRecord record) {
  auto& [records, used] = offscreens_[id].surfaces[surface];
  if (used == records.size()) {
    auto last = records_.read<SurfaceRecord>(records.back());
    last.next = records_.allocate(kWordsOf<SurfaceRecord>);
    records_.write(records.back(), last);
    records.push_back(last.next);
  }
  record.next = used + 1 < records.size() ? records[used + 1] : 0;
  records_.write(records[used++], record);
}

void OffscreenTable::hide_the_rest() {
  for (Offscreen& offscreen : offscreens_) {
    for (auto& [records, used] : offscreen.surfaces) {
      for (const std::uint32_t address : records | std::views::drop(std::exchange(used, 0))) {
        auto record = records_.read<SurfaceRecord>(address);
        record.pass = kNone;
        records_.write(address, record);
      }
    }
  }
}

}  // namespace druse::render
