// Conversion passes over what is not drawn, such as the photograph in a hidden layer that was traced. These
// find each URL that a file holds, drawn or not, and give it to Links::note_named().
#pragma once

#include <string_view>

#include "svg/dom/dom.h"
#include "svg/links/links.h"

namespace druse::svg {

/// A hyperlink does not count, since the picture does not depend on its target.
void note_named_files(const Dom& dom, const LinkBase& base, Links& links);
/// For a style sheet, declarations or one value.
void note_files_named_in_css(std::string_view text, const LinkBase& base, Links& links);

}  // namespace druse::svg
