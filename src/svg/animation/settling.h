#pragma once

#include "svg/converter.h"

namespace druse::svg {
class Editor;
}  // namespace druse::svg

/// With no time to show, a file is shown as it is once all its animations that end have ended.
namespace druse::svg::animation {

/// Gives a file's elements their overrides, before any of it is converted.
void settle(Converter& converter, SourceFile& file);
/// Renews the overrides of the elements that edits have restyled. Call it once the scene is up to date, as it
/// is again afterwards.
[[nodiscard]] Status settle_edits(Editor& editor);

}  // namespace druse::svg::animation
