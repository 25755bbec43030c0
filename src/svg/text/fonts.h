#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "svg/context.h"
#include "text/font_list.h"

namespace druse::svg {

/// The results of font matching: https://www.w3.org/TR/css-fonts-4/#font-matching-algorithm
struct FontListCache {
  struct FileFonts {
    std::vector<text::DeclaredFace> declared;  ///< By the file's `@font-face` rules.
    std::map<text::FontRequest, text::FontList> lists;
  };

  /// Gives the language to shape with. Those past the first few hundred are taken as unknown.
  std::string_view admit_language(std::string_view language);

  std::map<const Dom*, FileFonts> by_file;
  std::set<std::string, std::less<>> languages;
};

text::FontDatabase& font_database(Converter& converter);
/// The fonts for the element's style. Elements of one file that ask for the same get the same list, which
/// lives as long as the converter. Warns if the families that it names are missing.
text::FontList& fonts_for(const Context& context, std::string_view language);
/// Warns of the installed font files that have turned out to be unusable.
void report_font_problems(Converter& converter);

}  // namespace druse::svg
