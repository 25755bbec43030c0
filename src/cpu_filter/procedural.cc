// The kernels that make colour of their own: lighting and noise.

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu_filter/procedural.cc"
#include <hwy/foreach_target.h>  // Before any header that is compiled for each target.

#include "cpu_filter/picture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu_filter::HWY_NAMESPACE {
namespace {

/// The specification asks for a smooth edge on a spot light's cone. This is how wide it is in Chromium.
constexpr float kConeEdgeCosines = 0.016F;

struct Vector3 {
  Floats x;
  Floats y;
  Floats z;
};

HWY_INLINE Vector3 splat3(const std::array<float, 3>& vector) {
  return {splat(vector[0]), splat(vector[1]), splat(vector[2])};
}
HWY_INLINE Floats dot(const Vector3& a, const Vector3& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE Vector3 direction(const Vector3& vector) {
  const Floats scale = splat(1) / hn::Max(hn::Sqrt(dot(vector, vector)), splat(1e-20F));
  return {vector.x * scale, vector.y * scale, vector.z * scale};
}

/// From the Sobel slope. At an edge the missing neighbours are left out and the rest weighted to match, which
/// gives all nine of the specification's kernels.
HWY_INLINE Vector3 normal_at(const Picture& input, std::int32_t x, std::int32_t y, const PixelRect& edges,
                             float surface_scale) {
  const Mask has_left = hn::RebindMask(FloatTag(), positions(x) > splat_int(edges.left));
  const Mask has_right = hn::RebindMask(FloatTag(), positions(x) < splat_int(edges.right - 1));
  const std::int32_t top = std::max(y - 1, edges.top);
  const std::int32_t bottom = std::min(y + 1, edges.bottom - 1);
  Floats across = zeros();
  Floats down = zeros();
  for (std::int32_t row = top; row <= bottom; ++row) {
    const Floats left = fetch(input, kAlpha, x - 1, row);
    const Floats middle = fetch(input, kAlpha, x, row);
    const Floats right = fetch(input, kAlpha, x + 1, row);
    across += splat(row == y ? 2 : 1) *
              (hn::IfThenElse(has_right, right, middle) - hn::IfThenElse(has_left, left, middle));
    down += splat(static_cast<float>((row == bottom ? 1 : 0) - (row == top ? 1 : 0))) *
            (hn::IfThenElseZero(has_left, left) + middle + middle + hn::IfThenElseZero(has_right, right));
  }
  const Floats columns = hn::IfThenElseZero(has_left, splat(1)) + hn::IfThenElseZero(has_right, splat(1));
  const Floats rows = splat(static_cast<float>(bottom - top));
  const Floats scale = splat(-2 * surface_scale);
  return direction({scale * across / (hn::Max(columns, splat(1)) * (rows + splat(2))),
                    scale * down / (hn::Max(rows, splat(1)) * (columns + splat(2))), splat(1)});
}

// Lambertian or Blinn-Phong lighting of the surface whose height is the input's alpha:
// https://www.w3.org/TR/filter-effects-1/#feDiffuseLightingElement
// https://www.w3.org/TR/filter-effects-1/#feSpecularLightingElement
void lighting(const Band& band) {
  const auto light = band.parameters<packed::LightingParameters>();
  const auto type = static_cast<fe::Light::Type>(light.light_type);
  const Picture input = band.picture(light.input_address, rect_of(light.input_rect));
  const PixelRect area = band.step->area;
  const Vector3 source = splat3(light.source);
  const Vector3 axis = direction(splat3(light.axis));

  fill_band(band, [&](std::int32_t x, std::int32_t y) HWY_ATTR {
    const Vector3 normal = normal_at(input, x, y, rect_of(light.edges), light.surface_scale);
    Vector3 to_light = source;
    if (type != fe::Light::Type::kDistant) {
      to_light = direction({source.x - to_floats(positions(x - area.left)),
                            source.y - splat(static_cast<float>(y - area.top)),
                            source.z - splat(light.surface_scale) * fetch(input, kAlpha, x, y)});
    }
    Floats strength = splat(light.constant);
    if (type == fe::Light::Type::kSpot) {
      const Floats cosine = hn::Neg(dot(to_light, axis));
      strength *= power(cosine, light.focus) *
                  saturate((cosine - splat(std::max(light.cone_cosine, 0.0F))) * splat(1 / kConeEdgeCosines));
    }
    strength *= light.specular == 0
                    ? dot(normal, to_light)
                    : power(dot(normal, direction({to_light.x, to_light.y, to_light.z + splat(1)})),
                            light.specular_exponent);
    Rgba color = {saturate(strength * splat(light.color[0])), saturate(strength * splat(light.color[1])),
                  saturate(strength * splat(light.color[2])), splat(1)};
    if (light.specular != 0) color.alpha = hn::Max(color.red, hn::Max(color.green, color.blue));
    return color;
  });
}

/// One octave of Perlin noise along one row of pixels. There, each column of the lattice adds a linear
/// function of x to each channel.
class NoiseRow {
 public:
  NoiseRow(const Band& band, const packed::TurbulenceParameters& noise, std::uint32_t octave, float y)
      : selectors_(band.words_at(noise.lattice)), gradients_(selectors_ + packed::kLatticeSize) {
    // Like the shader's, these wrap round where they overflow.
    for (std::size_t i = 0; i < stitch_.size() && noise.stitch_tiles != 0; ++i)
      stitch_[i] = static_cast<std::int32_t>(static_cast<std::uint32_t>(noise.stitch[i]) << octave);
    const Floats position = splat(y);
    const Ints cell = cell_of(position);
    rows_[0] = stitched(cell, 1);
    rows_[1] = stitched(cell + splat_int(1), 1);
    offset_ = position - hn::Floor(position);
    ease_ = eased(offset_);
  }

  /// In the order red, green, blue and alpha.
  HWY_INLINE void sample(Floats x, Floats (&values)[kChannels]) {
    const Ints cell = cell_of(x);
    const Floats offset = x - hn::Floor(x);
    const Floats ease = eased(offset);
    Columns low;
    Columns high;
    // While a vector spans fewer cells than it has lanes, one look-up of that many columns serves several.
    if (!has_window_ || !covers(cell)) {
      window_start_ = hn::GetLane(cell);
      has_window_ = covers(cell);
      if (has_window_) window_ = columns(positions(window_start_));
    }
    if (has_window_) {
      low = pick(cell - splat_int(window_start_));
      high = pick(cell - splat_int(window_start_ - 1));
    } else {
      low = columns(cell);
      high = columns(cell + splat_int(1));
    }
    HWY_UNROLL(4)
    for (int i = 0; i < kChannels; ++i) {
      values[i] = mix(hn::MulAdd(low.slope[i], offset, low.level[i]),
                      hn::MulAdd(high.slope[i], offset - splat(1), high.level[i]), ease);
    }
  }

 private:
  struct Columns {
    Floats slope[kChannels];
    Floats level[kChannels];
  };

  static HWY_INLINE Floats eased(Floats t) { return t * t * hn::NegMulAdd(splat(2), t, splat(3)); }
  static HWY_INLINE Floats mix(Floats a, Floats b, Floats t) { return hn::MulAdd(b - a, t, a); }
  static HWY_INLINE Ints cell_of(Floats position) {
    return hn::FloorInt(hn::Min(hn::MaxNumber(position, splat(-0x1p29F)), splat(0x1p29F)));
  }

  HWY_INLINE Words stitched(Ints cell, std::size_t axis) const {
    const Ints period = hn::IfThenElseZero(cell >= splat_int(stitch_[axis]), splat_int(stitch_[axis + 2]));
    return (hn::BitCast(WordTag(), cell) - hn::BitCast(WordTag(), period)) & lattice_mask();
  }
  static HWY_INLINE Words lattice_mask() { return hn::Set(WordTag(), packed::kLatticeSize - 1); }
  HWY_INLINE bool covers(Ints cell) const {
    return hn::AllTrue(FloatTag(), within(cell - splat_int(window_start_), kLanes - 1));
  }

  HWY_NOINLINE Columns columns(Ints cell) const {
    const Words selector = hn::GatherIndex(WordTag(), selectors_, hn::BitCast(IntTag(), stitched(cell, 0)));
    Columns result;
    for (int i = 0; i < kChannels; ++i) {
      Floats along[2];
      Floats across[2];
      for (int side = 0; side < 2; ++side) {
        const Ints index = hn::BitCast(IntTag(), hn::ShiftLeft<2>((selector + rows_[side]) & lattice_mask()));
        const Words pair = hn::GatherIndex(WordTag(), gradients_ + i, index);
        const Floats scale = splat(1.0F / 32767);
        along[side] = to_floats(hn::ShiftRight<16>(hn::BitCast(IntTag(), hn::ShiftLeft<16>(pair)))) * scale;
        across[side] = to_floats(hn::ShiftRight<16>(hn::BitCast(IntTag(), pair))) * scale;
      }
      result.slope[i] = mix(along[0], along[1], ease_);
      result.level[i] = mix(across[0] * offset_, across[1] * (offset_ - splat(1)), ease_);
    }
    return result;
  }

  HWY_INLINE Columns pick(Ints lane) const {
    const auto indices = hn::IndicesFromVec(FloatTag(), lane);
    Columns result;
    HWY_UNROLL(4)
    for (int i = 0; i < kChannels; ++i) {
      result.slope[i] = hn::TableLookupLanes(window_.slope[i], indices);
      result.level[i] = hn::TableLookupLanes(window_.level[i], indices);
    }
    return result;
  }

  Words rows_[2];
  Floats offset_;
  Floats ease_;
  Columns window_ = {};
  const std::uint32_t* selectors_;
  const std::uint32_t* gradients_;
  std::array<std::int32_t, 4> stitch_ = {};
  std::int32_t window_start_ = 0;
  bool has_window_ = false;
};

// https://www.w3.org/TR/filter-effects-1/#feTurbulenceElement
void turbulence(const Band& band) {
  constexpr std::int32_t kSpan = 1024;
  static_assert(kSpan * kChannels <= kWorkspaceFloats);
  const auto noise = band.parameters<packed::TurbulenceParameters>();
  const Picture output = band.output();
  float* const sums = band.workspace;

  for (std::int32_t y = band.top; y < band.bottom; ++y) {
    for (std::int32_t left = 0; left < output.rect.width(); left += kSpan) {
      const std::int32_t width = whole_vectors(std::min(output.rect.width() - left, kSpan));
      std::fill_n(sums, width * kChannels, noise.fractal_noise != 0 ? 0.5F : 0.0F);
      for (std::uint32_t octave = 0; octave < noise.octaves; ++octave) {
        const auto scale = static_cast<float>(1U << octave);
        NoiseRow row(
            band, noise, octave,
            (noise.origin[1] + static_cast<float>(y - output.rect.top) * noise.pixel_size[1]) * scale);
        const Floats weight = splat((noise.fractal_noise != 0 ? 0.5F : 1.0F) / scale);
        for (std::int32_t x = 0; x < width; x += kLanes) {
          Floats values[kChannels];
          row.sample(
              hn::MulAdd(to_floats(positions(left + x)), splat(noise.pixel_size[0]), splat(noise.origin[0])) *
                  splat(scale),
              values);
          HWY_UNROLL(4)
          for (int i = 0; i < kChannels; ++i) {
            float* const sum = sums + x * kChannels + i * kLanes;
            store(hn::MulAdd(weight, noise.fractal_noise != 0 ? values[i] : hn::Abs(values[i]), load(sum)),
                  sum);
          }
        }
      }
      for (std::int32_t x = 0; x < width; x += kLanes) {
        const float* sum = sums + x * kChannels;
        put(premultiplied({load(sum), load(sum + kLanes), load(sum + 2 * kLanes), load(sum + 3 * kLanes)}),
            output, output.rect.left + left + x, y);
      }
    }
  }
}

}  // namespace
}  // namespace druse::cpu_filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace druse::cpu_filter {

HWY_EXPORT(lighting);
HWY_EXPORT(turbulence);
void run_lighting(const Band& band) { HWY_DYNAMIC_DISPATCH(lighting)(band); }
void run_turbulence(const Band& band) { HWY_DYNAMIC_DISPATCH(turbulence)(band); }

}  // namespace druse::cpu_filter
#endif
