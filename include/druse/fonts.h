#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "druse/result.h"

namespace druse {

namespace text {
class FontDatabase;
}

/// A font file in memory.
struct FontData {
  std::string name;  ///< For lists and messages.
  std::string bytes;
};

struct FontOptions {
  bool system_fonts = true;
  std::vector<std::filesystem::path> files = {};
  std::vector<std::filesystem::path> dirs = {};

  /// The family of text that names none, and those behind CSS's generic names.
  /// An empty one is what a browser would choose on this system.
  std::string default_family = {};
  std::string serif_family = {};
  std::string sans_serif_family = {};
  std::string cursive_family = {};
  std::string fantasy_family = {};
  std::string monospace_family = {};

  /// Glyph outlines are kept between documents up to this size, the least recently used going first.
  std::size_t glyph_cache_bytes = std::size_t{32} << 20U;

  /// Further fonts of your own, which come before `files`.
  std::vector<FontData> data = {};
  /// For a build that carries no font, as WebAssembly's. It is called whenever text needs DejaVu Sans, until
  /// it gives that file, which must last as long as the program. See Document::retry_missing().
  std::function<std::string_view()> last_resort_font = {};
};

struct FontInfo {
  std::filesystem::path file;
  std::string family;
  std::string style;
};

/// Running totals of the work that a Fonts has done.
struct FontCounters {
  std::uint64_t scans = 0;
  std::uint64_t glyph_hits = 0;
  std::uint64_t glyph_misses = 0;  ///< Glyphs read from their fonts.
  std::uint64_t glyph_evictions = 0;
  std::uint64_t glyph_bytes = 0;  ///< What the cache holds now.
};

/// The fonts that documents can use. They are scanned once, when text first needs them. Druse carries
/// one font of its own, which comes last. Threads may share a Fonts.
class Fonts {
 public:
  explicit Fonts(FontOptions options = {});
  ~Fonts();
  Fonts(const Fonts&) = delete;
  Fonts& operator=(const Fonts&) = delete;

  std::vector<FontInfo> list();
  /// The files that have so far been found unusable. Documents with text warn of them too.
  std::vector<Warning> problems() const;
  FontCounters counters() const;

  /// For Druse's own layers.
  text::FontDatabase& database() { return *database_; }

 private:
  std::unique_ptr<text::FontDatabase> database_;
};

}  // namespace druse
