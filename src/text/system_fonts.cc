#include "text/system_fonts.h"

#include <fontconfig/fontconfig.h>

#include <span>

#include "text/handle.h"

namespace druse::text {
namespace {

const FcPattern* as_pattern(const void* pattern) { return static_cast<const FcPattern*>(pattern); }

const FcChar8* to_fontconfig(const std::string& text) {
  return reinterpret_cast<const FcChar8*>(text.c_str());
}

std::vector<std::string> strings(const void* pattern, const char* property) {
  std::vector<std::string> values;
  FcChar8* value = nullptr;
  for (int index = 0; FcPatternGetString(as_pattern(pattern), property, index, &value) == FcResultMatch;
       ++index) {
    values.emplace_back(reinterpret_cast<const char*>(value));
  }
  return values;
}

std::string first_string(const void* pattern, const char* property) {
  const std::vector<std::string> values = strings(pattern, property);
  return values.empty() ? std::string() : values.front();
}

int integer(const void* pattern, const char* property) {
  int value = 0;
  FcPatternGetInteger(as_pattern(pattern), property, 0, &value);
  return value;
}

bool flag(const void* pattern, const char* property) {
  FcBool value = FcFalse;
  FcPatternGetBool(as_pattern(pattern), property, 0, &value);
  return value != FcFalse;
}

Range range(const void* pattern, const char* property, double usual, double (*convert)(double)) {
  double low = usual;
  FcPatternGetDouble(as_pattern(pattern), property, 0, &low);
  double high = low;
  FcRange* variable = nullptr;
  if (FcPatternGetRange(as_pattern(pattern), property, 0, &variable) == FcResultMatch)
    FcRangeGetDouble(variable, &low, &high);
  return {static_cast<float>(convert(low)), static_cast<float>(convert(high))};
}

}  // namespace

std::filesystem::path SystemFace::file() const { return first_string(pattern_, FC_FILE); }

unsigned SystemFace::index() const { return static_cast<unsigned>(integer(pattern_, FC_INDEX)); }

FaceNames SystemFace::names() const {
  FaceNames names = {strings(pattern_, FC_FAMILY), first_string(pattern_, FC_STYLE),
                     strings(pattern_, FC_FULLNAME)};
  names.unique.push_back(first_string(pattern_, FC_POSTSCRIPT_NAME));
  return names;
}

FaceTraits SystemFace::traits() const {
  const int slant = integer(pattern_, FC_SLANT);
  const Slant leaning = slant == FC_SLANT_OBLIQUE ? Slant::kOblique : Slant::kItalic;
  return {range(pattern_, FC_WEIGHT, FC_WEIGHT_REGULAR, FcWeightToOpenTypeDouble),
          range(pattern_, FC_WIDTH, FC_WIDTH_NORMAL, [](double percent) { return percent; }),
          slant == FC_SLANT_ROMAN ? Slant::kUpright : leaning};
}

bool SystemFace::has_color() const { return flag(pattern_, FC_COLOR); }

bool SystemFace::has_character(char32_t character) const {
  FcCharSet* characters = nullptr;
  return FcPatternGetCharSet(as_pattern(pattern_), FC_CHARSET, 0, &characters) == FcResultMatch &&
         FcCharSetHasChar(characters, character) != FcFalse;
}

bool SystemFace::supports_language(const std::string& language) const {
  FcLangSet* languages = nullptr;
  return FcPatternGetLangSet(as_pattern(pattern_), FC_LANG, 0, &languages) == FcResultMatch &&
         FcLangSetHasLang(languages, to_fontconfig(language)) != FcLangDifferentLang;
}

SystemFonts::SystemFonts() {
  if (FcConfig* config = FcInitLoadConfigAndFonts())
    config_ = std::shared_ptr<FcConfig>(config, FcConfigDestroy);
}

std::vector<SystemFace> SystemFonts::faces() const {
  std::vector<SystemFace> faces;
  const FcFontSet* set =
      config_ ? FcConfigGetFonts(static_cast<FcConfig*>(config_.get()), FcSetSystem) : nullptr;
  if (set == nullptr) return faces;
  for (const FcPattern* pattern : std::span(set->fonts, static_cast<std::size_t>(set->nfont))) {
    const SystemFace face(pattern);
    const std::string format = first_string(pattern, FC_FONTFORMAT);
    // An index past 16 bits is a named instance of a variable font, whose ranges are listed too.
    if ((format == "TrueType" || format == "CFF") && face.index() <= 0xffff) faces.push_back(face);
  }
  return faces;
}

const std::vector<std::string>& SystemFonts::equivalents(const std::string& family) {
  return substitute(family, {}, true);
}

const std::vector<std::string>& SystemFonts::preferences(const std::string& generic,
                                                         const std::string& language) {
  return substitute(generic, language, false);
}

const std::vector<std::string>& SystemFonts::substitute(const std::string& family,
                                                        const std::string& language, bool strong_only) {
  constexpr std::size_t kMaxSubstitutions = 256;
  if (substitutions_.size() >= kMaxSubstitutions) substitutions_.clear();
  const auto [entry, is_new] = substitutions_.try_emplace({family, language, strong_only});
  std::vector<std::string>& families = entry->second;
  if (!is_new || !config_) return families;
  const Handle<FcPattern, FcPatternDestroy> pattern(FcPatternCreate());
  FcPatternAddString(pattern.get(), FC_FAMILY, to_fontconfig(family));
  if (!language.empty()) FcPatternAddString(pattern.get(), FC_LANG, to_fontconfig(language));
  FcConfigSubstitute(static_cast<FcConfig*>(config_.get()), pattern.get(), FcMatchPattern);

  FcValue value = {};
  FcValueBinding binding = FcValueBindingWeak;
  for (int index = 0;
       FcPatternGetWithBinding(pattern.get(), FC_FAMILY, index, &value, &binding) == FcResultMatch; ++index) {
    if (value.type == FcTypeString && (!strong_only || binding != FcValueBindingWeak)) {
      families.emplace_back(reinterpret_cast<const char*>(value.u.s));
    }
  }
  return families;
}

}  // namespace druse::text
