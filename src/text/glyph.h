#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "druse/color.h"
#include "druse/paint.h"
#include "druse/path.h"
#include "text/font.h"

namespace druse::text {

/// Porter and Duff's operators. Their mirror images are made by swapping source and backdrop.
enum class Compositing : std::uint8_t { kOver, kIn, kOut, kAtop, kXor, kPlus };

/// A part of a colour glyph: either one filled path, or a group of layers from back to front.
struct ColorLayer {
  /// Indices of Glyph::paths. The last is filled and the others clip it. Empty for a group.
  std::vector<std::uint32_t> paths = {};
  Paint paint = Color{};
  /// The gradient stops (or 0, for a plain colour) that take the text's colour, times their own alpha.
  std::vector<std::uint32_t> text_color_stops = {};

  std::vector<ColorLayer> children = {};
  /// Anything but the defaults combines the second of exactly two children with the first.
  Compositing compositing = Compositing::kOver;
  BlendMode blend_mode = BlendMode::kNormal;
};

/// A glyph that the font holds as a file, which a higher layer decodes.
struct GlyphImage {
  enum class Format : std::uint8_t { kPng, kSvg };

  Format format = Format::kPng;
  std::string_view file;              ///< One SVG file can hold many glyphs, which then view the same bytes.
  std::shared_ptr<const void> owner;  ///< Keeps `file` alive.
  /// Where a PNG goes. For SVG, whose units are the font's, the em square.
  Rect box;
};

/// What one glyph draws, in ems from its origin, with y down.
struct Glyph {
  /// The plain outline, and then those that the layers use.
  std::vector<Path> paths;
  std::vector<ColorLayer> layers;
  std::optional<GlyphImage> image;

  const Path& outline() const { return paths.front(); }
  bool has_color() const { return image || !layers.empty(); }
  /// Roughly the memory it takes.
  std::size_t size_bytes() const;
};

/// A glyph that the font lacks, or holds damaged, is empty.
Glyph read_glyph(const Font& font, std::uint32_t glyph_id);

/// A glyph's outline, mapped from font units by `transform`.
Path read_outline(hb_font_t* font, std::uint32_t glyph_id, const Transform& transform);

}  // namespace druse::text
