#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/allowance.h"
#include "base/file_system.h"
#include "druse/result.h"
#include "text/matching.h"

struct hb_blob_t;
struct hb_font_t;

namespace druse::text {

/// The bytes of a TrueType or OpenType font or collection. WOFF and WOFF2 are unpacked on the way in.
class FontFile {
 public:
  /// Maps the file rather than reading it.
  [[nodiscard]] static Result<FontFile> open(FileSystem& files, const std::filesystem::path& file);
  [[nodiscard]] static Result<FontFile> open(MappedFile file);
  /// A WOFF file spends what it unpacks to.
  [[nodiscard]] static Result<FontFile> copy(std::string_view bytes, Allowance& unpacked_bytes);

  unsigned face_count() const;

 private:
  friend class Face;
  [[nodiscard]] static Result<FontFile> adopt(hb_blob_t* blob, Allowance& unpacked_bytes);

  std::shared_ptr<hb_blob_t> blob_;
};

struct FaceNames {
  std::vector<std::string> families;  ///< In all languages, the preferred one first.
  std::string style;
  std::vector<std::string> unique;  ///< The full and PostScript names, which name this face alone.
};

/// One typeface of a font file. Copies share it, and any thread may use it.
class Face {
 public:
  /// Fails when a table that drawing needs is missing or cut short.
  [[nodiscard]] static Result<Face> load(const FontFile& file, unsigned index);
  /// One with no glyphs.
  static Face blank();

  /// Never reused within a process.
  std::uint64_t id() const { return id_; }
  FaceNames names() const;
  FaceTraits traits() const;
  bool has_character(char32_t character) const;
  bool has_color() const;
  bool has_table(std::uint32_t table) const;
  /// Whether it has substitutions for an OpenType feature.
  bool has_feature(std::uint32_t feature) const;
  std::optional<Range> axis(std::uint32_t axis_tag) const;
  /// The default instance, in font units.
  hb_font_t* handle() const { return font_.get(); }

 private:
  explicit Face(hb_blob_t* blob, unsigned index);

  std::uint64_t id_ = 0;
  std::shared_ptr<hb_font_t> font_;
};

}  // namespace druse::text
