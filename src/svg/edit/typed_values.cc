// The typed setters' way round parsing and styling.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/format.h"
#include "svg/cache.h"
#include "svg/edit/editor.h"
#include "svg/edit/inline_style.h"
#include "svg/shapes.h"

namespace druse::svg {
namespace {

using Typed = Editor::Typed;

/// The presentation attribute, whose name is also the property's.
AttributeId attribute_of(Typed property) {
  constexpr std::array kAttributes = {AttributeId::kTransform, AttributeId::kOpacity, AttributeId::kFill,
                                      AttributeId::kStroke};
  return kAttributes[std::to_underlying(property)];
}

std::uint8_t bit_of(Typed property) { return static_cast<std::uint8_t>(1U << std::to_underlying(property)); }

// Each of these parses back to exactly its value, both as an attribute and in CSS.

std::string text_of(const Transform& t) {
  return formatted("matrix({},{},{},{},{},{})", t.a, t.b, t.c, t.d, t.e, t.f);
}

std::string text_of(float opacity) { return formatted("{}", opacity); }

std::string text_of(Color color) {
  const auto byte = [](float channel) { return static_cast<std::uint32_t>(std::lround(channel * 255)); };
  const std::uint32_t hex = byte(color.red) << 16U | byte(color.green) << 8U | byte(color.blue);
  if (Color::rgb(hex) == color) return formatted("#{:06x}", hex);
  if (Color::rgb(hex).with_alpha(color.alpha) == color) {
    return formatted("rgba({},{},{},{})", byte(color.red), byte(color.green), byte(color.blue), color.alpha);
  }
  return formatted("color(srgb {} {} {} / {})", color.red, color.green, color.blue, color.alpha);
}

template <typename Painting>
bool is_plain(const Painting* painting) {
  return painting != nullptr && std::holds_alternative<Color>(painting->paint);
}

template <typename Painting>
Color color_of(const Painting* painting) {
  return is_plain(painting) ? std::get<Color>(painting->paint) : Color::transparent();
}

}  // namespace

bool Editor::can_set_directly(const Element& element, Typed property) {
  const Placements& placements = converter().placements();
  const Scene& scene = updater_.scene();
  const Placement& placed = placements.of(element);
  const std::string_view name = attribute_key(attribute_of(property));
  if (!placed.updates_in_place || element.overrides() != nullptr || !scene.visible(placed.node)) return false;
  if (updater_.file().styler->inherits_reset_properties() || dependencies().has_important(name) ||
      !dependencies().of_attribute(name).empty() ||
      !dependencies().of_attribute(attribute_key(AttributeId::kStyle)).empty()) {
    return false;
  }
  for (const Element* outer = &element; outer != nullptr; outer = outer->parent()) {
    if (converter().is_referenced(outer->id().value_or(""))) return false;
    if (property == Typed::kTransform && outer != &element && placements.of(*outer).fits_content)
      return false;
  }
  if (property == Typed::kTransform)
    return !placed.has_origin && !updater_.root().is_fitted() && !converter().cache().has_non_scaling_markers;
  if (property == Typed::kOpacity) return !placed.has_outline;
  // A filter may read the paint.
  if (!is_shape(element.tag()) || scene.filter(placed.node)) return false;
  return property == Typed::kFill ? is_plain(scene.fill(placed.node)) : is_plain(scene.stroke(placed.node));
}

bool Editor::set_directly(const Element& element, Typed property, const TypedValue& value) {
  const auto* transform = std::get_if<Transform>(&value);
  if (!can_set_directly(element, property) || (transform != nullptr && !transform->inverse())) return false;
  Scene& scene = updater_.scene();
  const Placement& placed = converter().placements().of(element);
  switch (property) {
    case Typed::kTransform:
      std::ignore = scene.set_transform(placed.node,
                                        *transform * Transform::translate(placed.offset.x, placed.offset.y));
      break;
    case Typed::kOpacity: std::ignore = scene.set_opacity(placed.node, std::get<float>(value)); break;
    case Typed::kFill: std::ignore = scene.set_fill_color(placed.node, std::get<Color>(value)); break;
    case Typed::kStroke: std::ignore = scene.set_stroke_color(placed.node, std::get<Color>(value)); break;
  }
  ++revision_;
  Unwritten& entry = unwritten_[element.index()];
  if (entry.properties == 0) entry.next = std::exchange(first_unwritten_, &element);
  entry.properties |= bit_of(property);
  return true;
}

void Editor::write_typed_values() {
  const Scene& scene = updater_.scene();
  Dom& tree = updater_.file().dom;
  converter().restart();
  for (const Element* element = std::exchange(first_unwritten_, nullptr); element != nullptr;) {
    const Unwritten entry = std::exchange(unwritten_[element->index()], {});
    const Placement& placed = converter().placements().of(*element);
    const std::array<TypedValue, 4> values = {
        scene.transform(placed.node) * Transform::translate(-placed.offset.x, -placed.offset.y),
        scene.opacity(placed.node), color_of(scene.fill(placed.node)), color_of(scene.stroke(placed.node))};
    for (const Typed property : {Typed::kTransform, Typed::kOpacity, Typed::kFill, Typed::kStroke}) {
      if ((entry.properties & bit_of(property)) == 0) continue;
      const auto [id, text] = typed_attribute(*element, property, values[std::to_underlying(property)]);
      tree.set_attribute(*element, tree.add_name(id), text);
    }
    converter().forget_style(*element);
    element = entry.next;
  }
}

std::pair<AttributeId, std::string> Editor::typed_attribute(const Element& element, Typed property,
                                                            const TypedValue& value) {
  const std::string_view name = attribute_key(attribute_of(property));
  std::string text = std::visit([](const auto& typed) { return text_of(typed); }, value);
  if (element.tag() != Tag::kForeign && !updater_.file().styler->declares(element, name)) {
    return {property == Typed::kTransform ? transform_attribute(element.tag()) : attribute_of(property),
            std::move(text)};
  }
  if (dependencies().has_important(name)) text += " !important";
  return {AttributeId::kStyle,
          with_declaration(element.own_attribute(AttributeId::kStyle).value_or(""), name, text)};
}

}  // namespace druse::svg
