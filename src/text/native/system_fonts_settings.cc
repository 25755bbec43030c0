// Parsing Fontconfig's rules takes longer than drawing a label, so only one set of them is read: the host's,
// or else those of Druse's own Fontconfig, or else the built-in ones.
#include "text/native/system_fonts_settings.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "base/file.h"

namespace druse::text {
namespace {

constexpr const char* kHostSettingsFile = "/etc/fonts/fonts.conf";

/// Earlier preferences win, and no file is read twice.
constexpr const char* kHostRules = R"(<fontconfig>
  <include ignore_missing="yes">/etc/fonts/conf.d/50-user.conf</include>
  <include ignore_missing="yes">/etc/fonts/local.conf</include>
  <include ignore_missing="yes">/etc/fonts/conf.d</include>
</fontconfig>)";

constexpr const char* kUsualFolders = R"(<fontconfig>
  <dir>/usr/share/fonts</dir>
  <dir>/usr/local/share/fonts</dir>
  <dir prefix="xdg">fonts</dir>
  <dir>~/.fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <cachedir>/var/cache/fontconfig</cachedir>
  <include ignore_missing="yes" prefix="xdg">fontconfig/conf.d</include>
  <include ignore_missing="yes" prefix="xdg">fontconfig/fonts.conf</include>
</fontconfig>)";

constexpr std::array kBuiltInRules = {
#include "fontconfig_rules.inc"
};

bool add_settings(FcConfig* config, const char* xml) {
  return FcConfigParseAndLoadFromMemory(config, reinterpret_cast<const FcChar8*>(xml), FcTrue) != FcFalse;
}

/// A Fontconfig from a conda environment looks for a relative <include> in its own folder, and so would read
/// its own rules after the host's. This leads a fonts.conf to the host's instead.
bool add_with_host_rules(FcConfig* config, const char* file) {
  Result<std::string> xml = read_file(file);
  if (!xml) return false;
  constexpr std::string_view kInclude = ">conf.d</include>";
  if (const auto found = xml->find(kInclude); found != std::string::npos)
    xml->insert(found + 1, "/etc/fonts/");
  return add_settings(config, xml->c_str());
}

bool add_host_settings(FcConfig* config, const char* own_file) {
  const auto is_set = [](const char* variable) { return std::getenv(variable) != nullptr; };
  std::error_code ignored;
  if (std::ranges::any_of(std::array{"FONTCONFIG_PATH", "FONTCONFIG_SYSROOT"}, is_set) ||
      !std::filesystem::exists(kHostSettingsFile, ignored)) {
    return false;
  }
  // The environment's file names the folders of its fonts.
  const bool has_own = own_file != nullptr && std::string_view(own_file) != kHostSettingsFile;
  return add_settings(config, kHostRules) && (!has_own || add_with_host_rules(config, own_file)) &&
         add_with_host_rules(config, kHostSettingsFile);
}

bool add_built_in_settings(FcConfig* config) {
  return add_settings(config, kUsualFolders) &&
         std::ranges::all_of(kBuiltInRules, [&](const char* xml) { return add_settings(config, xml); });
}

}  // namespace

Handle<FcConfig, FcConfigDestroy> load_fontconfig_settings() {
  if (std::getenv("FONTCONFIG_FILE") == nullptr) {
    Handle<FcConfig, FcConfigDestroy> config(FcConfigCreate());
    const Handle<FcChar8, FcStrFree> own_file(FcConfigGetFilename(config.get(), nullptr));
    if ((add_host_settings(config.get(), reinterpret_cast<const char*>(own_file.get())) ||
         (!own_file && add_built_in_settings(config.get()))) &&
        FcConfigBuildFonts(config.get()) != FcFalse) {
      return config;
    }
  }
  return Handle<FcConfig, FcConfigDestroy>(FcInitLoadConfigAndFonts());
}

}  // namespace druse::text
