#include "svg/animation/settling.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "svg/animation/player.h"
#include "svg/animation/timeline.h"
#include "svg/cache.h"
#include "svg/edit/editor.h"
#include "svg/edit/inline_style.h"

namespace druse::svg::animation {
namespace {

/// The element has no overrides, so that its own values are what lies under its animations.
Overrides settled_overrides(Converter& converter, const HeldAnimations& held, Dom& dom,
                            const Element& element) {
  const auto found = held.find(&element);
  if (found == held.end() && converter.file_of(element).sheet.keyframes().empty()) return {};
  Overrides overrides;
  const auto set = [&](const Target& target, const std::optional<std::string>& text) {
    if (!target.is_property) {
      overrides.attributes.push_back({&dom.add_name("", target.name, ""), text.value_or("")});
    } else if (is_one_declaration(target.name, text.value_or(""))) {
      overrides.style = with_declaration(overrides.style, target.name, text);
    }
  };
  Timeline timeline(converter, element,
                    found != held.end() ? found->second : std::span<const HeldAnimation>());
  if (Status sought = timeline.seek(kSettledTime, converter.report().deadline(), set); !sought)
    converter.report().fail(std::move(sought.error()));
  return overrides;
}

bool same_overrides(const Overrides& a, const Overrides& b) {
  return a.style == b.style &&
         std::ranges::equal(a.attributes, b.attributes, [](const auto& one, const auto& other) {
           return one.name == other.name && one.value == other.value;
         });
}

/// Marks the element only if its overrides change.
void settle_again(Editor& editor, const HeldAnimations& held, const Element& element) {
  Converter& converter = editor.converter();
  Dom& dom = editor.dom();
  const Overrides old = element.overrides() != nullptr ? *element.overrides() : Overrides{};
  const auto show = [&](const Overrides& overrides) {
    dom.set_overrides(element, std::make_unique<Overrides>(overrides));
    converter.forget_style(element);
  };
  show({});
  const Overrides fresh = settled_overrides(converter, held, dom, element);
  show(old);
  if (same_overrides(old, fresh)) return;
  remove_overrides(editor, element);
  for (const auto& [name, value] : fresh.attributes)
    set_override(editor, {&element, name->local, false}, value);
  for (css::Reader reader(fresh.style); const auto declaration = css::read_declaration(reader);)
    editor.override_property(element, declaration->name, declaration->value);
}

}  // namespace

void settle(Converter& converter, SourceFile& file) {
  HeldAnimations held = find_held_animations(converter, file);
  Dom& dom = file.dom;
  std::vector<std::pair<const Element*, Overrides>> settled;
  for (const Element* element = &dom.root();
       element != nullptr && (!held.empty() || !file.sheet.keyframes().empty()) &&
       !converter.report().failed();
       element = element->following()) {
    Overrides overrides = settled_overrides(converter, held, dom, *element);
    if (!same_overrides(overrides, {})) settled.emplace_back(element, std::move(overrides));
  }
  if (&file == &converter.document()) converter.cache().animation.held = std::move(held);
  if (settled.empty()) return;
  css::TreeIndex& index = file.styler->cascade().tree_index();
  for (auto& [element, overrides] : settled) {
    index.forget_attributes(*element);
    dom.set_overrides(*element, std::make_unique<Overrides>(std::move(overrides)));
    index.learn_attributes(*element);
  }
  file.styler->restart();
  for (const Element* element = &dom.root(); element != nullptr; element = element->following())
    converter.forget_style(*element);
}

Status settle_edits(Editor& editor) {
  Updater::Restyled restyled = editor.updater().take_restyled();
  if (restyled.elements.empty() && !restyled.has_smil) return {};
  Converter& converter = editor.converter();
  HeldAnimations& held = converter.cache().animation.held;
  if (restyled.has_smil) {
    held = find_held_animations(converter, editor.updater().file());
    for (const Element* element = &editor.dom().root(); element != nullptr; element = element->following()) {
      if (element->overrides() != nullptr || held.contains(element)) restyled.elements.insert(element);
    }
  }
  for (const Element* element : restyled.elements) settle_again(editor, held, *element);
  Status status = editor.updater().refresh();
  // A mark makes those that refer to its element look it up again, or they miss its next change.
  if (editor.updater().take_restyled().has_smil)
    held = find_held_animations(converter, editor.updater().file());
  return status;
}

}  // namespace druse::svg::animation
