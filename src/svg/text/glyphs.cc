#include "svg/text/glyphs.h"

#include <array>
#include <cassert>
#include <cmath>
#include <iterator>
#include <memory>
#include <utility>

#include "base/file.h"
#include "base/format.h"
#include "druse/filter.h"
#include "druse/image.h"
#include "image/codecs.h"
#include "scene/revision.h"
#include "svg/cache.h"
#include "svg/converter.h"
#include "svg/paint_server.h"
#include "svg/shapes.h"
#include "svg/text/fonts.h"
#include "text/font_database.h"

namespace druse::svg {
namespace {

Status decode_glyph_image(Converter& converter, std::uint32_t glyph_id, GlyphGeometry& cached) {
  const text::GlyphImage& embedded = *cached.glyph->image;
  if (embedded.format == text::GlyphImage::Format::kPng) {
    Allowance& pixels = converter.report().allowance(Limit::kImagePixels);
    Result<Image> image = image::decode(as_bytes(embedded.file), pixels);
    if (pixels.exhausted()) converter.report().refuse(Limit::kImagePixels);
    return image.transform(
        [&](Image& decoded) { cached.bitmap = std::make_shared<const Image>(std::move(decoded)); });
  }
  const auto [file, is_new] = converter.cache().glyphs.svg_files.try_emplace(embedded.file);
  if (is_new)
    file->second = {embedded.owner, converter.open(embedded.file, "<SVG glyph>", {.is_image = true})};
  const Result<const SourceFile*>& parsed = file->second.parsed;
  if (!parsed) return std::unexpected(parsed.error());
  cached.artwork = (*parsed)->dom.find(formatted("glyph{}", glyph_id));
  if (cached.artwork == nullptr) return fail(ErrorCode::kParse, "its SVG file does not hold it");
  return {};
}

GlyphGeometry& glyph_geometry(const Context& context, const text::Font& font, std::uint32_t glyph_id) {
  Converter& converter = context.converter;
  GlyphGeometryCache& glyphs = converter.cache().glyphs;
  const auto [entry, is_new] = glyphs.by_key.try_emplace({font.design_id(), glyph_id});
  GlyphGeometry& cached = entry->second;
  if (!is_new) return cached;
  glyphs.source = &font_database(converter).glyphs();
  cached.glyph = glyphs.source->get(font, glyph_id);
  cached.geometries.resize(cached.glyph->paths.size());
  if (cached.glyph->image) {
    if (const Status decoded = decode_glyph_image(converter, glyph_id, cached); !decoded)
      context.not_drawn("a colour glyph", decoded.error().message);
  }
  constexpr std::size_t kBytesPerItem = 8;
  converter.report().spend_items(context.element, cached.glyph->size_bytes() / kBytesPerItem);
  return cached;
}

/// What fonts call the foreground colour.
Color text_color(const Style& style) {
  return style.fill.kind == PaintValue::Kind::kColor ? style.fill.color : style.color;
}

Paint layer_paint(const text::ColorLayer& layer, Color foreground) {
  const auto tint = [&](Color& color) { color = foreground.with_alpha(foreground.alpha * color.alpha); };
  Paint paint = layer.paint;
  for (const std::uint32_t stop : layer.text_color_stops) {
    std::visit(
        [&](auto& kind) {
          if constexpr (requires { kind.stops; }) tint(kind.stops[stop].color);
          if constexpr (requires { kind.alpha; }) tint(kind);
        },
        paint);
  }
  return paint;
}

void add_layer(const Context& context, GlyphGeometry& cached, const text::ColorLayer& layer);

/// Combines a source with its backdrop by an operator other than "over".
void add_composite(const Context& context, GlyphGeometry& cached, const text::ColorLayer& layer) {
  Scene& scene = context.scene();
  const Node group = context.parent;
  const bool is_mask = layer.compositing == text::Compositing::kIn;
  const Node backdrop = is_mask ? scene.add_mask(group, MaskMode::kAlpha) : scene.add_filter_source(group);
  add_layer(context.under(backdrop), cached, layer.children.front());
  add_layer(context, cached, layer.children.back());
  if (is_mask) return;

  using enum fe::Composite::Operator;
  constexpr std::array kOperators = {kOver, kIn, kOut, kAtop, kXor, kLighter};
  const Rect region = scene.bounds(group).value_or(Rect{}).united(scene.bounds(backdrop).value_or(Rect{}));
  const fe::Primitive composite = {fe::Composite{kOperators[static_cast<std::size_t>(layer.compositing)]},
                                   {fe::Input{}, fe::Input::source(0)}};
  std::ignore = scene.set_filter(group, std::make_shared<const Filter>(region, std::vector{composite}));
}

void add_layer(const Context& context, GlyphGeometry& cached, const text::ColorLayer& layer) {
  Scene& scene = context.scene();
  context.converter.report().spend_items(context.element, kItemsPerElement * (1 + layer.paths.size()));
  for (const std::uint32_t path : layer.paths) spend_instance(context, cached.glyph->paths[path]);
  context.converter.report().spend_items(context.element, kItemsPerCopy * stop_count(layer.paint));
  if (context.converter.report().failed()) return;
  if (!layer.paths.empty()) {
    Node clipped = cached.add_shape(scene, context.parent, layer.paths.back());
    std::ignore = scene.set_fill(clipped, Fill{layer_paint(layer, text_color(context.style))});
    for (const std::uint32_t path : std::span(layer.paths).first(layer.paths.size() - 1))
      clipped = cached.add_shape(scene, scene.add_clip(clipped), path);
    return;
  }
  const Context inner = context.under(scene.add_group(context.parent));
  if (layer.compositing != text::Compositing::kOver) return add_composite(inner, cached, layer);
  for (const text::ColorLayer& child : layer.children) {
    const bool blends = layer.blend_mode != BlendMode::kNormal && &child == &layer.children.back();
    const Node parent = blends ? scene.add_group(inner.parent) : inner.parent;
    add_layer(inner.under(parent), cached, child);
    if (!blends) continue;
    std::ignore = scene.set_blend_mode(parent, layer.blend_mode);
    std::ignore = scene.set_isolated(inner.parent, true);
  }
}

void add_bitmap(const Context& context, const GlyphGeometry& cached) {
  const Rect& box = cached.glyph->image->box;
  const Image& image = *cached.bitmap;
  const Transform fit = box_transform(box) * Transform::scale(1.0 / image.width, 1.0 / image.height);
  Scene& scene = context.scene();
  std::ignore =
      scene.set_fill(scene.add_shape(context.parent, Path::rect(box)), Fill{ImagePaint{cached.bitmap, fit}});
}

/// An SVG glyph is drawn as by a `use`, in a viewport that is the em square in font units.
void add_artwork(const Context& context, const GlyphGeometry& cached) {
  const Reference reference(context, *cached.artwork);
  if (!reference) return;
  Converter& converter = context.converter;
  const Element& root = cached.artwork->dom().root();
  Style outer = converter.file_of(root).styler->initial();
  outer.color = text_color(context.style);
  const Style style = converter.style(root, outer);

  const Rect& em = cached.glyph->image->box;
  ContextElement text(context);
  const Context inner = {
      converter, root,  style, context.scene().add_group(context.parent), {em.width, em.height},
      &text,     false, true};
  const Transform fit = inner.aspect_ratio().value_or(AspectRatio{}).fit(inner.view_box().value_or(em), em);
  std::ignore = context.scene().set_transform(inner.parent, Transform::scale(1 / em.width) * fit);
  if (cached.artwork == &root) {
    converter.convert_children(inner);
  } else {
    converter.convert(*cached.artwork, inner);
  }
  text.finish(inner.parent);
}

void add_color_glyph(const Context& context, GlyphGeometry& cached, const Transform& transform) {
  Scene& scene = context.scene();
  const Context inner = context.under(scene.add_group(context.parent));
  std::ignore = scene.set_transform(inner.parent, transform);
  std::ignore = scene.set_opacity(inner.parent, context.style.fill_opacity);
  if (cached.bitmap) add_bitmap(inner, cached);
  if (cached.artwork != nullptr) add_artwork(inner, cached);
  for (const text::ColorLayer& layer : cached.glyph->layers) add_layer(inner, cached, layer);
}

bool is_uniform(const Transform& transform) {
  const double scale = transform.max_scale();
  return std::abs(transform.determinant()) >= scale * scale * (1 - 1e-6);
}

}  // namespace

Node GlyphGeometry::add_shape(Scene& scene, Node parent, std::uint32_t path) {
  assert(path < geometries.size() && geometries.size() == glyph->paths.size());
  if (scene::path_of(scene, geometries[path]) == nullptr)
    geometries[path] = scene.add_geometry(glyph->paths[path]);
  return scene.add_shape(parent, geometries[path]);
}

void GlyphGeometryCache::collect_garbage(Scene& scene) {
  // Enough for the glyphs of a label that changes, which would otherwise be encoded again and again.
  constexpr std::size_t kSpareGlyphs = 256;
  if (by_key.size() < 2 * kept_count + kSpareGlyphs) return;
  for (auto entry = by_key.begin(); entry != by_key.end();) {
    const GlyphGeometry& cached = entry->second;
    bool is_used = cached.bitmap.use_count() > 1;
    for (const Geometry geometry : cached.geometries) {
      if (scene::path_of(scene, geometry) == nullptr) continue;
      std::ignore = scene.release(geometry);
      is_used |= scene::path_of(scene, geometry) != nullptr;
    }
    const text::GlyphKey key = entry->first;
    entry = is_used ? std::next(entry) : by_key.erase(entry);
    if (!is_used) source->discard(key);
  }
  kept_count = by_key.size();
}

void add_glyph(const Context& context, const text::Font& font, std::uint32_t glyph_id,
               const Transform& transform, const ShapePainter& painter, PaintLayer layer) {
  if (!transform.inverse()) return;
  GlyphGeometry& cached = glyph_geometry(context, font, glyph_id);
  const bool has_color = cached.bitmap || cached.artwork != nullptr || !cached.glyph->layers.empty();
  if (has_color && !context.clipping) {
    if (layer == PaintLayer::kFill) add_color_glyph(context, cached, transform);
    return;
  }
  const Path& outline = cached.glyph->outline();
  if (outline.empty()) return;
  Scene& scene = context.scene();
  Report& report = context.converter.report();
  report.spend_items(context.element, kItemsPerCopy * painter.list_size());
  spend_instance(context, outline);
  if (layer == PaintLayer::kStroke && !is_uniform(transform)) {
    // A stretched instance would stretch its stroke too.
    report.spend_items(context.element, outline.size());
    return painter.paint(scene.add_shape(context.parent, outline.transformed(transform)), {}, layer);
  }
  const Node shape = cached.add_shape(scene, context.parent, 0);
  std::ignore = scene.set_transform(shape, transform);
  painter.paint(shape, transform, layer);
}

}  // namespace druse::svg
