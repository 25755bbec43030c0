#include "svg/edit/editor.h"

#include <algorithm>
#include <array>
#include <memory>

#include "base/excerpt.h"
#include "base/format.h"
#include "base/try.h"
#include "css/ascii.h"
#include "svg/dom/xml.h"
#include "svg/edit/inline_style.h"

namespace druse::svg {
namespace {

bool is_one_of(std::string_view name, std::string_view names) {
  return css::Reader(name).take_keyword(names);
}

Staleness staleness_of(std::string_view property) {
  if (property == kMotionProperty ||
      is_one_of(property, "transform opacity translate rotate scale transform-origin transform-box"))
    return Staleness::kAppearance;
  return is_one_of(property, "filter clip-path mask mix-blend-mode isolation") ? Staleness::kOwn
                                                                               : Staleness::kDescendants;
}

/// Goes by the declarations that differ.
Staleness staleness_of_style(std::string_view before, std::string_view after) {
  std::array<std::vector<css::Declaration>, 2> lists;
  css::parse_declarations(before, lists[0]);
  css::parse_declarations(after, lists[1]);
  const auto same = [](const css::Declaration& a, const css::Declaration& b) {
    return a.name == b.name && a.value == b.value && a.important == b.important;
  };
  for (const Staleness level : {Staleness::kDescendants, Staleness::kOwn}) {
    const auto of_level = [&](std::vector<css::Declaration> list) {
      std::erase_if(
          list, [&](const css::Declaration& declaration) { return staleness_of(declaration.name) != level; });
      return list;
    };
    if (!std::ranges::equal(of_level(lists[0]), of_level(lists[1]), same)) return level;
  }
  return Staleness::kAppearance;
}

}  // namespace

Status Editor::load(std::string_view bytes, const std::string& name, const std::filesystem::path& folder) {
  DRUSE_TRY(updater_.load(bytes, name, folder));
  unwritten_.resize(dom().capacity());
  return {};
}

Dom& Editor::dom() {
  if (first_unwritten_ != nullptr) write_typed_values();
  return updater_.file().dom;
}

Result<const Name*> Editor::attribute_name(const Element& element, std::string_view qualified) {
  const auto refuse = [&](std::string_view reason) {
    return fail(ErrorCode::kInvalidArgument,
                formatted("the attribute name {} {}", excerpt(qualified), reason));
  };
  if (!is_xml_name(qualified)) return refuse("is not an XML name");
  std::string_view local = qualified;
  const std::string_view prefix = local.contains(':') ? css::take_until(local, ':') : "";
  if (prefix == "xmlns" || qualified == "xmlns")
    return refuse("declares a namespace, which only markup can do");
  const std::optional<std::string_view> uri = prefix.empty() ? "" : element.namespace_of(prefix);
  if (!uri) return refuse("has a prefix that is not declared");
  return &dom().add_name(prefix, local, *uri);
}

void Editor::set_attribute(const Element& element, const Name& name, Value value) {
  Dom& tree = dom();
  const Value before = element.own_attribute(name);
  if (before == value) return;
  note_attribute(element, name, before, value);
  tree.set_attribute(element, name, value);
  ++revision_;
}

void Editor::note_attribute(const Element& element, const Name& name, Value before, Value after) {
  const AttributeId id = name.id;
  const bool sizes_window =
      element.parent() == nullptr &&
      (id == AttributeId::kWidth || id == AttributeId::kHeight || id == AttributeId::kViewBox);
  if (sizes_window || names_style_sheet(element)) updater_.mark_sheets();
  if (id == AttributeId::kId && after) updater_.mark_referrers(*after);
  mark_reach(element, reach().of_attribute(name.key, before.value_or(""), after.value_or("")));

  Staleness staleness = Staleness::kOwn;
  if (id == AttributeId::kStyle) {
    staleness = staleness_of_style(before.value_or(""), after.value_or(""));
  } else if (name.property != nullptr) {
    staleness = staleness_of(name.property->name);
  } else if (id == AttributeId::kLang || id == AttributeId::kXmlLang || id == AttributeId::kXmlSpace) {
    staleness = Staleness::kDescendants;
  }
  updater_.mark(element, staleness);
}

void Editor::mark_reach(const Element& element, css::Reach reach) {
  if (reach == css::Reach::kNone) return;
  const Element* top = &element;
  if (reach == css::Reach::kSiblings && element.parent() != nullptr) top = element.parent();
  if (reach == css::Reach::kDocument) top = &dom().root();
  updater_.mark(*top, Staleness::kDescendants);
}

void Editor::note_structure(const Element& node) {
  ++revision_;
  if (names_style_sheet(*node.parent())) updater_.mark_sheets();
  for (const Element* inner = &node; inner != nullptr; inner = inner->following(&node)) {
    if (names_style_sheet(*inner)) updater_.mark_sheets();
  }
  if (node.is_element() || reach().of_structure() == css::Reach::kDocument)
    mark_reach(node, reach().of_structure());
}

void Editor::attach(const Element& node, const Element& parent, const Element* before) {
  dom().attach(node, parent, before);
  unwritten_.resize(dom().capacity());
  note_structure(node);
  updater_.mark(node.is_element() ? node : parent,
                node.is_element() ? Staleness::kDescendants : Staleness::kContent);
}

void Editor::detach(const Element& node) {
  Dom& tree = dom();
  note_structure(node);
  updater_.withdraw(node);
  tree.detach(node);
}

Status Editor::override_attribute(const Element& element, std::string_view qualified, Value value) {
  const Result<const Name*> name = attribute_name(element, qualified);
  DRUSE_TRY(name);
  if ((*name)->id == AttributeId::kId) return fail(ErrorCode::kInvalidArgument, "an id cannot be overridden");
  auto overrides =
      std::make_unique<Overrides>(element.overrides() != nullptr ? *element.overrides() : Overrides{});
  std::erase_if(overrides->attributes,
                [&](const Attribute& other) { return other.name->is_same_attribute(**name); });
  if (value) overrides->attributes.push_back({*name, std::string(*value)});
  const Value before = element.attribute_by_key((*name)->key);
  const Value after = value ? value : element.own_attribute(**name);
  if (before != after) note_attribute(element, **name, before, after);
  dom().set_overrides(element, std::move(overrides));
  return {};
}

void Editor::override_property(const Element& element, std::string_view property, Value value) {
  auto overrides =
      std::make_unique<Overrides>(element.overrides() != nullptr ? *element.overrides() : Overrides{});
  if (declared_value(overrides->style, property) == value ||
      !is_one_declaration(property, value.value_or("")))
    return;
  overrides->style = with_declaration(overrides->style, property, value);
  dom().set_overrides(element, std::move(overrides));
  updater_.mark(element, staleness_of(property));
}

}  // namespace druse::svg
