#include "svg/edit/updater.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/excerpt.h"
#include "base/format.h"
#include "base/try.h"
#include "scene/revision.h"
#include "scene/store.h"
#include "svg/bounds.h"
#include "svg/cache.h"
#include "svg/effects.h"
#include "svg/switch.h"

namespace druse::svg {
namespace {

/// Ancestors come before their descendants, and the order does not depend on addresses.
void sort_by_depth(std::vector<const Element*>& elements) {
  std::vector<std::tuple<std::uint32_t, std::uint64_t, const Element*>> keyed;
  keyed.reserve(elements.size());
  for (const Element* element : elements) keyed.emplace_back(element->depth(), element->serial(), element);
  std::ranges::sort(keyed);
  std::ranges::copy(std::views::elements<2>(keyed), elements.begin());
}

}  // namespace

Status Updater::load(std::string_view bytes, const std::string& name, const std::filesystem::path& folder) {
  const LoadOptions& options = converter_.options();
  Report& report = converter_.report();
  if (!report.allowance(Limit::kBytes).spend(bytes.size()))
    return std::unexpected(report.refuse(Limit::kBytes, {name}));
  DRUSE_TRY(converter_.open(bytes, name, {options.resources_dir.empty() ? folder : options.resources_dir}));
  if (!options.only_id.empty()) {
    const Element* only = file().dom.find(options.only_id);
    if (only == nullptr) {
      return fail(ErrorCode::kInvalidArgument,
                  formatted("no element has the id {}", excerpt(options.only_id)), {name});
    }
    converter_.draw_only(*only);
  }
  std::ignore = scene_.set_seamless(scene_.root(), options.seamless);
  root_ = convert_root(converter_, file(), scene_.root());
  scene_.store().set_page(root_.size);
  return report.status(name);
}

void Updater::mark(const Element& element, Staleness staleness) {
  spreading_.emplace_back(&element, staleness);
  spread_marks();
}

void Updater::mark_referrers(std::string_view id) {
  queue_referrers(id);
  spread_marks();
}

void Updater::queue_referrers(std::string_view id) {
  // They look the id up again when they are converted, so a cycle of references ends here.
  for (const Element* referrer : converter_.take_referrers(id)) {
    if (referrer->is_attached()) spreading_.emplace_back(referrer, Staleness::kOwn);
  }
}

void Updater::spread_marks() {
  const auto forget = [this](const Element& element) {
    converter_.cache().invalidate(scene_, element);
    if (const std::optional<std::string_view> id = element.id()) queue_referrers(*id);
  };
  while (!spreading_.empty()) {
    auto [element, staleness] = spreading_.back();
    spreading_.pop_back();
    if (staleness != Staleness::kContent && file().styler->inherits_reset_properties()) {
      staleness = Staleness::kDescendants;
    }
    const Element& unit = unit_of(*element);
    const bool passes_on = &unit == element && (staleness != Staleness::kContent || placement(unit).content);
    Staleness& noted = stale_.try_emplace(&unit, Staleness::kContent).first->second;
    noted = std::max(noted, passes_on ? staleness : Staleness::kOwn);

    for (const Element* outer = element->parent(); outer != nullptr; outer = outer->parent()) forget(*outer);
    for (const Element* inner = element; inner != nullptr;
         inner = staleness == Staleness::kDescendants ? inner->following(element) : nullptr) {
      forget(*inner);
      if (staleness != Staleness::kContent) converter_.forget_style(*inner);
    }
  }
}

const Element& Updater::unit_of(const Element& element) const {
  const Element* unit = &element;
  while (unit->parent() != nullptr && !placement(*unit->parent()).content) unit = unit->parent();
  return *unit;
}

void Updater::withdraw(const Element& element) {
  mark(element, Staleness::kDescendants);
  mark(*element.parent(), Staleness::kContent);
  if (placement(element).node && &unit_of(element) == &element)
    std::ignore = scene_.remove(placement(element).node);
  unplace(element);
}

void Updater::unplace(const Element& top) {
  for (const Element* inner = &top; inner != nullptr; inner = inner->following(&top)) {
    converter_.placements().of(*inner) = {};
    if (!stale_.empty()) stale_.erase(inner);
  }
}

Status Updater::refresh() {
  const Element& root = file().dom.root();
  if (stale_.empty() && !sheets_changed_) return {};
  converter_.restart();
  if (std::exchange(sheets_changed_, false)) {
    converter_.reload_sheets();
    mark(root, Staleness::kDescendants);
  }

  std::vector<const Element*> units;
  std::vector<const Element*> holders;
  for (const auto& [unit, staleness] : stale_) {
    units.push_back(unit);
    holders.push_back(staleness == Staleness::kContent ? unit : unit->parent());
  }
  sort_by_depth(units);
  for (const Element* unit : units) {
    if (const auto found = stale_.find(unit); found != stale_.end()) update(*unit, found->second);
  }
  refit(holders);
  converter_.cache().collect_garbage(scene_);
  // Work was cut short all over the document, so the next call starts from the style sheets.
  sheets_changed_ = converter_.report().failed();
  return converter_.report().status(file().dom.file_name());
}

void Updater::update(const Element& element, Staleness staleness) {
  stale_.erase(&element);
  if (staleness == Staleness::kContent) return;
  if (element.parent() == nullptr) return rebuild_root();
  if (staleness == Staleness::kAppearance && placement(element).updates_in_place)
    return update_in_place(element, staleness);
  if (!stays_a_group(element)) return rebuild(element);
  for (const Element* child = element.first_child(); staleness == Staleness::kDescendants && child != nullptr;
       child = child->next_sibling()) {
    update(*child, staleness);
  }
  update_in_place(element, Staleness::kOwn);
}

bool Updater::stays_a_group(const Element& element) {
  if ((element.tag() != Tag::kG && element.tag() != Tag::kA) || !placement(element).updates_in_place)
    return false;
  const Display display = converter_.document_style(element).display;
  return display != Display::kNone && display != Display::kContents &&
         passes_conditions(element, converter_.options());
}

Context Updater::place_of(const Element& element) {
  const Element& parent = *element.parent();
  return {converter_, parent, converter_.document_style(parent), placement(parent).content,
          placement(parent).viewport};
}

void Updater::update_in_place(const Element& element, Staleness staleness) {
  const Context outer = place_of(element);
  const auto style = std::make_unique<const Style>(converter_.style(element, outer.style));
  const Context context = outer.at(element, *style);
  const Placement placed = placement(element);
  const Node node = placed.node;
  std::ignore = scene_.set_transform(node, Transform::translate(placed.offset.x, placed.offset.y));
  std::ignore = scene_.set_visible(node, true);
  std::ignore = scene_.set_opacity(node, style->opacity);
  if (staleness == Staleness::kAppearance)
    return converter_.apply_transform_and_effects(context, node, false);
  scene::remove_effects(scene_, node);
  std::ignore = scene_.set_blend_mode(node, BlendMode::kNormal);
  std::ignore = scene_.set_isolated(node, false);
  converter_.apply_transform_and_effects(context, node, true);
}

void Updater::rebuild(const Element& element) {
  const Node old = placement(element).node;
  if (old) unplace(element);
  const Node fresh = converter_.convert(element, place_of(element));
  const Node before = old || !fresh ? old : node_after(element);
  if (before != fresh) scene::place_before(scene_, fresh, before);
  replace(old, fresh);
}

/// It looks both ways, so that siblings which all appear at once each find a neighbour soon.
Node Updater::node_after(const Element& element) const {
  const Element* earlier = element.previous_sibling();
  for (const Element* later = element.next_sibling(); later != nullptr; later = later->next_sibling()) {
    if (const Node node = placement(*later).node) return node;
    if (earlier == nullptr) continue;
    if (const Node node = placement(*earlier).node) return scene_.next_sibling(node);
    earlier = earlier->previous_sibling();
  }
  return {};
}

void Updater::rebuild_root() {
  unplace(file().dom.root());
  const Root old = std::exchange(root_, convert_root(converter_, file(), scene_.root()));
  scene_.store().set_page(root_.size);
  root_.node = replace(old.node, root_.node);
  scene::place_before(scene_, root_.background, root_.node);
  root_.background = replace(old.background, root_.background);
}

/// Gives the one that stays.
Node Updater::replace(Node old, Node fresh) {
  const auto paired = [this](Node kept, Node dropped) {
    converter_.placements().replace(kept, dropped);
    copy_object_bounds(converter_, dropped, kept);
  };
  if (scene::revise(scene_, old, fresh, paired)) return old;
  if (old) std::ignore = scene_.remove(old);
  return fresh;
}

void Updater::refit(const std::vector<const Element*>& holders) {
  std::vector<const Element*> fitted;
  for (const Element* holder : holders) {
    for (; holder != nullptr; holder = holder->parent()) {
      if (placement(*holder).fits_content) fitted.push_back(holder);
    }
  }
  std::ranges::sort(fitted, std::less<>());
  fitted.erase(std::ranges::unique(fitted).begin(), fitted.end());
  sort_by_depth(fitted);
  if (!fitted.empty() && fitted.front()->parent() == nullptr) return rebuild_root();
  std::ranges::reverse(fitted);
  for (const Element* holder : fitted) update_in_place(*holder, Staleness::kOwn);
}

}  // namespace druse::svg
