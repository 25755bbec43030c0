#pragma once

#include "svg/edit/editor.h"

/// Plays a document's timeline through its editor's overrides. The timeline is read on first use, and again
/// after each edit.
namespace druse::svg::animation {

[[nodiscard]] Status seek(Editor& editor, double seconds);
[[nodiscard]] Result<double> duration(Editor& editor);

}  // namespace druse::svg::animation
