// Keeps the resident tree's structure in step with the scene's.
#include "render/resident/residence.h"

#include <algorithm>
#include <numbers>
#include <span>
#include <utility>

#include "scene/bands.h"

namespace druse::render {

using scene::Change;
using scene::Role;

Residence::Residence(scene::Store& store, Backend backend, std::uint64_t max_arena_bytes)
    : store_(store),
      banded_(backend == Backend::kSlug),
      cursor_(store.changes().catch_up()),
      arenas_(max_arena_bytes) {}

const Residence::Slot* Residence::find(Node node) const {
  const std::uint32_t index = scene::index_of(node);
  return node && index < slots_.size() && slots_[index].node == node ? &slots_[index] : nullptr;
}

void Residence::update(const Transform& view) {
  const bool view_changed = std::exchange(view_, view) != view;
  const scene::ChangeLog::Cursor end = store_.changes().catch_up();
  if (slots_.empty()) {
    build();
  } else if (cursor_ != end) {
    follow(end);
    follow_dash_metrics();
  } else if (view_changed) {
    follow_dash_metrics();
  }
  cursor_ = end;
}

void Residence::build() {
  // Geometries take indices too, so this is more than enough. What stays untouched costs no memory.
  slots_.reserve(store_.index_count());
  arenas_.records.reserve(store_.index_count() * kWordsOf<NodeRecord>);
  insert(store_.root());

  std::vector<Geometry> geometries;
  for (const Mark mark : inserted_) {
    const Slot& slot = slot_of(mark);
    const scene::Shape* shape = mark % 2 == 0 && !banded_ ? store_.shape(slot.node) : nullptr;
    if (shape == nullptr) continue;
    if (store_.fill(slot.node) != nullptr) geometries.push_back(shape->geometry);
    const Stroke* stroke = store_.stroke(slot.node);
    if (stroke != nullptr && stroke->style.width > 0 && stroke->style.dashes.empty())
      geometries.push_back(shape->geometry);
  }
  draws_.reserve(geometries.size(), store_.encode_together(geometries));
  write_inserted();
}

void Residence::follow(scene::ChangeLog::Cursor end) {
  begin_version();
  add_damage(end);
  restructure(end);
  for (auto cursor = cursor_; cursor != end; ++cursor) {
    prefetch(cursor, end);
    const auto [node, kinds] = store_.changes().at(cursor);
    if (Slot* slot = find(node)) write(*slot, kinds);
  }
  write_inserted();
  add_damage(end);
}

// Edited nodes lie far apart, so each would else wait for memory several times over.
void Residence::prefetch(scene::ChangeLog::Cursor cursor, scene::ChangeLog::Cursor end) const {
  constexpr std::uint64_t kLead = 4;
  if (end - cursor <= 2 * kLead) return;
  if (const std::uint32_t index = scene::index_of(store_.changes().at(cursor + 2 * kLead).node);
      index < slots_.size()) {
    __builtin_prefetch(&slots_[index]);
    __builtin_prefetch(&slots_[index].look);
  }
  const Slot* slot = find(store_.changes().at(cursor + kLead).node);
  if (slot == nullptr) return;
  arenas_.records.prefetch(slot->record);
  arenas_.records.prefetch(slot->record + kWordsOf<NodeRecord> - 1);
  for (const std::uint32_t draw : slot->draws) {
    if (draw != kNone) draws_.prefetch(draw);
  }
}

void Residence::restructure(scene::ChangeLog::Cursor end) {
  const scene::ChangeLog& log = store_.changes();
  // Removals go first, since new nodes reuse the indices of old ones.
  for (auto cursor = cursor_; cursor != end; ++cursor) {
    const auto [node, kinds] = log.at(cursor);
    const Slot* slot = (kinds & (Change::kRemoved | Change::kFilter)) != 0 ? find(node) : nullptr;
    if (slot == nullptr) continue;
    // Gaining or losing a surface moves the whole subtree, so it is built again.
    const std::size_t surfaces = slot->filter != kOnTarget ? offscreens_[slot->filter].surfaces.size() : 0;
    if (store_.links(node) == nullptr || surfaces != surfaces_wanted(*slot)) remove(node);
  }
  for (auto cursor = cursor_; cursor != end; ++cursor) {
    const auto [node, kinds] = log.at(cursor);
    // A pattern waits until something is painted with it.
    const scene::Links* links =
        (kinds & (Change::kInserted | Change::kFilter)) != 0 ? store_.links(node) : nullptr;
    if (links != nullptr && (links->role != Role::kPattern || (kinds & Change::kFilter) != 0)) insert(node);
  }
  write_inserted();
}

std::size_t Residence::surfaces_wanted(const Slot& slot) const {
  const scene::Attachments* attachments = store_.attachments(slot.node);
  return attachments != nullptr && attachments->filter && !slot.in_clip
             ? 1 + attachments->filter_sources.size()
             : 0;
}

void Residence::remove(Node node) {
  const Slot& top = *find(node);
  offscreens_[top.host].changed_at = version_;
  restructured_.push_back(top.parent);
  // Closing marks come innermost first, so nothing is released before what lies in it.
  for (Mark mark = opening(node); mark != order_.next(closing(node)); mark = order_.next(mark)) {
    if (mark % 2 == 1) release(slot_of(mark));
  }
  order_.erase(opening(node), closing(node));
}

void Residence::release(Slot& slot) {
  destroy_draw(slot, 0);
  destroy_draw(slot, 1);
  if (slot.filter != kOnTarget) {
    const Offscreen& offscreen = offscreens_[slot.filter];
    offscreens_.remove_use(slot.host, offscreen.result_draw);
    draws_.destroy(offscreen.result_draw);
    arenas_.records.free(offscreen.result_node, kWordsOf<NodeRecord>);
    arenas_.records.free(slot.content_record, kWordsOf<NodeRecord>);
    offscreens_.remove(slot.filter, version_);
  }
  if (slot.role == Role::kPattern) offscreens_.remove(slot.host, version_);
  arenas_.records.free(slot.record, kWordsOf<NodeRecord>);
  if (slot.blends) --blending_nodes_;
  if (slot.isolated) --isolated_nodes_;
  slot = {};
}

void Residence::insert(Node node) {
  const scene::Links* links = store_.links(node);
  if (links == nullptr || find(node) != nullptr) return;
  const Slot* parent = find(links->parent);
  if (links->parent && parent == nullptr) return;
  if (links->role == Role::kFilterSource && parent->filter == kOnTarget) return;

  // New siblings go in together, which spreads their labels evenly.
  Node first = node;
  Node previous = links->previous;
  for (; previous && find(previous) == nullptr; previous = store_.links(previous)->previous) first = previous;
  Mark after = order_.previous(parent != nullptr ? closing(links->parent) : OrderList::kTail);
  if (links->role == Role::kChild) after = previous ? closing(previous) : opening(links->parent);

  const std::size_t start = inserted_.size();
  for (Node next = first; next && find(next) == nullptr; next = store_.links(next)->next) adopt_subtree(next);
  order_.insert(after, std::span(inserted_).subspan(start), moved_);
  offscreens_[find(node)->host].changed_at = version_;
  restructured_.push_back(links->parent);
}

void Residence::adopt_subtree(Node top) {
  const auto enter = [this](Node node) {
    if (!node) return;
    adopt(node);
    walk_.push_back(opening(node));
  };
  enter(top);
  while (!walk_.empty()) {
    const Mark mark = walk_.back();
    walk_.pop_back();
    inserted_.push_back(mark);
    if (mark % 2 == 1) continue;

    const Node node = slot_of(mark).node;
    walk_.push_back(closing(node));
    if (const scene::Attachments* attachments = store_.attachments(node)) {
      if (slot_of(mark).filter != kOnTarget) std::ranges::for_each(attachments->filter_sources, enter);
      enter(attachments->mask);
      enter(attachments->clip);
    }
    const auto first = static_cast<std::ptrdiff_t>(walk_.size());
    for (Node child = store_.links(node)->first_child; child; child = store_.links(child)->next) enter(child);
    std::reverse(walk_.begin() + first, walk_.end());
  }
}

void Residence::adopt(Node node) {
  const scene::Links& links = *store_.links(node);
  if (scene::index_of(node) >= slots_.size()) slots_.resize(scene::index_of(node) + 1);
  Slot& slot = slots_[scene::index_of(node)];
  slot = {.node = node,
          .parent = links.parent,
          .record = arenas_.records.allocate(kWordsOf<NodeRecord>),
          .role = links.role};
  const auto draw_in = [&](OffscreenId host, std::size_t surface) {
    slot.host = host;
    slot.surface = offscreens_[host].surfaces[surface].records.front();
  };

  const Slot* parent = find(links.parent);
  if (parent != nullptr) slot.depth = parent->depth + 1;
  depth_ = std::max(depth_, slot.depth);
  if (links.role == Role::kPattern) {
    draw_in(offscreens_.add_pattern(node, version_), 0);
  } else if (links.role == Role::kFilterSource) {
    const std::vector<Node>& sources = store_.attachments(links.parent)->filter_sources;
    draw_in(parent->filter, 1 + static_cast<std::size_t>(std::ranges::find(sources, node) - sources.begin()));
  } else if (parent != nullptr) {
    const bool is_child = links.role == Role::kChild;
    slot.parent_record = is_child ? parent->content_record : parent->record;
    slot.in_clip = is_child ? parent->in_clip : links.role == Role::kClip;
    slot.host = parent->host;
    slot.surface = parent->surface;
    if (is_child && parent->filter != kOnTarget) draw_in(parent->filter, 0);
  }

  slot.content_record = slot.record;
  const std::size_t surfaces = surfaces_wanted(slot);
  if (surfaces == 0) return;
  static const scene::Encoding kUnitSquare = scene::encode(Path::rect({0, 0, 1, 1}));
  static const scene::Encoding kUnitSquareInBands = scene::encode_bands(Path::rect({0, 0, 1, 1}));
  slot.filter = offscreens_.add(node, surfaces, version_);
  slot.content_record = arenas_.records.allocate(kWordsOf<NodeRecord>);
  Offscreen& offscreen = offscreens_[slot.filter];
  offscreen.result_node = arenas_.records.allocate(kWordsOf<NodeRecord>);
  offscreen.result_draw = draws_.create();
  arenas_.records.write(
      slot.content_record,
      NodeHeader{.flags = NodeHeader::kIdentity, .surface = offscreen.surfaces.front().records.front()});
  arenas_.records.write(offscreen.result_node, NodeHeader{.parent = slot.record, .surface = slot.surface});
  draws_.set_outline(offscreen.result_draw, banded_ ? kUnitSquareInBands : kUnitSquare, 0);
  draws_.set_filter_result(offscreen.result_draw, offscreen.result_node);
  offscreens_.set_use(
      slot.host, offscreen.result_draw,
      {.node = node, .filter = slot.filter, .result = draws_.paint(offscreen.result_draw).result_address()});
}

void Residence::write_inserted() {
  while (true) {
    for (const Node pattern : wanted_patterns_) insert(pattern);
    wanted_patterns_.clear();
    if (inserted_.empty()) break;
    for (const Mark mark : inserted_) {
      if (mark % 2 == 0) write(slot_of(mark), Change::kAppearance | Change::kShape);
    }
    inserted_.clear();
  }
  for (const Mark mark : moved_) write_keys(slot_of(mark));
  moved_.clear();
  // What a clip holds decides how its owner is drawn.
  for (const Node parent : restructured_) {
    for (Slot* slot = find(parent); slot != nullptr; slot = slot->in_clip ? find(slot->parent) : nullptr) {
      write_node(*slot);
      raise_extent(*slot, slot->extent);
    }
  }
  restructured_.clear();
}

std::uint64_t Residence::bytes() {
  std::uint64_t total = images_.bytes();
  for (const Arena* arena : arenas_.all()) total += arena->buffer().size();
  return total;
}

double Residence::largest_radius_px(OffscreenId host, double scale, double pixel_ratio) {
  // The GPU's measure of a scale is up to √2 times the true one.
  return 1.01 * (offscreens_[host].extent * scale * std::numbers::sqrt2 + reach_px_ * pixel_ratio);
}

void Residence::for_each_draw(const std::function<void(std::uint32_t, const Transform&)>& use) const {
  std::vector<Transform> open(1);
  const Mark last = closing(store_.root());
  for (Mark mark = opening(store_.root()); mark != order_.next(last); mark = order_.next(mark)) {
    const Slot& slot = slot_of(mark);
    if (mark % 2 == 1) {
      open.pop_back();
    } else if ((arenas_.records.read<NodeHeader>(slot.record).flags & NodeHeader::kHidden) != 0) {
      mark = closing(slot.node);
    } else {
      open.push_back(open.back() * written_transform(slot));
      for (const std::uint32_t draw : slot.draws) {
        if (draw != kNone) use(draw, open.back());
      }
    }
  }
}

std::optional<Transform> Residence::transform_in(OffscreenId host, Node node) const {
  Transform total;
  for (const Slot* slot = find(node); slot != nullptr && slot->host == host; slot = find(slot->parent)) {
    const scene::Appearance& appearance = *store_.appearance(slot->node);
    if (!appearance.visible || appearance.opacity == 0) return std::nullopt;
    total = appearance.transform * total;
  }
  return total;
}

}  // namespace druse::render
