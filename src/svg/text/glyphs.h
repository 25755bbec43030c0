#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "druse/image.h"
#include "svg/painting.h"
#include "text/font.h"
#include "text/glyph_cache.h"

namespace druse::svg {

struct SourceFile;

/// A glyph as one document holds it. The scene holds its geometries until the next collection, and from
/// then on for as long as shapes use them.
struct GlyphGeometry {
  /// Adds an instance of one of the glyph's paths.
  Node add_shape(Scene& scene, Node parent, std::uint32_t path);

  std::shared_ptr<const text::Glyph> glyph;
  std::vector<Geometry> geometries;  ///< One for each path, made when first drawn.
  std::shared_ptr<const Image> bitmap = nullptr;
  /// From the font's SVG table: https://learn.microsoft.com/typography/opentype/spec/svg
  const Element* artwork = nullptr;
};

struct GlyphGeometryCache {
  struct SvgFile {
    std::shared_ptr<const void> owner;  ///< Of the bytes that its key views.
    Result<const SourceFile*> parsed;
  };

  /// Once the glyphs have doubled in number, drops those that no shape uses, here and in `source`.
  void collect_garbage(Scene& scene);

  std::unordered_map<text::GlyphKey, GlyphGeometry, text::GlyphKey::Hash> by_key;
  std::map<std::string_view, SvgFile> svg_files;
  text::GlyphCache* source = nullptr;  ///< Null until there is a glyph.
  std::size_t kept_count = 0;          ///< By the last collection.
};

/// Adds one layer of a glyph under `context.parent`. `transform` maps its em square to the user's space.
/// All the instances of a glyph in a document share one geometry, whatever their sizes.
/// A colour glyph is its own fill, and has no stroke.
void add_glyph(const Context& context, const text::Font& font, std::uint32_t glyph_id,
               const Transform& transform, const ShapePainter& painter, PaintLayer layer);

}  // namespace druse::svg
