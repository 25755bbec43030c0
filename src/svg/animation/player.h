#pragma once

#include "svg/animation/timeline.h"
#include "svg/edit/editor.h"

/// Plays a document's timeline through its editor's overrides. The timeline is read on first use, and again
/// after each edit.
namespace druse::svg::animation {

/// As a Timeline::Setter.
void set_override(Editor& editor, const Target& target, const std::optional<std::string>& text);
void remove_overrides(Editor& editor, const Element& element);

[[nodiscard]] Status seek(Editor& editor, double seconds);
/// It lasts until the next edit.
[[nodiscard]] Result<const Timeline*> read_timeline(Editor& editor);

}  // namespace druse::svg::animation
