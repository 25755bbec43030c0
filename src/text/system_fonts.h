#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "text/face.h"
#include "text/matching.h"

namespace druse::text {

/// What fontconfig's cache knows of an installed face, so that choosing among them opens no file.
class SystemFace {
 public:
  explicit SystemFace(const void* pattern) : pattern_(pattern) {}

  std::filesystem::path file() const;
  unsigned index() const;
  FaceNames names() const;
  FaceTraits traits() const;
  bool has_color() const;
  bool has_character(char32_t character) const;
  bool supports_language(const std::string& language) const;

 private:
  const void* pattern_;  ///< An FcPattern, owned by the SystemFonts.
};

/// The only user of fontconfig. A list of families that it gives lasts until the next call.
class SystemFonts {
 public:
  /// Reads the configuration and its caches.
  SystemFonts();

  std::vector<SystemFace> faces() const;
  /// Families with the same metrics as `family`, such as Liberation Sans for Arial.
  const std::vector<std::string>& equivalents(const std::string& family);
  /// The families that the system prefers for a generic name and a language, the best first.
  const std::vector<std::string>& preferences(const std::string& generic, const std::string& language);

 private:
  const std::vector<std::string>& substitute(const std::string& family, const std::string& language,
                                             bool strong_only);

  std::shared_ptr<void> config_;  ///< An FcConfig.
  /// Each takes fontconfig about a millisecond. The configuration never changes, so only a cap empties it.
  std::map<std::tuple<std::string, std::string, bool>, std::vector<std::string>> substitutions_;
};

}  // namespace druse::text
