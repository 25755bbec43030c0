#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "druse/result.h"
#include "text/face.h"
#include "text/matching.h"

namespace druse::text {

/// An installed face. Only load() reads its file, so that choosing among faces is cheap.
class SystemFace {
 public:
  /// Names it in lists and messages, and orders faces that match equally well.
  virtual std::filesystem::path file() const = 0;
  virtual FaceNames names() const = 0;
  virtual FaceTraits traits() const = 0;
  virtual bool has_color() const = 0;
  virtual bool has_character(char32_t character) const = 0;
  /// `language` is a BCP 47 tag.
  virtual bool supports_language(const std::string& language) const = 0;
  [[nodiscard]] virtual Result<Face> load() const = 0;

 protected:
  ~SystemFace() = default;
};

/// The installed fonts (https://www.w3.org/TR/css-fonts-4/#installed-fonts) and the system's preferences
/// among them. Its FontDatabase calls it from one thread at a time.
class SystemFonts {
 public:
  virtual ~SystemFonts() = default;

  /// Called once, before the others, when text first needs a font: slow set-up belongs here.
  /// The faces live as long as this object.
  virtual std::vector<const SystemFace*> scan() = 0;

  // The lists that these two give last until the next call of either.

  /// The families that the system's rules give for a name, the best first, and no mere fallback. The name
  /// itself is among them unless a rule replaces it. Arial gives itself and then Liberation Sans, for
  /// example.
  virtual const std::vector<std::string>& substitutes(const std::string& family) = 0;
  /// The families that the system prefers for a generic name and a language, the best first.
  virtual const std::vector<std::string>& preferences(const std::string& generic,
                                                      const std::string& language) = 0;
};

/// Each platform defines this in a file of its own, as native/system_fonts_fontconfig.cc does. Null where
/// there are none.
std::unique_ptr<SystemFonts> create_host_system_fonts();

}  // namespace druse::text
