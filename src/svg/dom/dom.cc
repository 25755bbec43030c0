#include "svg/dom/dom.h"

#include <algorithm>
#include <array>
#include <utility>

#include "svg/style/property.h"

namespace druse::svg {
namespace {

constexpr auto kTags = std::to_array<std::pair<std::string_view, Tag>>({
    {"a", Tag::kA},
    {"animate", Tag::kAnimation},
    {"animateColor", Tag::kAnimation},
    {"animateMotion", Tag::kAnimation},
    {"animateTransform", Tag::kAnimation},
    {"circle", Tag::kCircle},
    {"clipPath", Tag::kClipPath},
    {"color-profile", Tag::kDescriptive},
    {"cursor", Tag::kDescriptive},
    {"defs", Tag::kDefs},
    {"desc", Tag::kDescriptive},
    {"ellipse", Tag::kEllipse},
    {"filter", Tag::kFilter},
    {"font", Tag::kDescriptive},
    {"font-face", Tag::kDescriptive},
    {"foreignObject", Tag::kForeignObject},
    {"g", Tag::kG},
    {"image", Tag::kImage},
    {"line", Tag::kLine},
    {"linearGradient", Tag::kLinearGradient},
    {"marker", Tag::kMarker},
    {"mask", Tag::kMask},
    {"metadata", Tag::kDescriptive},
    {"path", Tag::kPath},
    {"pattern", Tag::kPattern},
    {"polygon", Tag::kPolygon},
    {"polyline", Tag::kPolyline},
    {"radialGradient", Tag::kRadialGradient},
    {"rect", Tag::kRect},
    {"script", Tag::kScript},
    {"set", Tag::kAnimation},
    {"stop", Tag::kStop},
    {"style", Tag::kStyle},
    {"svg", Tag::kSvg},
    {"switch", Tag::kSwitch},
    {"symbol", Tag::kSymbol},
    {"text", Tag::kText},
    {"textPath", Tag::kTextPath},
    {"title", Tag::kDescriptive},
    {"tref", Tag::kTref},
    {"tspan", Tag::kTspan},
    {"use", Tag::kUse},
    {"view", Tag::kDescriptive},
});

Tag svg_tag(std::string_view local) {
  const auto* known = std::ranges::find(kTags, local, &std::pair<std::string_view, Tag>::first);
  if (known != kTags.end()) return known->second;
  return local.starts_with("fe") ? Tag::kFilterPart : Tag::kUnknown;
}

}  // namespace

const Element* Dom::find(std::string_view id) const {
  const auto found = ids_.find(id);
  return found != ids_.end() ? found->second.first : nullptr;
}

bool Dom::is_unique_id(std::string_view id) const {
  const auto found = ids_.find(id);
  return found != ids_.end() && !found->second.repeated;
}

const Name& Dom::add_name(std::string_view prefix, std::string_view local, std::string_view namespace_uri) {
  Name& name = names_.emplace_back(std::string(prefix), std::string(local), std::string(namespace_uri),
                                   css::attribute_key(namespace_uri, local));
  if (namespace_uri == kSvgNamespace) name.tag = svg_tag(local);
  if (namespace_uri.empty()) name.property = find_presentation_attribute(local);
  return name;
}

Element& Dom::add_element(Element* parent, const Name& name, std::vector<Attribute> attributes,
                          std::uint32_t line) {
  Element& element = append(parent, name, name.tag, line);
  element.attributes_ = std::move(attributes);
  if (parent == nullptr) root_ = &element;
  if (const std::optional<std::string_view> id = element.attribute("id"); id && !id->empty()) {
    const auto [entry, added] = ids_.try_emplace(*id, &element);
    entry->second.repeated = !added;
  }
  return element;
}

void Dom::add_characters(Element& parent, std::string_view text, std::uint32_t line) {
  const bool continues = parent.last_ != nullptr && parent.last_->tag_ == Tag::kCharacters;
  (continues ? *parent.last_ : append(&parent, no_name_, Tag::kCharacters, line)).data_ += text;
}

void Dom::add_comment(Element* parent, std::string_view text, std::uint32_t line) {
  append(parent, no_name_, Tag::kComment, line).data_ = text;
}

void Dom::add_instruction(Element* parent, std::string_view target, std::string_view text,
                          std::uint32_t line) {
  append(parent, add_name("", target, ""), Tag::kProcessingInstruction, line).data_ = text;
}

Element& Dom::append(Element* parent, const Name& name, Tag tag, std::uint32_t line) {
  Element& node = nodes_.emplace_back(*this, name, tag, line, nodes_.size());
  Element*& first = parent != nullptr ? parent->first_ : first_;
  Element*& last = parent != nullptr ? parent->last_ : last_;
  node.parent_ = parent;
  node.previous_ = last;
  (last != nullptr ? last->next_ : first) = &node;
  last = &node;
  return node;
}

}  // namespace druse::svg
