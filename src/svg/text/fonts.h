#pragma once

#include <string_view>

#include "svg/context.h"
#include "text/font_list.h"

namespace druse::svg {

text::FontDatabase& font_database(Converter& converter);
/// The fonts for the element's style. Elements of one file that ask for the same get the same list, which
/// lives as long as the converter. Warns if the families that it names are missing.
text::FontList& fonts_for(const Context& context, std::string_view language);
/// Warns of the installed font files that have turned out to be unusable.
void report_font_problems(Converter& converter);

}  // namespace druse::svg
