#include "svg/pattern.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "scene/revision.h"
#include "svg/cache.h"
#include "svg/converter.h"
#include "svg/effects.h"

namespace druse::svg {
namespace {

Node pattern_content(Context holder, const Transform& transform, Size cell) {
  const PatternCache::Key key = {transform.a, transform.d, transform.e,           transform.f,
                                 cell.width,  cell.height, holder.viewport.width, holder.viewport.height};
  PatternCache& contents = holder.converter.cache().patterns;
  Node& node = contents.by_element[&holder.element][key];
  if (node) return node;
  ++contents.made_count;
  Scene& scene = holder.scene();
  node = scene.add_pattern();
  holder.converter.placements().define({node, &holder.element});
  // It lies outside the tree, and so inherits nothing from the root.
  std::ignore = scene.set_seamless(node, holder.converter.options().seamless);
  const Node content = scene.add_group(node);
  std::ignore = scene.set_transform(content, transform);
  holder.context_element = nullptr;  // The content is shared, so it cannot depend on who uses it.
  holder.converter.convert_children(holder.under(content));
  return node;
}

}  // namespace

Node PatternCache::add_unshared(Scene& scene) {
  ++made_count;
  return unshared.emplace_back(scene.add_pattern());
}

void PatternCache::invalidate(Scene& scene, const Element& element) {
  const auto found = by_element.find(&element);
  if (found == by_element.end()) return;
  // Removing fails only for a node that is already gone.
  for (const auto& [key, node] : found->second) std::ignore = scene.remove(node);
  by_element.erase(found);
}

void PatternCache::collect_garbage(Scene& scene) {
  constexpr std::size_t kLeastGarbage = 32;
  if (made_count < kept_count + kLeastGarbage) return;
  std::unordered_set<std::uint64_t> used;
  for (const Node content : scene::patterns_in_use(scene)) used.insert(content.id);
  const auto sweep = [&](Node content) { return !used.contains(content.id) && scene.remove(content); };
  for (auto& [element, nodes] : by_element)
    std::erase_if(nodes, [&](const auto& entry) { return sweep(entry.second); });
  std::erase_if(unshared, sweep);
  made_count = 0;
  kept_count = used.size();
}

ServedPaint serve_pattern(const Context& user, const Element& pattern, const Rect& box) {
  const Templates templates(user, pattern);
  const Units units = templates.units(AttributeId::kPatternUnits).value_or(Units::kObjectBoundingBox);
  const auto side = [&](AttributeId name, Axis axis) {
    return resolve_in(units, templates.length(name).value_or(css::Length{}), axis, user);
  };
  Rect tile = {side(AttributeId::kX, Axis::kX), side(AttributeId::kY, Axis::kY),
               side(AttributeId::kWidth, Axis::kX), side(AttributeId::kHeight, Axis::kY)};
  if (tile.empty()) return {};
  if (units == Units::kObjectBoundingBox) tile = box_transform(box).map_bounds(tile);

  Transform content;
  if (const std::optional<Rect> view = templates.first([](const Context& link) { return link.view_box(); })) {
    const auto aspect_ratio = templates.first([](const Context& link) { return link.aspect_ratio(); });
    content = aspect_ratio.value_or(AspectRatio{}).fit(*view, {0, 0, tile.width, tile.height});
  } else if (templates.units(AttributeId::kPatternContentUnits) == Units::kObjectBoundingBox) {
    content = Transform::scale(box.width, box.height);
  }
  if (tile.empty() || !content.inverse()) return {};

  const Transform placement =
      style_transform(templates.transform_style(), {0, 0, user.viewport.width, user.viewport.height}) *
      Transform::translate(tile.x, tile.y);
  const auto holder = std::ranges::find_if(
      templates.chain(), [](const Context& link) { return link.element.first_child() != nullptr; });
  if (holder == templates.chain().end()) return {};
  if (!placement.inverse()) return {true};
  const Reference reference(user, holder->element);
  if (!reference) return {true};
  const Size cell = {tile.width, tile.height};
  return {true, PatternPaint{pattern_content(*holder, content, cell), cell, placement}};
}

}  // namespace druse::svg
