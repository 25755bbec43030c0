#include "inspect/causes.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <variant>

#include "base/format.h"
#include "css/ascii.h"
#include "inspect/source_text.h"
#include "scene/store.h"
#include "svg/edit/editor.h"

namespace druse::inspect {
namespace {

using Kind = Cause::Kind;

constexpr std::size_t kMostNameBytes = 100;
/// So many definitions that are alike are one cause, but for any that has this share of their work.
constexpr std::size_t kLeastAlike = 5;
constexpr double kUnlikeShare = 1.0 / 3;

std::string name_of(const svg::Element& definition) {
  return "#" + shortened(definition.id().value_or(""), kMostNameBytes);
}

/// Walks a scene, and notes what each node uses.
class CauseList {
 public:
  CauseList(const Document& document, std::span<const Part> parts)
      : scene_(document.scene()),
        dom_(document.editor().converter().document().dom),
        placements_(document.editor().converter().placements()),
        parts_(scene_.store().index_count()) {
    for (const Part& part : parts) parts_[scene::index_of(part.node)] = &part;
    visit(scene_.root(), {.user_element = &dom_.root()});
  }

  std::vector<Cause> take() {
    std::vector<Cause> causes;
    std::set<std::vector<std::uint64_t>> class_users;
    for (Entry& entry : entries_) {
      Cause& cause = entry.cause;
      if (cause.kind == Kind::kClass) {
        if (cause.users < 2 || entry.shapes.all == 0 || entry.shapes.all == shapes_.all) continue;
        std::vector<std::uint64_t> nodes;
        std::ranges::transform(cause.uses, std::back_inserter(nodes),
                               [](Cause::Use use) { return use.node.id; });
        if (!class_users.insert(std::move(nodes)).second) continue;
        cause.is_all_text = entry.shapes.in_text == entry.shapes.all;
      }
      causes.push_back(std::move(cause));
    }
    return causes;
  }

 private:
  struct ShapeCount {
    std::size_t all = 0;
    std::size_t in_text = 0;
  };

  struct Entry {
    Cause cause;
    Node last_user = {};
    ShapeCount shapes = {};  ///< Those in a class's users.
    bool is_open = false;    ///< The walk is inside a user of the class.
  };

  struct Place {
    Node user = {};  ///< That of the nearest element.
    const svg::Element* user_element = nullptr;
    bool in_text = false;
    /// In a mask, a pattern or a filter's source, where to hide something is to change what others draw.
    bool in_resource = false;
  };

  void visit(Node node, Place place) {
    if (!scene_.visible(node) || scene_.opacity(node) == 0) return;
    std::vector<std::size_t> opened;
    const svg::Origin* origin = placements_.origin(node);
    if (origin != nullptr && origin->element != place.user_element) {
      const svg::Element& element = *origin->element;
      if (!place.in_text) std::tie(place.user, place.user_element) = std::pair(node, &element);
      if (!place.in_resource) opened = note_classes(node, element);
      const bool is_text = element.tag() == svg::Tag::kText || element.tag() == svg::Tag::kForeignObject;
      if (is_text && !place.in_text && !place.in_resource) note(Kind::kText, nullptr, "text", {node}, place);
      place.in_text = place.in_text || is_text;
    }
    if (const svg::Definition* marker = placements_.definition(node);
        marker != nullptr && marker->element != nullptr && marker->element->tag() == svg::Tag::kMarker) {
      note(Kind::kMarker, marker->element, "", {node}, place);
    }
    if (const scene::Attachments* attachments = scene_.store().attachments(node))
      visit_effects(node, *attachments, place);

    const ShapeCount before = shapes_;
    if (scene_.is_shape(node)) visit_shape(node, place);
    for (Node child = scene_.first_child(node); child; child = scene_.next_sibling(child))
      visit(child, place);
    for (const std::size_t index : opened) {
      Entry& entry = entries_[index];
      entry.is_open = false;
      entry.shapes.all += shapes_.all - before.all;
      entry.shapes.in_text += shapes_.in_text - before.in_text;
    }
  }

  void visit_resource(Node content, Place place) {
    place.in_resource = true;
    if (content) visit(content, place);
  }

  void visit_effects(Node node, const scene::Attachments& attachments, const Place& place) {
    if (const svg::Definition* filter = attachments.filter ? placements_.definition(node) : nullptr) {
      note(Kind::kFilter, filter->element, filter->written ? css::trimmed(*filter->written) : "text-shadow",
           {node}, place);
      for (const Node source : attachments.filter_sources) visit_resource(source, place);
    }
    if (const svg::Definition* clip = placements_.definition(attachments.clip))
      note(Kind::kClip, clip->element, "clip-path", {attachments.clip}, place);
    if (const svg::Definition* mask = placements_.definition(attachments.mask))
      note(Kind::kMask, mask->element, "mask-image", {attachments.mask}, place);
    visit_resource(attachments.mask, place);
  }

  void visit_shape(Node shape, const Place& place) {
    shapes_.all += place.in_resource ? 0 : 1;
    shapes_.in_text += place.in_text && !place.in_resource ? 1 : 0;
    if (const Fill* fill = scene_.fill(shape)) visit_paint(fill->paint, {shape}, place);
    if (const Stroke* stroke = scene_.stroke(shape)) {
      visit_paint(stroke->paint, {shape, true}, place);
      if (!stroke->style.dashes.empty()) note(Kind::kDashing, nullptr, "dashing", {shape}, place);
    }
  }

  void visit_paint(const Paint& paint, Cause::Use use, const Place& place) {
    const auto* pattern = std::get_if<PatternPaint>(&paint);
    const svg::Definition* defined = pattern != nullptr ? placements_.definition(pattern->content) : nullptr;
    if (defined == nullptr) return;
    note(Kind::kPattern, defined->element, "", use, place);
    if (visited_patterns_.insert(pattern->content.id).second) visit_resource(pattern->content, place);
  }

  /// Returns the entries of the classes that no ancestor has.
  std::vector<std::size_t> note_classes(Node node, const svg::Element& element) {
    std::vector<std::size_t> opened;
    // Another file's classes are not the document's.
    for (std::string_view names = &element.dom() == &dom_ ? element.class_names() : ""; !names.empty();) {
      const std::string_view name = css::take_word(names);
      if (name.empty()) break;
      const std::size_t index =
          note(Kind::kClass, nullptr, "." + std::string(name), {node}, {node, &element});
      if (!std::exchange(entries_[index].is_open, true)) opened.push_back(index);
    }
    return opened;
  }

  /// `name` is for a cause that no element defines. Returns its entry.
  std::size_t note(Kind kind, const svg::Element* definition, std::string_view name, Cause::Use use,
                   const Place& place) {
    const auto [found, added] = indices_.try_emplace(
        {kind, definition, std::string(definition != nullptr ? "" : name)}, entries_.size());
    if (added) {
      entries_.push_back(
          {{.kind = kind,
            .name = definition != nullptr ? name_of(*definition) : shortened(name, kMostNameBytes),
            .element = definition != nullptr ? definition : place.user_element}});
    }
    Entry& entry = entries_[found->second];
    entry.cause.uses.push_back(use);
    if (std::exchange(entry.last_user, place.user) != place.user || added) ++entry.cause.users;
    const bool is_attachment = kind == Kind::kClip || kind == Kind::kMask;
    entry.cause.work +=
        is_attachment ? work_at(scene_.parent(use.node)) + segments_in(use.node) : work_at(use.node);
    return found->second;
  }

  double work_at(Node node) const {
    const Part* part = parts_[scene::index_of(node)];
    return 1 + (part != nullptr ? part->work : 0);
  }

  double segments_in(Node node) const {
    double segments = scene_.is_shape(node) ? static_cast<double>(scene_.path(node)->size()) : 0;
    for (Node child = scene_.first_child(node); child; child = scene_.next_sibling(child))
      segments += segments_in(child);
    return segments;
  }

  const Scene& scene_;
  const svg::Dom& dom_;
  const svg::Placements& placements_;
  std::vector<const Part*> parts_;  ///< By their nodes' indices.

  std::vector<Entry> entries_;
  std::map<std::tuple<Kind, const svg::Element*, std::string>, std::size_t> indices_;
  std::set<std::uint64_t> visited_patterns_;
  ShapeCount shapes_;  ///< Those visited so far.
};

/// The same for definitions that hold the same tags, and for filters that differ only in places and names.
/// Empty for a cause that is never joined with others.
std::string likeness(const Cause& cause) {
  using enum svg::AttributeId;
  constexpr std::array kIgnored = {kId, kIn, kIn2, kResult, kX, kY, kWidth, kHeight};
  if (cause.users != 1 || !cause.name.starts_with('#')) return {};
  std::string markup;
  for (const svg::Element* inner = cause.element; inner != nullptr; inner = inner->following(cause.element)) {
    markup.append("<").append(inner->local_name());
    if (inner->tag() != svg::Tag::kFilterPart) continue;
    for (const auto& [name, value] : inner->attributes()) {
      if (!std::ranges::contains(kIgnored, name->id)) markup += formatted(" {}={}", name->local, value);
    }
  }
  return markup;
}

/// Design tools write a filter or a clip afresh for each element. None of those costs much, but all may.
std::vector<Cause> with_likes_joined(std::vector<Cause> causes) {
  std::vector<Cause> result;
  std::map<std::string, std::vector<Cause>> likes;
  for (Cause& cause : causes) {
    const std::string key = likeness(cause);
    (key.empty() ? result : likes[key]).push_back(std::move(cause));
  }
  for (auto& [key, alike] : likes) {
    double work = 0;
    for (const Cause& cause : alike) work += cause.work;
    const auto apart = std::ranges::stable_partition(
        alike, [&](const Cause& cause) { return cause.work < kUnlikeShare * work; });
    const auto first_apart = alike.size() - apart.size() >= kLeastAlike ? apart.begin() : alike.begin();
    std::move(first_apart, alike.end(), std::back_inserter(result));
    alike.erase(first_apart, alike.end());
    if (!alike.empty()) result.push_back(joined(std::move(alike), "like it"));
  }
  return result;
}

}  // namespace

std::string_view to_string(Cause::Kind kind) {
  constexpr std::array<std::string_view, 8> kNames = {"filter",  "mask",   "clip", "pattern",
                                                      "dashing", "marker", "text", "class"};
  return kNames[std::to_underlying(kind)];
}

std::vector<Cause> list_causes(const Document& document, std::span<const Part> parts) {
  std::vector<Cause> causes = with_likes_joined(CauseList(document, parts).take());
  std::ranges::stable_sort(causes, std::greater(), &Cause::work);
  return causes;
}

Cause joined(std::vector<Cause> causes, std::string_view others) {
  Cause all = std::move(causes.front());
  if (causes.size() == 1) return all;
  if (all.definitions != 1) all.name = name_of(*all.element);
  for (const Cause& cause : std::span(causes).subspan(1)) {
    all.uses.insert(all.uses.end(), cause.uses.begin(), cause.uses.end());
    all.users += cause.users;
    all.definitions += cause.definitions;
    all.work += cause.work;
  }
  all.name += formatted(" and {} {}", all.definitions - 1, others);
  return all;
}

}  // namespace druse::inspect
