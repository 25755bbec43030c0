#include "druse/element.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/excerpt.h"
#include "base/format.h"
#include "base/try.h"
#include "css/ascii.h"
#include "svg/dom/xml.h"
#include "svg/edit/editor.h"
#include "svg/edit/inline_style.h"

namespace druse {
namespace {

using svg::AttributeId;
using svg::Editor;

std::unexpected<Error> refuse(std::string reason) {
  return fail(ErrorCode::kInvalidArgument, std::move(reason));
}

Status require_text(std::string_view text) {
  if (svg::is_xml_text(text)) return {};
  return refuse("the text is not UTF-8, or holds a control character that XML forbids");
}

std::optional<std::string> owned(std::optional<std::string_view> text) {
  return text.transform([](std::string_view view) { return std::string(view); });
}

/// Brings the scene up to date. If that passes a limit, `undo` takes the edit back.
template <typename Undo>
Status commit(Editor& editor, const Undo& undo) {
  Status status = editor.refresh();
  if (status) return status;
  undo();
  std::ignore = editor.refresh();
  return status;
}

std::uint32_t height_of(const svg::Element& top) {
  std::uint32_t height = 0;
  for (const svg::Element* child = top.first_child(); child != nullptr; child = child->next_sibling())
    height = std::max(height, height_of(*child));
  return height + 1;
}

void append_text(const svg::Element& element, std::string& text) {
  for (const svg::Element* node = element.first_node(); node != nullptr; node = node->next_node()) {
    if (node->tag() == svg::Tag::kCharacters) text += node->data();
    append_text(*node, text);
  }
}

Status require_color(Color color) {
  for (const float channel : {color.red, color.green, color.blue, color.alpha}) {
    if (!(channel >= 0 && channel <= 1)) return refuse("a colour's channels run from 0 to 1");
  }
  return {};
}

}  // namespace

/// An element that is known to exist.
struct Element::Live {
  std::shared_ptr<Editor> editor;
  const svg::Element& element;

  /// By its svg::AttributeId or svg::Name.
  std::optional<std::string_view> attribute(const auto& name) const {
    editor->dom();
    return element.own_attribute(name);
  }

  Status set_attribute(std::string_view qualified, Editor::Value value) const {
    DRUSE_TRY(require_text(value.value_or("")));
    const Result<const svg::Name*> name = editor->attribute_name(element, qualified);
    DRUSE_TRY(name);
    return commit_attribute(**name, value);
  }

  Status set_attribute(AttributeId id, Editor::Value value) const {
    DRUSE_TRY(require_text(value.value_or("")));
    return commit_attribute(editor->dom().add_name(id), value);
  }

  Status commit_attribute(const svg::Name& name, Editor::Value value) const {
    const std::optional<std::string> before = owned(attribute(name));
    editor->set_attribute(element, name, value);
    return commit(*editor, [&] { editor->set_attribute(element, name, before); });
  }

  /// An attribute that is left empty goes.
  Status set_list(AttributeId id, const std::string& text) const {
    return set_attribute(id, text.empty() ? std::nullopt : Editor::Value(text));
  }

  Status set_typed(Editor::Typed property, const Editor::TypedValue& value) const {
    if (editor->set_directly(element, property, value)) return {};
    editor->dom();
    editor->converter().restart();
    const auto [id, text] = editor->typed_attribute(element, property, value);
    return set_attribute(id, text);
  }

  Status require_movable() const {
    if (!editor->converter().options().only_id.empty())
      return refuse("a document loaded with only_id keeps its structure");
    return {};
  }

  Status require_room_for(const svg::Element& child) const {
    const LoadLimits& limits = editor->converter().options().limits;
    if (element.depth() + 1 + height_of(child) <= limits.nesting) return require_movable();
    return std::unexpected(svg::past_limit(svg::Limit::kNesting, limits));
  }
};

Element::Element() noexcept = default;

Element::Element(std::weak_ptr<Editor> editor, const svg::Element* element)
    : editor_(std::move(editor)), element_(element), serial_(element != nullptr ? element->serial() : 0) {}

Element::operator bool() const {
  return element_ != nullptr && !editor_.expired() && element_->serial() == serial_;
}

bool Element::operator==(const Element& other) const {
  return element_ == other.element_ && serial_ == other.serial_;
}

Result<Element::Live> Element::live() const {
  if (*this) return Live{editor_.lock(), *element_};
  if (element_ == nullptr) return refuse("the handle names no element");
  return refuse(editor_.expired() ? "the element's document no longer exists"
                                  : "the element has been removed");
}

Result<const svg::Element*> Element::child_of(const Live& parent) const {
  if (element_ == nullptr) return nullptr;
  if (*this && element_->parent() == &parent.element) return element_;
  return refuse("the element to go before is not a child of the new parent");
}

Element Element::related(const svg::Element* (svg::Element::*step)() const) const {
  return *this ? Element(editor_, (element_->*step)()) : Element();
}

Element Element::parent() const { return related(&svg::Element::parent); }

Element Element::first_child() const { return related(&svg::Element::first_child); }

Element Element::next_sibling() const { return related(&svg::Element::next_sibling); }

Result<std::string> Element::tag() const {
  return live().transform([](const Live& self) { return std::string(self.element.local_name()); });
}

Result<std::uint32_t> Element::line() const {
  return live().transform([](const Live& self) { return self.element.line(); });
}

Result<Element> Element::insert(std::string_view markup, const Element& before) {
  const Result<Live> self = live();
  DRUSE_TRY(self);
  const Result<const svg::Element*> next = before.child_of(*self);
  DRUSE_TRY(next);
  Editor& editor = *self->editor;
  svg::Dom parsed("<markup>");
  const Result<const svg::Element*> top =
      svg::parse_fragment(markup, self->element, parsed, editor.converter().options().limits);
  DRUSE_TRY(top);
  DRUSE_TRY(self->require_room_for(**top));

  const svg::Element& node = editor.dom().copy(**top);
  editor.attach(node, self->element, *next);
  const Status status = commit(editor, [&] {
    editor.detach(node);
    editor.dom().destroy(node);
  });
  return status.transform([&] { return Element(editor_, &node); });
}

Status Element::move_to(const Element& parent, const Element& before) {
  const Result<Live> self = live();
  DRUSE_TRY(self);
  const Result<Live> holder = parent.live();
  DRUSE_TRY(holder);
  const Result<const svg::Element*> next = before.child_of(*holder);
  DRUSE_TRY(next);
  const svg::Element& node = self->element;
  if (holder->editor != self->editor) return refuse("the new parent is in another document");
  if (node.contains(holder->element)) return refuse("an element cannot be moved into itself");
  DRUSE_TRY(holder->require_room_for(node));
  if (*next == &node || (node.parent() == &holder->element && node.next_sibling() == *next)) return {};

  Editor& editor = *self->editor;
  const auto move = [&](const svg::Element& into, const svg::Element* ahead_of) {
    editor.detach(node);
    editor.attach(node, into, ahead_of);
  };
  const svg::Element& old_parent = *node.parent();
  const svg::Element* old_next = node.next_node();
  move(holder->element, *next);
  return commit(editor, [&] { move(old_parent, old_next); });
}

Status Element::remove() {
  const Result<Live> self = live();
  DRUSE_TRY(self);
  DRUSE_TRY(self->require_movable());
  const svg::Element& node = self->element;
  const svg::Element* parent = node.parent();
  if (parent == nullptr) return refuse("the root cannot be removed");
  const svg::Element* next = node.next_node();
  Editor& editor = *self->editor;
  editor.detach(node);
  return commit(editor, [&] { editor.attach(node, *parent, next); }).transform([&] {
    editor.dom().destroy(node);
  });
}

Result<std::optional<std::string>> Element::attribute(std::string_view name) const {
  return live().and_then([&](const Live& self) {
    return self.editor->attribute_name(self.element, name).transform([&](const svg::Name* found) {
      return owned(self.attribute(*found));
    });
  });
}

Status Element::set_attribute(std::string_view name, std::string_view value) {
  return live().and_then([&](const Live& self) { return self.set_attribute(name, value); });
}

Status Element::remove_attribute(std::string_view name) {
  return live().and_then([&](const Live& self) { return self.set_attribute(name, std::nullopt); });
}

Result<std::optional<std::string>> Element::style(std::string_view property) const {
  return live().transform([&](const Live& self) {
    return svg::declared_value(self.attribute(AttributeId::kStyle).value_or(""), property);
  });
}

Status Element::set_style(std::string_view property, std::string_view value) {
  const Result<Live> self = live();
  DRUSE_TRY(self);
  if (!svg::is_one_declaration(property, value))
    return refuse(
        formatted("{} with the value {} is not one CSS declaration", excerpt(property), excerpt(value)));
  return self->set_list(
      AttributeId::kStyle,
      svg::with_declaration(self->attribute(AttributeId::kStyle).value_or(""), property, value));
}

Status Element::remove_style(std::string_view property) {
  return live().and_then([&](const Live& self) {
    return self.set_list(
        AttributeId::kStyle,
        svg::with_declaration(self.attribute(AttributeId::kStyle).value_or(""), property, std::nullopt));
  });
}

Result<bool> Element::has_class(std::string_view name) const {
  return live().transform([&](const Live& self) {
    for (std::string_view rest = self.attribute(AttributeId::kClass).value_or(""); !rest.empty();) {
      if (css::take_word(rest) == name) return !name.empty();
    }
    return false;
  });
}

Status Element::set_class(std::string_view name, bool present) {
  const Result<Live> self = live();
  DRUSE_TRY(self);
  if (name.empty() || std::ranges::any_of(name, css::is_space))
    return refuse(formatted("{} is not one class name", excerpt(name)));
  if (has_class(name) == present) return {};
  std::string classes;
  const auto append = [&](std::string_view word) { classes.append(classes.empty() ? "" : " ").append(word); };
  for (std::string_view rest = self->attribute(AttributeId::kClass).value_or(""); !rest.empty();) {
    if (const std::string_view word = css::take_word(rest); word != name && !word.empty()) append(word);
  }
  if (present) append(name);
  return self->set_list(AttributeId::kClass, classes);
}

Result<bool> Element::seamless() const {
  return live().transform(
      [](const Live& self) { return self.attribute(AttributeId::kDataDruseSeamless) == "true"; });
}

Status Element::set_seamless(bool seamless) {
  const std::string_view name = svg::attribute_key(AttributeId::kDataDruseSeamless);
  return seamless ? set_attribute(name, "true") : remove_attribute(name);
}

Result<std::string> Element::text() const {
  return live().transform([](const Live& self) {
    std::string text;
    append_text(self.element, text);
    return text;
  });
}

Status Element::set_text(std::string_view text) {
  const Result<Live> self = live();
  DRUSE_TRY(self);
  DRUSE_TRY(require_text(text));
  const svg::Element& element = self->element;
  if (element.first_child() != nullptr) DRUSE_TRY(self->require_movable());
  Editor& editor = *self->editor;
  using Nodes = std::vector<const svg::Element*>;
  const auto exchange_content = [&](const Nodes& content) {
    Nodes old;
    while (element.first_node() != nullptr) editor.detach(*old.emplace_back(element.first_node()));
    for (const svg::Element* node : content) editor.attach(*node, element, nullptr);
    return old;
  };
  Nodes loose = exchange_content(text.empty() ? Nodes() : Nodes{&editor.dom().create_characters(text)});
  Status status = commit(editor, [&] { loose = exchange_content(loose); });
  for (const svg::Element* node : loose) editor.dom().destroy(*node);
  return status;
}

Status Element::set_transform(const Transform& transform) {
  if (!transform.is_finite()) return refuse("the transform is not finite");
  return live().and_then(
      [&](const Live& self) { return self.set_typed(Editor::Typed::kTransform, transform); });
}

Status Element::set_opacity(float opacity) {
  if (std::isnan(opacity)) return refuse("the opacity is not a number");
  return live().and_then([&](const Live& self) {
    return self.set_typed(Editor::Typed::kOpacity, std::clamp(opacity, 0.0F, 1.0F));
  });
}

Status Element::set_fill(Color color) {
  DRUSE_TRY(require_color(color));
  return live().and_then([&](const Live& self) { return self.set_typed(Editor::Typed::kFill, color); });
}

Status Element::set_stroke(Color color) {
  DRUSE_TRY(require_color(color));
  return live().and_then([&](const Live& self) { return self.set_typed(Editor::Typed::kStroke, color); });
}

Node Element::node() const {
  return *this ? editor_.lock()->converter().placements().of(*element_).node : Node{};
}

Result<std::optional<Rect>> Element::bounds() const {
  return live().transform([this](const Live& self) -> std::optional<Rect> {
    const Scene& scene = self.editor->updater().scene();
    return scene.visible(node()) ? scene.bounds(node(), scene.world_transform(node())) : std::nullopt;
  });
}

}  // namespace druse
