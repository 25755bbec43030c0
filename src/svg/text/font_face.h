#pragma once

#include <vector>

#include "svg/converter.h"
#include "text/font_list.h"

namespace druse::svg {

/// The faces of a file's `@font-face` rules. Each reads its source once, when text first needs it, and warns
/// if it cannot. They must not outlive the converter.
std::vector<text::DeclaredFace> declared_faces(Converter& converter, const SourceFile& file,
                                               text::FontDatabase& database);

}  // namespace druse::svg
