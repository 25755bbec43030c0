#include "svg/text/fonts.h"

#include <map>
#include <memory>
#include <utility>

#include "base/excerpt.h"
#include "base/format.h"
#include "svg/style/grouped_property.h"
#include "svg/text/font_face.h"
#include "text/font_database.h"

namespace druse::svg {
namespace {

struct FileFonts {
  std::vector<text::DeclaredFace> declared;
  std::map<text::FontRequest, text::FontList> lists;
};

struct DocumentFonts : Cache {
  void forget_sheets() override { by_file.clear(); }

  std::map<const Dom*, FileFonts> by_file;
};

text::FontRequest font_request(const Style& style, std::string_view language) {
  const FontDetails& details = group_or_initial(style.font_details);
  text::FontRequest request = {
      .families = group_or_initial(style.font_family),
      .size = style.units.font_size,
      .style = {static_cast<float>(style.font_weight), static_cast<float>(style.font_stretch),
                style.font_style.slant, style.font_style.oblique_degrees},
      .size_adjust = details.size_adjust,
      .variations = details.variations,
      .features = variant_features(details.variants),
      .language = std::string(language),
      .optical_sizing = details.optical_sizing,
      .synthetic_bold = (details.synthesis & FontDetails::kBold) != 0,
      .synthetic_slant = (details.synthesis & FontDetails::kSlant) != 0};
  if (!details.kerning) request.features.push_back({text::tag("kern"), 0});
  request.features.insert(request.features.end(), details.features.begin(), details.features.end());
  return request;
}

void warn_of_substitute(const Context& context, const text::FontList& fonts) {
  const std::vector<std::string> names = fonts.primary().face().names().families;
  context.warn(formatted("font family {} is not available, so {} is used (add it with --use-font-file)",
                         excerpt(fonts.request().families.front()),
                         names.empty() ? "another" : excerpt(names.front())));
}

}  // namespace

text::FontDatabase& font_database(Converter& converter) {
  if (const std::shared_ptr<Fonts>& fonts = converter.options().fonts) return fonts->database();
  static Fonts system_fonts;
  return system_fonts.database();
}

text::FontList& fonts_for(const Context& context, std::string_view language) {
  Converter& converter = context.converter;
  text::FontDatabase& database = font_database(converter);
  const auto [file, is_new_file] =
      converter.state<DocumentFonts>().by_file.try_emplace(&context.element.dom());
  auto& [declared, lists] = file->second;
  if (is_new_file) declared = declared_faces(converter, converter.file_of(context.element), database);

  const text::FontRequest request = font_request(context.style, language);
  const auto [entry, is_new] = lists.try_emplace(request, database, declared, request);
  converter.report().spend_items(context.element,
                                 request.families.size() * (is_new ? kItemsPerElement + declared.size() : 1));
  if (is_new && entry->second.is_substitute()) warn_of_substitute(context, entry->second);
  return entry->second;
}

void report_font_problems(Converter& converter) {
  for (Warning& problem : font_database(converter).problems()) converter.report().warn(std::move(problem));
}

}  // namespace druse::svg
