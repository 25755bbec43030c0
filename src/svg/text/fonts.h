#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "svg/context.h"
#include "text/font_list.h"

namespace druse::svg {

/// The results of font matching: https://www.w3.org/TR/css-fonts-4/#font-matching-algorithm
struct FontListCache {
  struct Entry {
    text::FontList fonts;
    bool has_drawn = false;       ///< Whether text has asked for it, and so has been warned of a substitute.
    std::uint64_t last_edit = 0;  ///< That asked for it.

    Entry(text::FontDatabase& database, std::span<const text::DeclaredFace> declared,
          text::FontRequest request)
        : fonts(database, declared, std::move(request)) {}
  };
  struct FileFonts {
    std::vector<text::DeclaredFace> declared;  ///< By the file's `@font-face` rules.
    std::map<text::FontRequest, Entry> lists;
  };

  /// Gives the language to shape with. Those past the first few hundred are taken as unknown.
  std::string_view admit_language(std::string_view language);
  /// Ends an edit. Once the lists have doubled in number, drops those that it did not ask for.
  void collect_garbage();
  void clear();

  std::map<const Dom*, FileFonts> by_file;
  std::size_t list_count = 0;
  std::size_t kept_count = 0;  ///< By the last collection.
  std::uint64_t edit = 0;
  std::set<std::string, std::less<>> languages;
};

text::FontDatabase& font_database(Converter& converter);
/// The fonts for the element's style. Elements of one file that ask for the same get the same list, which
/// lasts until the end of the edit. Warns if the families that it names are missing.
text::FontList& fonts_for(const Context& context, std::string_view language);
/// What the font-relative units measure in the style's first available font. It reads only the style's font
/// properties, so a style that is still being computed will do. Missing families get no warning.
text::UnitMetrics font_unit_metrics(Converter& converter, const Element& element, const Style& style);
/// Warns of the installed font files that have turned out to be unusable.
void report_font_problems(Converter& converter);

}  // namespace druse::svg
