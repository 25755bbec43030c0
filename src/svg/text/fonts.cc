#include "svg/text/fonts.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/excerpt.h"
#include "base/format.h"
#include "svg/cache.h"
#include "svg/style/grouped_property.h"
#include "svg/text/font_face.h"
#include "text/font_database.h"

namespace druse::svg {
namespace {

/// A list of fonts takes about as long to make as this many items, and as much memory.
constexpr std::uint64_t kItemsPerFontList = 16 * kItemsPerElement;
/// HarfBuzz keeps each language for good, in a list.
constexpr std::size_t kMostLanguages = 256;
constexpr std::size_t kLongestLanguage = 64;
/// Shaping looks through them for each run.
constexpr std::size_t kMostFeatures = 256;

text::Capitals capitals_of(const std::vector<text::Setting>& variants) {
  using enum text::Capitals;
  const auto has = [&](std::string_view name) {
    return std::ranges::contains(variants, text::tag(name), &text::Setting::tag);
  };
  if (has("smcp")) return has("c2sc") ? kAllSmall : kSmall;
  if (has("pcap")) return has("c2pc") ? kAllPetite : kPetite;
  return has("unic") ? kUnicase : kNormal;
}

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
      .synthetic_slant = (details.synthesis & FontDetails::kSlant) != 0,
      .synthetic_small_capitals = (details.synthesis & FontDetails::kSmallCapitals) != 0};
  request.capitals = capitals_of(request.features);
  if (!details.kerning) request.features.push_back({text::tag("kern"), 0});
  request.features.insert(request.features.end(),
                          details.features.end() - std::min(details.features.size(), kMostFeatures),
                          details.features.end());
  return request;
}

void warn_of_substitute(const Context& context, const text::FontList& fonts) {
  const std::vector<std::string> names = fonts.primary().face().names().families;
  context.converter.report().warn_of_missing(
      {formatted("font family {} is not available, so {} is used (add it with --use-font-file)",
                 excerpt(fonts.request().families.front()),
                 names.empty() ? "another" : excerpt(names.front())),
       context.element.location()});
}

FontListCache::Entry& find_or_add_font_list(Converter& converter, const Element& element, const Style& style,
                                            std::string_view language) {
  text::FontDatabase& database = font_database(converter);
  FontListCache& fonts = converter.cache().font_lists;
  const auto [file, is_new_file] = fonts.by_file.try_emplace(&element.dom());
  auto& [declared, lists] = file->second;
  if (is_new_file) declared = declared_faces(converter, converter.file_of(element), database);
  text::FontRequest request = font_request(style, fonts.admit_language(language));
  std::uint64_t items = request.features.size() + request.variations.size();
  for (const std::string& family : request.families) items += 1 + family.size() / 8;
  if (!lists.contains(request))
    items += kItemsPerFontList + (1 + request.families.size()) * (kItemsPerElement + declared.size());
  if (!converter.report().spend_items(element, items)) request = {};
  const auto [entry, is_new] = lists.try_emplace(request, database, declared, request);
  fonts.list_count += is_new ? 1 : 0;
  entry->second.last_edit = fonts.edit;
  return entry->second;
}

}  // namespace

std::string_view FontListCache::admit_language(std::string_view language) {
  language = language.substr(0, kLongestLanguage);
  if (languages.contains(language)) return language;
  return languages.size() < kMostLanguages ? *languages.emplace(language).first : std::string_view();
}

void FontListCache::collect_garbage() {
  constexpr std::size_t kSpareLists = 64;
  if (list_count >= 2 * kept_count + kSpareLists) {
    for (auto& [dom, file] : by_file)
      list_count -=
          std::erase_if(file.lists, [this](const auto& entry) { return entry.second.last_edit != edit; });
    kept_count = list_count;
  }
  ++edit;
}

void FontListCache::clear() {
  by_file.clear();
  list_count = kept_count = 0;
}

text::FontDatabase& font_database(Converter& converter) {
  if (const std::shared_ptr<Fonts>& fonts = converter.options().fonts) return fonts->database();
  return converter.platform().default_fonts;
}

text::FontList& fonts_for(const Context& context, std::string_view language) {
  FontListCache::Entry& entry =
      find_or_add_font_list(context.converter, context.element, context.style, language);
  if (!std::exchange(entry.has_drawn, true) && entry.fonts.is_substitute())
    warn_of_substitute(context, entry.fonts);
  return entry.fonts;
}

text::UnitMetrics font_unit_metrics(Converter& converter, const Element& element, const Style& style) {
  return find_or_add_font_list(converter, element, style, {}).fonts.primary().unit_metrics();
}

void report_font_problems(Converter& converter) {
  for (Warning& problem : font_database(converter).problems()) converter.report().warn(std::move(problem));
}

}  // namespace druse::svg
