#include "text/color_glyph.h"

#include <hb.h>

#include <algorithm>
#include <array>
#include <utility>

#include "text/color_line.h"
#include "text/handle.h"

namespace druse::text {
namespace {

/// A font's paint graph can name the same part many times over, so a small file can describe a huge glyph.
constexpr std::size_t kMaxPaths = 4096;
constexpr unsigned kMaxStops = 256;

Color to_color(hb_color_t color) {
  const auto channel = [](std::uint8_t value) { return static_cast<float>(value) / 255; };
  return {channel(hb_color_get_red(color)), channel(hb_color_get_green(color)),
          channel(hb_color_get_blue(color)), channel(hb_color_get_alpha(color))};
}

ColorLayer combine(ColorLayer backdrop, ColorLayer source, hb_paint_composite_mode_t mode) {
  using enum Compositing;
  using enum BlendMode;
  // Both tables follow the order of HarfBuzz's modes. Each operator but the last two has its mirror next.
  constexpr std::array kOperators = {kOver, kOver, kIn, kIn, kOut, kOut, kAtop, kAtop, kXor, kPlus};
  constexpr std::array kBlends = {kScreen,    kOverlay,   kDarken,     kLighten,    kColorDodge,
                                  kColorBurn, kHardLight, kSoftLight,  kDifference, kExclusion,
                                  kMultiply,  kHue,       kSaturation, kColor,      kLuminosity};
  if (mode == HB_PAINT_COMPOSITE_MODE_SRC) return source;
  if (mode == HB_PAINT_COMPOSITE_MODE_DEST) return backdrop;
  ColorLayer group;
  if (mode == HB_PAINT_COMPOSITE_MODE_CLEAR || mode > HB_PAINT_COMPOSITE_MODE_HSL_LUMINOSITY) return group;
  if (mode >= HB_PAINT_COMPOSITE_MODE_SCREEN) {
    group.blend_mode = kBlends[mode - HB_PAINT_COMPOSITE_MODE_SCREEN];
  } else {
    const std::size_t index = mode - HB_PAINT_COMPOSITE_MODE_SRC_OVER;
    group.compositing = kOperators[index];
    if (index % 2 == 1) std::swap(backdrop, source);
  }
  group.children.push_back(std::move(backdrop));
  group.children.push_back(std::move(source));
  return group;
}

/// Turns HarfBuzz's stream of nested transforms, clips and groups into layers that stand on their own.
class Painter {
 public:
  Painter(const Font& font, const Transform& to_ems, Glyph& glyph)
      : font_(font), glyph_(glyph), transforms_{to_ems} {}

  void push_transform(float xx, float yx, float xy, float yy, float dx, float dy) {
    transforms_.push_back(transforms_.back() * Transform{xx, yx, xy, yy, dx, dy});
  }
  void pop_transform() {
    if (transforms_.size() > 1) transforms_.pop_back();
  }

  void push_clip_glyph(hb_codepoint_t glyph_id, hb_font_t* font) {
    push_clip(full() ? Path() : read_outline(font, glyph_id, transforms_.back()), false);
  }
  void push_clip_rectangle(float left, float bottom, float right, float top) {
    push_clip(Path::rect(Rect::from_edges(left, bottom, right, top)).transformed(transforms_.back()), true);
  }
  void pop_clip() {
    if (!clips_.empty()) clips_.pop_back();
  }

  void push_group() { groups_.emplace_back(); }
  void pop_group(hb_paint_composite_mode_t mode) {
    if (groups_.size() < 2) return;
    ColorLayer source = std::move(groups_.back());
    groups_.pop_back();
    std::vector<ColorLayer>& siblings = groups_.back().children;
    if (mode != HB_PAINT_COMPOSITE_MODE_SRC_OVER) {
      source = combine({.children = std::exchange(siblings, {})}, std::move(source), mode);
    }
    if (!source.children.empty()) siblings.push_back(std::move(source));
  }

  void color(hb_bool_t is_text_color, hb_color_t value) {
    if (is_text_color != 0) text_color_stops_ = {0};
    fill(to_color(value));
  }

  void linear(hb_color_line_t* line, float x0, float y0, float x1, float y1, float x2, float y2) {
    // Lines of one colour are parallel to that from the first point to the third, so the gradient runs across
    // it: https://learn.microsoft.com/en-us/typography/opentype/spec/colr#linear-gradients
    const Point start = {x0, y0};
    const Point along = Point{x2, y2} - start;
    const Point axis = Point{x1, y1} - start;
    const double length_squared = along.x * along.x + along.y * along.y;
    const double skew = length_squared > 0 ? (axis.x * along.x + axis.y * along.y) / length_squared : 0;
    fill(linear_gradient(read_line(line), start, start + axis - along * skew, transforms_.back()));
  }

  void radial(hb_color_line_t* line, float x0, float y0, float r0, float x1, float y1, float r1) {
    fill(radial_gradient(read_line(line), {x0, y0}, r0, {x1, y1}, r1, transforms_.back()));
  }

  void sweep(hb_color_line_t* line, float x, float y, float start_radians, float end_radians) {
    fill(sweep_gradient(read_line(line), {x, y}, start_radians, end_radians, transforms_.back()));
  }

  hb_bool_t image(hb_blob_t* blob, unsigned /*width*/, unsigned /*height*/, hb_tag_t format, float /*slant*/,
                  hb_glyph_extents_t* extents) {
    unsigned size = 0;
    const char* data = hb_blob_get_data(blob, &size);
    const std::shared_ptr<const void> owner(hb_blob_reference(blob), hb_blob_destroy);
    if (format == HB_PAINT_IMAGE_FORMAT_SVG) {
      glyph_.image = {
          GlyphImage::Format::kSvg, {data, size}, owner, {0, 0, font_.units_per_em(), font_.units_per_em()}};
    } else if (format == HB_PAINT_IMAGE_FORMAT_PNG && extents != nullptr) {
      const Rect box = {1.0 * extents->x_bearing, 1.0 * extents->y_bearing, 1.0 * extents->width,
                        1.0 * extents->height};
      glyph_.image = {GlyphImage::Format::kPng, {data, size}, owner, transforms_.back().map_bounds(box)};
    }
    return glyph_.image ? 1 : 0;
  }

  std::vector<ColorLayer> take_layers() { return std::move(groups_.front().children); }

 private:
  struct Clip {
    std::uint32_t path;
    bool is_box;
  };

  bool full() const { return glyph_.paths.size() >= kMaxPaths || fills_ >= kMaxPaths; }

  void push_clip(Path path, bool is_box) {
    if (!full()) glyph_.paths.push_back(std::move(path));
    clips_.push_back({static_cast<std::uint32_t>(glyph_.paths.size() - 1), is_box});
  }

  ColorLine read_line(hb_color_line_t* source) {
    unsigned count = std::min(hb_color_line_get_color_stops(source, 0, nullptr, nullptr), kMaxStops);
    std::vector<hb_color_stop_t> stops(count);
    hb_color_line_get_color_stops(source, 0, &count, stops.data());
    std::ranges::stable_sort(stops, {}, &hb_color_stop_t::offset);

    ColorLine line;
    const hb_paint_extend_t extend = hb_color_line_get_extend(source);
    if (extend == HB_PAINT_EXTEND_REPEAT) line.spread = Spread::kRepeat;
    if (extend == HB_PAINT_EXTEND_REFLECT) line.spread = Spread::kReflect;
    if (stops.empty()) return line;
    line.first = stops.front().offset;
    line.last = std::max<double>(stops.back().offset, line.first + 1e-4);
    for (const hb_color_stop_t& stop : stops) {
      if (stop.is_foreground != 0) text_color_stops_.push_back(static_cast<std::uint32_t>(line.stops.size()));
      line.stops.push_back(
          {static_cast<float>((stop.offset - line.first) / (line.last - line.first)), to_color(stop.color)});
    }
    return line;
  }

  void fill(Paint paint) {
    ColorLayer layer = {.paint = std::move(paint), .text_color_stops = std::exchange(text_color_stops_, {})};
    if (clips_.empty() || full()) return;
    ++fills_;
    // A box only bounds the glyph, so it matters only to a paint that has no outline of its own.
    for (const Clip& clip : clips_) {
      if (!clip.is_box) layer.paths.push_back(clip.path);
    }
    if (layer.paths.empty()) layer.paths.push_back(clips_.back().path);
    groups_.back().children.push_back(std::move(layer));
  }

  const Font& font_;
  Glyph& glyph_;
  std::vector<Transform> transforms_;
  std::vector<Clip> clips_;
  std::vector<ColorLayer> groups_ = std::vector<ColorLayer>(1);
  std::vector<std::uint32_t> text_color_stops_;  ///< Of the paint being read.
  std::size_t fills_ = 0;
};

/// A HarfBuzz callback that calls a method of Painter.
template <auto Method>
struct Forward;

template <typename Return, typename... Arguments, Return (Painter::*Method)(Arguments...)>
struct Forward<Method> {
  static Return call(hb_paint_funcs_t* /*functions*/, void* painter, Arguments... arguments,
                     void* /*user_data*/) {
    return (static_cast<Painter*>(painter)->*Method)(arguments...);
  }
};

using PaintFunctions = Handle<hb_paint_funcs_t, hb_paint_funcs_destroy>;

PaintFunctions make_paint_functions() {
  PaintFunctions functions(hb_paint_funcs_create());
  const auto set = [&](auto setter, auto callback) { setter(functions.get(), callback, nullptr, nullptr); };
  set(hb_paint_funcs_set_push_transform_func, Forward<&Painter::push_transform>::call);
  set(hb_paint_funcs_set_pop_transform_func, Forward<&Painter::pop_transform>::call);
  set(hb_paint_funcs_set_push_clip_glyph_func, Forward<&Painter::push_clip_glyph>::call);
  set(hb_paint_funcs_set_push_clip_rectangle_func, Forward<&Painter::push_clip_rectangle>::call);
  set(hb_paint_funcs_set_pop_clip_func, Forward<&Painter::pop_clip>::call);
  set(hb_paint_funcs_set_push_group_func, Forward<&Painter::push_group>::call);
  set(hb_paint_funcs_set_pop_group_func, Forward<&Painter::pop_group>::call);
  set(hb_paint_funcs_set_color_func, Forward<&Painter::color>::call);
  set(hb_paint_funcs_set_linear_gradient_func, Forward<&Painter::linear>::call);
  set(hb_paint_funcs_set_radial_gradient_func, Forward<&Painter::radial>::call);
  set(hb_paint_funcs_set_sweep_gradient_func, Forward<&Painter::sweep>::call);
  set(hb_paint_funcs_set_image_func, Forward<&Painter::image>::call);
  hb_paint_funcs_make_immutable(functions.get());
  return functions;
}

}  // namespace

void read_color(const Font& font, std::uint32_t glyph_id, const Transform& to_ems, Glyph& glyph) {
  static const PaintFunctions kFunctions = make_paint_functions();
  Painter painter(font, to_ems, glyph);
  constexpr hb_color_t kOpaqueBlack = HB_COLOR(0, 0, 0, 255);
  if (hb_font_paint_glyph_or_fail(font.handle(), glyph_id, kFunctions.get(), &painter, 0, kOpaqueBlack) !=
      0) {
    glyph.layers = painter.take_layers();
  }
}

}  // namespace druse::text
