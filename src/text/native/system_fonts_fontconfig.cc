// The SystemFonts of native builds, which asks Fontconfig:
// https://fontconfig.pages.freedesktop.org/fontconfig/fontconfig-devel/

#include <fontconfig/fontconfig.h>

#include <cassert>
#include <filesystem>
#include <map>
#include <span>
#include <string_view>
#include <tuple>

#include "base/file_system.h"
#include "text/handle.h"
#include "text/native/system_fonts_settings.h"
#include "text/system_fonts.h"

namespace druse::text {
namespace {

const FcChar8* to_fontconfig(const std::string& text) {
  return reinterpret_cast<const FcChar8*>(text.c_str());
}

std::vector<std::string> strings(const FcPattern* pattern, const char* property) {
  std::vector<std::string> values;
  FcChar8* value = nullptr;
  for (int index = 0; FcPatternGetString(pattern, property, index, &value) == FcResultMatch; ++index) {
    values.emplace_back(reinterpret_cast<const char*>(value));
  }
  return values;
}

std::string first_string(const FcPattern* pattern, const char* property) {
  const std::vector<std::string> values = strings(pattern, property);
  return values.empty() ? std::string() : values.front();
}

int integer(const FcPattern* pattern, const char* property) {
  int value = 0;
  FcPatternGetInteger(pattern, property, 0, &value);
  return value;
}

bool flag(const FcPattern* pattern, const char* property) {
  FcBool value = FcFalse;
  FcPatternGetBool(pattern, property, 0, &value);
  return value != FcFalse;
}

Range range(const FcPattern* pattern, const char* property, double usual, double (*convert)(double)) {
  double low = usual;
  FcPatternGetDouble(pattern, property, 0, &low);
  double high = low;
  FcRange* variable = nullptr;
  if (FcPatternGetRange(pattern, property, 0, &variable) == FcResultMatch)
    FcRangeGetDouble(variable, &low, &high);
  return {static_cast<float>(convert(low)), static_cast<float>(convert(high))};
}

/// What Fontconfig's cache knows of a face.
class FontconfigFace final : public SystemFace {
 public:
  FontconfigFace(const FcPattern* pattern, const char* sysroot) : pattern_(pattern), sysroot_(sysroot) {}

  unsigned index() const { return static_cast<unsigned>(integer(pattern_, FC_INDEX)); }

  std::filesystem::path file() const override { return sysroot_ + first_string(pattern_, FC_FILE); }

  FaceNames names() const override {
    FaceNames names = {strings(pattern_, FC_FAMILY), first_string(pattern_, FC_STYLE),
                       strings(pattern_, FC_FULLNAME)};
    names.unique.push_back(first_string(pattern_, FC_POSTSCRIPT_NAME));
    return names;
  }

  FaceTraits traits() const override {
    const int slant = integer(pattern_, FC_SLANT);
    const Slant leaning = slant == FC_SLANT_OBLIQUE ? Slant::kOblique : Slant::kItalic;
    return {range(pattern_, FC_WEIGHT, FC_WEIGHT_REGULAR, FcWeightToOpenTypeDouble),
            range(pattern_, FC_WIDTH, FC_WIDTH_NORMAL, [](double percent) { return percent; }),
            slant == FC_SLANT_ROMAN ? Slant::kUpright : leaning};
  }

  bool has_color() const override { return flag(pattern_, FC_COLOR); }

  bool has_character(char32_t character) const override {
    FcCharSet* characters = nullptr;
    return FcPatternGetCharSet(pattern_, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, character) != FcFalse;
  }

  bool supports_language(const std::string& language) const override {
    FcLangSet* languages = nullptr;
    return FcPatternGetLangSet(pattern_, FC_LANG, 0, &languages) == FcResultMatch &&
           FcLangSetHasLang(languages, to_fontconfig(language)) != FcLangDifferentLang;
  }

  Result<Face> load() const override {
    return FontFile::open(host_file_system(), file()).and_then([this](const FontFile& opened) {
      return Face::load(opened, index());
    });
  }

 private:
  const FcPattern* pattern_;  ///< Owned by the FcConfig.
  const char* sysroot_;       ///< Likewise. Fontconfig leaves it out of the names of files.
};

class FontconfigFonts final : public SystemFonts {
 public:
  std::vector<const SystemFace*> scan() override;

  const std::vector<std::string>& substitutes(const std::string& family) override {
    return substitute(family, {}, false);
  }

  const std::vector<std::string>& preferences(const std::string& generic,
                                              const std::string& language) override {
    return substitute(generic, language, true);
  }

 private:
  /// The families that the configuration's rules put in place of `family`.
  const std::vector<std::string>& substitute(const std::string& family, const std::string& language,
                                             bool with_defaults);

  Handle<FcConfig, FcConfigDestroy> config_;  ///< Null before scan(), and if Fontconfig cannot start.
  std::vector<FontconfigFace> faces_;
  /// Each takes Fontconfig about a millisecond. The configuration never changes, so only a cap empties it.
  std::map<std::tuple<std::string, std::string, bool>, std::vector<std::string>> substitutions_;
};

std::vector<const SystemFace*> FontconfigFonts::scan() {
  assert(!config_);  // A second scan would free the faces of the first.
  config_ = load_fontconfig_settings();
  const FcFontSet* set = config_ ? FcConfigGetFonts(config_.get(), FcSetSystem) : nullptr;
  if (set == nullptr) return {};
  const auto* sysroot = reinterpret_cast<const char*>(FcConfigGetSysRoot(config_.get()));
  for (const FcPattern* pattern : std::span(set->fonts, static_cast<std::size_t>(set->nfont))) {
    const FontconfigFace face(pattern, sysroot != nullptr ? sysroot : "");
    const std::string format = first_string(pattern, FC_FONTFORMAT);
    // An index past 16 bits is a named instance of a variable font, whose ranges are listed too.
    if ((format == "TrueType" || format == "CFF") && face.index() <= 0xffff) faces_.push_back(face);
  }
  std::vector<const SystemFace*> faces;
  faces.reserve(faces_.size());
  for (const FontconfigFace& face : faces_) faces.push_back(&face);
  return faces;
}

const std::vector<std::string>& FontconfigFonts::substitute(const std::string& family,
                                                            const std::string& language, bool with_defaults) {
  constexpr std::size_t kMaxSubstitutions = 256;
  if (substitutions_.size() >= kMaxSubstitutions) substitutions_.clear();
  const auto [entry, is_new] = substitutions_.try_emplace({family, language, with_defaults});
  std::vector<std::string>& families = entry->second;
  if (!is_new || !config_) return families;
  const Handle<FcPattern, FcPatternDestroy> pattern(FcPatternCreate());
  FcPatternAddString(pattern.get(), FC_FAMILY, to_fontconfig(family));
  // `prefer` and `accept` put their families beside the one that they match, and `default` puts its own at
  // the end of the list. This name parts the two kinds.
  const std::string boundary = "<end of aliases>";
  FcPatternAddString(pattern.get(), FC_FAMILY, to_fontconfig(boundary));
  if (!language.empty()) FcPatternAddString(pattern.get(), FC_LANG, to_fontconfig(language));
  FcConfigSubstitute(config_.get(), pattern.get(), FcMatchPattern);

  // As in Fontconfig's own matching, a strong binding beats any weak one.
  std::vector<std::string> weak;
  bool is_default = false;
  FcValue value = {};
  FcValueBinding binding = FcValueBindingWeak;
  for (int index = 0;
       FcPatternGetWithBinding(pattern.get(), FC_FAMILY, index, &value, &binding) == FcResultMatch; ++index) {
    if (value.type != FcTypeString) continue;
    const std::string_view name = reinterpret_cast<const char*>(value.u.s);
    if (name == boundary) {
      is_default = true;
    } else if (binding != FcValueBindingWeak) {
      families.emplace_back(name);
    } else if (with_defaults || !is_default) {
      weak.emplace_back(name);
    }
  }
  families.insert(families.end(), weak.begin(), weak.end());
  return families;
}

}  // namespace

std::unique_ptr<SystemFonts> create_host_system_fonts() { return std::make_unique<FontconfigFonts>(); }

}  // namespace druse::text
