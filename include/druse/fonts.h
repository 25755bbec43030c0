#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace druse {

namespace text {
class FontDatabase;
}

struct FontOptions {
  bool system_fonts = true;
  std::vector<std::filesystem::path> files = {};
  std::vector<std::filesystem::path> dirs = {};

  /// The family of text that names none, and those behind CSS's generic names.
  /// An empty one is left to the system.
  std::string default_family = {};
  std::string serif_family = {};
  std::string sans_serif_family = {};
  std::string cursive_family = {};
  std::string fantasy_family = {};
  std::string monospace_family = {};
};

struct FontInfo {
  std::filesystem::path file;
  std::string family;
  std::string style;
};

/// The fonts that documents can use. They are scanned once, when text first needs them.
class Fonts {
 public:
  explicit Fonts(FontOptions options = {});
  ~Fonts();
  Fonts(const Fonts&) = delete;
  Fonts& operator=(const Fonts&) = delete;

  std::vector<FontInfo> list();

  /// For Druse's own layers.
  text::FontDatabase& database() { return *database_; }

 private:
  std::unique_ptr<text::FontDatabase> database_;
};

}  // namespace druse
