#include "text/glyph.h"

#include <hb.h>

#include "druse/image.h"
#include "text/color_glyph.h"
#include "text/handle.h"

namespace druse::text {
namespace {

struct Pen {
  Transform transform;
  Path path;

  static Pen& of(void* data) { return *static_cast<Pen*>(data); }
  Point at(float x, float y) const { return transform.apply({x, y}); }
};

using DrawFunctions = Handle<hb_draw_funcs_t, hb_draw_funcs_destroy>;

DrawFunctions make_draw_functions() {
  DrawFunctions functions(hb_draw_funcs_create());
  const auto move = [](hb_draw_funcs_t*, void* data, hb_draw_state_t*, float x, float y, void*) {
    Pen& pen = Pen::of(data);
    pen.path.move_to(pen.at(x, y));
  };
  const auto line = [](hb_draw_funcs_t*, void* data, hb_draw_state_t*, float x, float y, void*) {
    Pen& pen = Pen::of(data);
    pen.path.line_to(pen.at(x, y));
  };
  const auto quad = [](hb_draw_funcs_t*, void* data, hb_draw_state_t*, float x1, float y1, float x, float y,
                       void*) {
    Pen& pen = Pen::of(data);
    pen.path.quad_to(pen.at(x1, y1), pen.at(x, y));
  };
  const auto cubic = [](hb_draw_funcs_t*, void* data, hb_draw_state_t*, float x1, float y1, float x2,
                        float y2, float x, float y, void*) {
    Pen& pen = Pen::of(data);
    pen.path.cubic_to(pen.at(x1, y1), pen.at(x2, y2), pen.at(x, y));
  };
  const auto close = [](hb_draw_funcs_t*, void* data, hb_draw_state_t*, void*) {
    Pen::of(data).path.close();
  };
  hb_draw_funcs_set_move_to_func(functions.get(), move, nullptr, nullptr);
  hb_draw_funcs_set_line_to_func(functions.get(), line, nullptr, nullptr);
  hb_draw_funcs_set_quadratic_to_func(functions.get(), quad, nullptr, nullptr);
  hb_draw_funcs_set_cubic_to_func(functions.get(), cubic, nullptr, nullptr);
  hb_draw_funcs_set_close_path_func(functions.get(), close, nullptr, nullptr);
  hb_draw_funcs_make_immutable(functions.get());
  return functions;
}

std::size_t layer_bytes(const std::vector<ColorLayer>& layers) {
  std::size_t bytes = layers.size() * sizeof(ColorLayer);
  for (const ColorLayer& layer : layers) {
    bytes += layer_bytes(layer.children);
    if (const auto* image = std::get_if<ImagePaint>(&layer.paint)) bytes += image->image->pixels.size();
  }
  return bytes;
}

}  // namespace

std::size_t Glyph::size_bytes() const {
  std::size_t bytes = sizeof(Glyph) + layer_bytes(layers);
  for (const Path& path : paths) bytes += sizeof(Path) + path.size() * 3 * sizeof(Point);
  return bytes;
}

Path read_outline(hb_font_t* font, std::uint32_t glyph_id, const Transform& transform) {
  static const DrawFunctions kFunctions = make_draw_functions();
  Pen pen = {transform, {}};
  hb_font_draw_glyph(font, glyph_id, kFunctions.get(), &pen);
  return std::move(pen.path);
}

Glyph read_glyph(const Font& font, std::uint32_t glyph_id) {
  const Transform to_ems = Transform::scale(1 / font.units_per_em(), -1 / font.units_per_em());
  Glyph glyph;
  glyph.paths.push_back(read_outline(font.handle(), glyph_id, to_ems));
  if (font.face().has_color()) read_color(font, glyph_id, to_ems, glyph);
  return glyph;
}

}  // namespace druse::text
