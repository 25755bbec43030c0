// The kernels that read other pixels of their input, but for the blur.

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu_filter/neighborhood.cc"
#include <hwy/foreach_target.h>  // Before any header that is compiled for each target.

#include "cpu_filter/picture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu_filter::HWY_NAMESPACE {
namespace {

/// The pixels from `x` on, of a picture that is extended past `edges`. `y` is inside them already.
HWY_INLINE Rgba fetch_extended(const Picture& picture, std::int32_t x, std::int32_t y, const PixelRect& edges,
                               fe::EdgeMode mode) {
  const std::int32_t first = apply_edge_mode(x, edges.left, edges.right, mode);
  if (mode == fe::EdgeMode::kNone ||
      ((mode == fe::EdgeMode::kWrap || first == x) && first + kLanes <= edges.right))
    return fetch(picture, first, y);
  HWY_ALIGN std::int32_t columns[kLanes];
  columns[0] = first;
  for (int i = 1; i < kLanes; ++i) {
    const std::int32_t wrapped = columns[i - 1] + 1 < edges.right ? columns[i - 1] + 1 : edges.left;
    columns[i] =
        mode == fe::EdgeMode::kWrap ? wrapped : apply_edge_mode(x + i, edges.left, edges.right, mode);
  }
  return gather(picture, hn::Load(IntTag(), columns), splat_int(y));
}

// Erosion or dilation along one axis: the least or greatest of some evenly spaced pixels.
// https://www.w3.org/TR/filter-effects-1/#feMorphologyElement
void morphology(const Band& band) {
  const auto pass = band.parameters<packed::MorphologyParameters>();
  const Picture input = band.picture(pass.input_address, rect_of(pass.input_rect));
  const Picture output = band.output();
  const std::int32_t across = pass.vertical != 0 ? 0 : 1;
  const std::int32_t down = 1 - across;
  const std::ptrdiff_t tap_length = pass.vertical != 0 ? input.row_length() : 1;
  const auto combine = [&](Floats a, Floats b)
                           HWY_ATTR { return pass.dilate != 0 ? hn::Max(a, b) : hn::Min(a, b); };

  for (std::int32_t y = band.top; y < band.bottom; ++y) {
    for (std::int32_t x = output.rect.left; x < output.rect.right; x += kLanes) {
      const std::int32_t left = x + across * pass.first;
      const std::int32_t top = y + down * pass.first;
      const bool is_inside =
          input.rect.contains({left, top, left + across * pass.span + kLanes, top + down * pass.span + 1});
      for (int channel = 0; channel < output.channels; ++channel) {
        Floats extreme = fetch(input, channel, left + across * pass.span, top + down * pass.span);
        if (is_inside) {
          const float* first = input.line(top, channel) + (left - input.rect.left);
          for (std::int32_t offset = 0; offset < pass.span; offset += pass.stride)
            extreme = combine(extreme, hn::LoadU(FloatTag(), first + offset * tap_length));
        } else {
          for (std::int32_t offset = 0; offset < pass.span; offset += pass.stride)
            extreme = combine(extreme, fetch(input, channel, left + across * offset, top + down * offset));
        }
        store(extreme, output.line(y, channel) + (x - output.rect.left));
      }
    }
  }
}

// https://www.w3.org/TR/filter-effects-1/#feConvolveMatrixElement
void convolve_matrix(const Band& band) {
  const auto matrix = band.parameters<packed::ConvolveParameters>();
  const Picture input = band.picture(matrix.input_address, rect_of(matrix.input_rect));
  const PixelRect edges = rect_of(matrix.edges);
  const auto edge_mode = static_cast<fe::EdgeMode>(matrix.edge_mode);
  const std::uint32_t* weights = band.words_at(band.step->parameters + sizeof matrix / sizeof(filter::Quad));
  const Floats bias = splat(matrix.bias);

  fill_band(band, [&](std::int32_t x, std::int32_t y) HWY_ATTR {
    Rgba sum = {zeros(), zeros(), zeros(), zeros()};
    for (std::int32_t row = 0; row < matrix.rows; ++row) {
      const std::int32_t shown =
          apply_edge_mode(y - matrix.target_y + row, edges.top, edges.bottom, edge_mode);
      for (std::int32_t column = 0; column < matrix.columns; ++column) {
        const auto weight = std::bit_cast<float>(weights[row * matrix.columns + column]);
        if (weight == 0) continue;
        Rgba color = fetch_extended(input, x - matrix.target_x + column, shown, edges, edge_mode);
        if (matrix.preserve_alpha != 0) color = unpremultiplied(color);
        sum = {hn::MulAdd(splat(weight), color.red, sum.red),
               hn::MulAdd(splat(weight), color.green, sum.green),
               hn::MulAdd(splat(weight), color.blue, sum.blue),
               hn::MulAdd(splat(weight), color.alpha, sum.alpha)};
      }
    }
    if (matrix.preserve_alpha != 0)
      return premultiplied({sum.red + bias, sum.green + bias, sum.blue + bias, fetch(input, kAlpha, x, y)});
    const Floats alpha = saturate(sum.alpha + bias);
    return clamp_premultiplied(
        {sum.red + bias * alpha, sum.green + bias * alpha, sum.blue + bias * alpha, alpha});
  });
}

// https://www.w3.org/TR/filter-effects-1/#feDisplacementMapElement
void displacement_map(const Band& band) {
  const auto displacement = band.parameters<packed::DisplacementParameters>();
  const Picture input = band.picture(displacement.input_address, rect_of(displacement.input_rect));
  const Picture map = band.picture(displacement.map_address, rect_of(displacement.map_rect));

  fill_band(band, [&](std::int32_t x, std::int32_t y) HWY_ATTR {
    const Rgba color = unpremultiplied(fetch(map, x, y));
    const Floats channels[] = {color.red, color.green, color.blue, color.alpha};
    const auto distance = [&](std::size_t axis) HWY_ATTR {
      const Floats farthest = splat(2.0F * filter::FilterSpace::kFarthest);
      const Floats exact = splat(displacement.scale_px[axis]) *
                           (saturate(channels[displacement.channels[axis]]) - splat(0.5F));
      return hn::FloorInt(hn::Min(hn::MaxNumber(exact + splat(0.5F), hn::Neg(farthest)), farthest));
    };
    return gather(input, positions(x) + distance(0), splat_int(y) + distance(1));
  });
}

// https://www.w3.org/TR/filter-effects-1/#feTileElement
void tile(const Band& band) {
  const auto tiling = band.parameters<packed::TilingParameters>();
  const Picture input = band.picture(tiling.input_address, rect_of(tiling.input_rect));
  const PixelRect cell = rect_of(tiling.cell);
  fill_band(band, [&](std::int32_t x, std::int32_t y) HWY_ATTR {
    return fetch_extended(input, x, apply_edge_mode(y, cell.top, cell.bottom, fe::EdgeMode::kWrap), cell,
                          fe::EdgeMode::kWrap);
  });
}

}  // namespace
}  // namespace druse::cpu_filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace druse::cpu_filter {

HWY_EXPORT(morphology);
HWY_EXPORT(convolve_matrix);
HWY_EXPORT(displacement_map);
HWY_EXPORT(tile);
void run_morphology(const Band& band) { HWY_DYNAMIC_DISPATCH(morphology)(band); }
void run_convolve_matrix(const Band& band) { HWY_DYNAMIC_DISPATCH(convolve_matrix)(band); }
void run_displacement_map(const Band& band) { HWY_DYNAMIC_DISPATCH(displacement_map)(band); }
void run_tile(const Band& band) { HWY_DYNAMIC_DISPATCH(tile)(band); }

}  // namespace druse::cpu_filter
#endif
