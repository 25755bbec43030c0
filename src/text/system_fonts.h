#pragma once

#include <filesystem>
#include <memory>
#include <string>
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

/// The only user of fontconfig.
class SystemFonts {
 public:
  /// Reads the configuration and its caches.
  SystemFonts();

  std::vector<SystemFace> faces() const;
  /// Families with the same metrics as `family`, such as Liberation Sans for Arial.
  std::vector<std::string> equivalents(const std::string& family) const;
  /// The families that the system prefers for a generic name and a language, the best first.
  std::vector<std::string> preferences(const std::string& generic, const std::string& language) const;

 private:
  std::vector<std::string> substitute(const std::string& family, const std::string& language,
                                      bool strong_only) const;

  std::shared_ptr<void> config_;  ///< An FcConfig.
};

}  // namespace druse::text
