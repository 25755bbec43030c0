#include "svg/animation/settling.h"

#include <memory>
#include <utility>

#include "svg/animation/player.h"
#include "svg/animation/timeline.h"
#include "svg/cache.h"
#include "svg/edit/editor.h"
#include "svg/edit/inline_style.h"

namespace druse::svg::animation {
namespace {

void seek_end(Converter& converter, const HeldAnimations& held, const Element& element,
              const Timeline::Setter& set) {
  const auto found = held.find(&element);
  if (found == held.end() && converter.file_of(element).sheet.keyframes().empty()) return;
  Timeline timeline(converter, element,
                    found != held.end() ? found->second : std::span<const HeldAnimation>());
  if (Status sought = timeline.seek(kSettledTime, converter.report().deadline(), set); !sought)
    converter.report().fail(std::move(sought.error()));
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
    seek_end(converter, held, *element, [&](const Target& target, const std::optional<std::string>& text) {
      if (settled.empty() || settled.back().first != element) settled.emplace_back(element, Overrides{});
      Overrides& overrides = settled.back().second;
      if (!target.is_property) {
        overrides.attributes.push_back({&dom.add_name("", target.name, ""), text.value_or("")});
      } else if (is_one_declaration(target.name, text.value_or(""))) {
        overrides.style = with_declaration(overrides.style, target.name, text);
      }
    });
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
  for (const Element* element : restyled.elements) remove_overrides(editor, *element);
  for (const Element* element : restyled.elements) {
    seek_end(converter, held, *element, [&](const Target& target, const std::optional<std::string>& text) {
      set_override(editor, target, text);
    });
  }
  Status status = editor.updater().refresh();
  // A mark makes those that refer to its element look it up again, or they miss its next change.
  if (editor.updater().take_restyled().has_smil)
    held = find_held_animations(converter, editor.updater().file());
  return status;
}

}  // namespace druse::svg::animation
