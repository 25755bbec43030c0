#include "text/face.h"

#include <hb-ot.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <utility>

#include "base/bytes.h"
#include "base/file.h"
#include "base/format.h"
#include "base/try.h"
#include "text/handle.h"
#include "text/woff.h"

namespace druse::text {
namespace {

Bytes bytes_of(hb_blob_t* blob) {
  unsigned size = 0;
  const char* data = hb_blob_get_data(blob, &size);
  return as_bytes({data, size});
}

/// The blob keeps the file mapped. Null for a file that is too long for HarfBuzz.
hb_blob_t* blob_of(MappedFile file) {
  const std::string_view bytes = file.bytes;
  if (bytes.size() > INT32_MAX) return nullptr;
  return hb_blob_create_or_fail(bytes.data(), static_cast<unsigned>(bytes.size()), HB_MEMORY_MODE_READONLY,
                                new MappedFile(std::move(file)),
                                [](void* held) { delete static_cast<MappedFile*>(held); });
}

/// HarfBuzz reads a table that is cut short as far as it goes, which would draw blanks with no warning.
bool tables_fit(Bytes file, unsigned index) {
  const std::size_t header =
      read_number(file, 0, 4) == tag("ttcf") ? read_number(file, 12 + 4 * std::size_t{index}, 4) : 0;
  const std::size_t table_count = read_number(file, header + 4, 2);
  for (std::size_t table = 0; table < table_count; ++table) {
    const std::size_t entry = header + 12 + 16 * table;
    if (std::uint64_t{read_number(file, entry + 8, 4)} + read_number(file, entry + 12, 4) > file.size())
      return false;
  }
  return true;
}

/// Adds the name in every language that the font has it in, English first.
void add_names(std::vector<std::string>& names, hb_face_t* face, hb_ot_name_id_t id) {
  const auto add = [&](hb_language_t language) {
    std::array<char, 256> text = {};
    unsigned size = text.size();
    hb_ot_name_get_utf8(face, id, language, &size, text.data());
    const std::string_view name(text.data(), size);
    if (!name.empty() && !std::ranges::contains(names, name)) names.emplace_back(name);
  };
  add(HB_LANGUAGE_INVALID);
  unsigned count = 0;
  const hb_ot_name_entry_t* entries = hb_ot_name_list_names(face, &count);
  for (const hb_ot_name_entry_t& entry : std::span(entries, count)) {
    if (entry.name_id == id) add(entry.language);
  }
}

}  // namespace

Result<FontFile> FontFile::open(FileSystem& files, const std::filesystem::path& file) {
  Result<MappedFile> mapped = files.map(file);
  if (!mapped) return fail(ErrorCode::kIo, "it cannot be read");
  return open(std::move(*mapped));
}

Result<FontFile> FontFile::open(MappedFile file) {
  hb_blob_t* blob = blob_of(std::move(file));
  if (blob == nullptr) return fail(ErrorCode::kIo, "it cannot be read");
  Allowance unpacked_bytes(UINT32_MAX);  // What a blob can hold.
  return adopt(blob, unpacked_bytes);
}

Result<FontFile> FontFile::copy(std::string_view bytes, Allowance& unpacked_bytes) {
  return adopt(hb_blob_create(bytes.data(), static_cast<unsigned>(bytes.size()), HB_MEMORY_MODE_DUPLICATE,
                              nullptr, nullptr),
               unpacked_bytes);
}

Result<FontFile> FontFile::adopt(hb_blob_t* blob, Allowance& unpacked_bytes) {
  FontFile file;
  file.blob_.reset(blob, hb_blob_destroy);
  if (is_woff(bytes_of(blob))) {
    auto unpacked = unpack_woff(bytes_of(blob), unpacked_bytes);
    DRUSE_TRY(unpacked);
    if (!is_woff(as_bytes(*unpacked))) return copy(*unpacked, unpacked_bytes);
  }
  if (file.face_count() == 0)
    return fail(ErrorCode::kParse, "it is not a TrueType, OpenType, WOFF or WOFF2 font");
  return file;
}

unsigned FontFile::face_count() const { return hb_face_count(blob_.get()); }

Face::Face(hb_blob_t* blob, unsigned index) {
  const Handle<hb_face_t, hb_face_destroy> face(hb_face_create(blob, index));
  static std::atomic<std::uint64_t> next_id = 1;
  id_ = next_id++;
  font_.reset(hb_font_create(face.get()), hb_font_destroy);
  hb_font_make_immutable(handle());
}

Face Face::blank() { return Face(hb_blob_get_empty(), 0); }

Result<Face> Face::load(const FontFile& file, unsigned index) {
  if (!tables_fit(bytes_of(file.blob_.get()), index)) return fail(ErrorCode::kParse, "it is cut short");
  Face face(file.blob_.get(), index);
  for (const std::string_view table : {"cmap", "head", "hhea", "hmtx", "maxp"}) {
    if (!face.has_table(tag(table))) return fail(ErrorCode::kParse, formatted("it has no {} table", table));
  }
  const bool has_outlines = (face.has_table(tag("glyf")) && face.has_table(tag("loca"))) ||
                            face.has_table(tag("CFF ")) || face.has_table(tag("CFF2"));
  if (hb_face_get_glyph_count(hb_font_get_face(face.handle())) == 0 || !(has_outlines || face.has_color())) {
    return fail(ErrorCode::kParse, "it has no glyphs");
  }
  return face;
}

FaceNames Face::names() const {
  hb_face_t* face = hb_font_get_face(handle());
  FaceNames names;
  add_names(names.families, face, HB_OT_NAME_ID_TYPOGRAPHIC_FAMILY);
  add_names(names.families, face, HB_OT_NAME_ID_FONT_FAMILY);
  add_names(names.families, face, HB_OT_NAME_ID_WWS_FAMILY);
  add_names(names.unique, face, HB_OT_NAME_ID_FULL_NAME);
  add_names(names.unique, face, HB_OT_NAME_ID_POSTSCRIPT_NAME);
  std::vector<std::string> styles;
  add_names(styles, face, HB_OT_NAME_ID_TYPOGRAPHIC_SUBFAMILY);
  add_names(styles, face, HB_OT_NAME_ID_FONT_SUBFAMILY);
  if (!styles.empty()) names.style = styles.front();
  return names;
}

FaceTraits Face::traits() const {
  const auto range = [this](hb_style_tag_t style) {
    const float value = hb_style_get_value(handle(), style);
    return axis(style).value_or(Range{value, value});
  };
  const bool italic = hb_style_get_value(handle(), HB_STYLE_TAG_ITALIC) != 0;
  return {range(HB_STYLE_TAG_WEIGHT), range(HB_STYLE_TAG_WIDTH), italic ? Slant::kItalic : Slant::kUpright};
}

bool Face::has_character(char32_t character) const {
  hb_codepoint_t glyph = 0;
  return hb_font_get_nominal_glyph(handle(), character, &glyph) != 0 && glyph != 0;
}

bool Face::has_color() const {
  return std::ranges::any_of(std::array{tag("COLR"), tag("CBDT"), tag("sbix"), tag("SVG ")},
                             [this](std::uint32_t table) { return has_table(table); });
}

bool Face::has_table(std::uint32_t table) const {
  const Handle<hb_blob_t, hb_blob_destroy> blob(hb_face_reference_table(hb_font_get_face(handle()), table));
  return hb_blob_get_length(blob.get()) != 0;
}

bool Face::has_feature(std::uint32_t feature) const {
  hb_face_t* face = hb_font_get_face(handle());
  unsigned count = hb_ot_layout_table_get_feature_tags(face, HB_OT_TAG_GSUB, 0, nullptr, nullptr);
  std::vector<hb_tag_t> features(count);
  hb_ot_layout_table_get_feature_tags(face, HB_OT_TAG_GSUB, 0, &count, features.data());
  return std::ranges::contains(features, feature);
}

std::optional<Range> Face::axis(std::uint32_t axis_tag) const {
  hb_ot_var_axis_info_t info = {};
  if (hb_ot_var_find_axis_info(hb_font_get_face(handle()), axis_tag, &info) == 0) return std::nullopt;
  return Range{info.min_value, info.max_value};
}

}  // namespace druse::text
