// The colours of an image, a pattern or a filter's result, with the filters of shaders/paint.wgsl.

#if defined(DRUSE_CPU_PICTURE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_PICTURE_INL_H
#undef DRUSE_CPU_PICTURE_INL_H
#else
#define DRUSE_CPU_PICTURE_INL_H
#endif

#include <algorithm>
#include <cmath>
#include <cstring>

#include "cpu/fixed_color-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {

/// A tent filter is this much narrower than a pixel, so that it leaves a picture at its own size untouched.
inline constexpr float kTentSlack = 0.004F;

/// Along one axis, the four texels around each lane's point, and their weights.
struct Taps {
  HWY_INLINE Taps(Floats unit_position, Spread spread, std::uint32_t size, float footprint) {
    const Floats position =
        hn::MulSub(apply_spread(unit_position, spread), splat(static_cast<float>(size)), splat(0.5F));
    const Floats corner = hn::Floor(position);
    const Floats fraction = position - corner;
    const Ints period = ints(static_cast<std::int32_t>(size));
    Floats total = splat(0);
    for (int tap = 0; tap < 4; ++tap) {
      Ints texel = truncated(corner) + ints(tap - 1);
      if (spread == Spread::kRepeat)
        texel =
            texel + hn::IfThenElseZero(texel < ints(0), period) - hn::IfThenElseZero(texel >= period, period);
      texels[tap] = hn::Min(hn::Max(texel, ints(0)), period - ints(1));
      total += weights[tap] = weight_of(tap, fraction, footprint);
    }
    for (int tap = 0; tap < 4; ++tap) {
      weights[tap] /= total;
      is_used[tap] = !hn::AllTrue(kFloat, weights[tap] == splat(0));
    }
  }

  static HWY_INLINE Floats weight_of(int tap, Floats fraction, float footprint) {
    const bool is_inner = tap == 1 || tap == 2;
    const Floats gap = hn::Abs(splat(static_cast<float>(tap - 1)) - fraction);
    if (footprint == 0)
      return hn::IfThenElseZero(tap == 1 ? fraction < splat(0.5F) : fraction >= splat(0.5F),
                                splat(is_inner ? 1 : 0));
    if (footprint >= 0.9F) return hn::Max(splat(std::max(footprint, 1.0F) - kTentSlack) - gap, splat(0));
    // The Mitchell-Netravali cubic with B = C = 1/3, times 18.
    return is_inner ? simd::polynomial(gap, 21.0F, -36.0F, 0.0F, 16.0F)
                    : simd::polynomial(gap, -7.0F, 36.0F, -60.0F, 32.0F);
  }

  std::array<Ints, 4> texels;
  std::array<Floats, 4> weights;
  std::array<bool, 4> is_used;
};

/// The cubic overshoots, and the colour must stay within its alpha.
HWY_INLINE Colors to_valid_color(const Rgba& sum) {
  return to_fixed(
      {hn::Min(sum.red, sum.alpha), hn::Min(sum.green, sum.alpha), hn::Min(sum.blue, sum.alpha), sum.alpha});
}

/// `rows` are offsets from `texels`.
HWY_INLINE Rgba filter_across(const std::uint8_t* texels, Ints rows, const Taps& across) {
  Rgba sum = no_color();
  for (int tap = 0; tap < 4; ++tap) {
    if (!across.is_used[tap]) continue;
    const Words pixels =
        hn::GatherIndex(kWord, reinterpret_cast<const std::uint32_t*>(texels), rows + across.texels[tap]);
    sum = plus_weighted(sum, simd::unpack_rgba8(pixels), across.weights[tap]);
  }
  return sum;
}

HWY_NOINLINE HWY_FLATTEN inline void paint_turned_picture(const PlacedPaint& placed, const BlockMap& map,
                                                          TileMask tiles, BlockPixels& out) {
  const Pixels& picture = placed.picture;
  for (std::uint32_t left = tiles; left != 0; left &= left - 1) {
    const int tile = std::countr_zero(left);
    for (int first = 0; first < kTilePixels; first += kLanes) {
      const Taps across(map.at(0, tile, first), placed.paint->spread, picture.width_px, placed.footprint[0]);
      const Taps down(map.at(1, tile, first), placed.paint->spread, picture.height_px, placed.footprint[1]);
      Rgba sum = no_color();
      for (int tap = 0; tap < 4; ++tap) {
        if (!down.is_used[tap]) continue;
        const Ints rows = down.texels[tap] * ints(static_cast<std::int32_t>(picture.row_bytes / 4));
        sum = plus_weighted(sum, filter_across(picture.data, rows, across), down.weights[tap]);
      }
      store(to_valid_color(sum), out, tile * kTilePixels + first);
    }
  }
}

/// The filter is separable, so each row of texels is filtered across once. Here a vector is part of a row of
/// the block.
HWY_NOINLINE HWY_FLATTEN inline void paint_upright_picture(const PlacedPaint& placed, const BlockMap& map,
                                                           TileMask tiles, BlockPixels& out) {
  const Pixels& picture = placed.picture;
  alignas(kVectorBytes) std::array<std::array<std::int32_t, kBlockSide>, 4> source_rows;
  alignas(kVectorBytes) std::array<std::array<float, kBlockSide>, 4> row_weights;
  for (int y = 0; y < kBlockSide; y += kLanes) {
    const Taps down(map.at(1, splat(0), hn::Iota(kFloat, y)), placed.paint->spread, picture.height_px,
                    placed.footprint[1]);
    for (int tap = 0; tap < 4; ++tap) {
      hn::Store(down.texels[tap], kInt, &source_rows[tap][y]);
      hn::Store(down.weights[tap], kFloat, &row_weights[tap][y]);
    }
  }
  for (int x = 0; x < kBlockSide; x += kLanes) {
    const Taps across(map.at(0, hn::Iota(kFloat, x), splat(0)), placed.paint->spread, picture.width_px,
                      placed.footprint[0]);
    std::array<Rgba, 4> filtered;
    std::array<std::int32_t, 4> filtered_rows = {-1, -1, -1, -1};
    for (int y = 0; y < kBlockSide; ++y) {
      if ((tiles >> (y & ~3) & 0xFU) == 0) continue;
      Rgba sum = no_color();
      for (int tap = 0; tap < 4; ++tap) {
        if (row_weights[tap][y] == 0) continue;
        const std::int32_t row = source_rows[tap][y];
        if (std::exchange(filtered_rows[row % 4], row) != row)
          filtered[row % 4] = filter_across(picture.at(0, static_cast<std::size_t>(row)), ints(0), across);
        sum = plus_weighted(sum, filtered[row % 4], splat(row_weights[tap][y]));
      }
      const Colors colors = to_valid_color(sum);
      const int pixel = ((y & ~3) + x / kTileSide) * kTilePixels + y % kTileSide * kTileSide;
      constexpr std::size_t kTileBytes = sizeof(std::uint32_t) * kTilePixels;
      store_rows(hn::BitCast(kWord, colors.red_blue), kWord,
                 reinterpret_cast<std::uint8_t*>(&out.red_blue[pixel]), kTileBytes);
      store_rows(hn::BitCast(kWord, colors.green_alpha), kWord,
                 reinterpret_cast<std::uint8_t*>(&out.green_alpha[pixel]), kTileBytes);
    }
  }
}

/// Along one axis of a picture that is only moved: the block's first texel, and the share of the next in each
/// pixel.
struct Shift {
  Shift(double unit_position, Spread spread, std::uint32_t size, bool is_nearest) {
    const double unit = spread == Spread::kRepeat ? unit_position - std::floor(unit_position) : unit_position;
    const double position =
        std::isnan(unit) ? 0 : std::clamp(unit * size - 0.5, -2.0 * kBlockSide, 1.0 * size);
    first = static_cast<std::int32_t>(std::floor(position));
    const double fraction = position - first;
    const double own = std::max(1 - kTentSlack - fraction, 0.0);
    const double next = std::max(fraction - kTentSlack, 0.0);
    const bool is_past_half = fraction >= 0.5;
    if (is_nearest ? is_past_half : own == 0) ++first;
    if (!is_nearest && own != 0) share = static_cast<std::int16_t>(next / (own + next) * kOne);
  }

  std::int32_t first = 0;
  std::int16_t share = 0;
};

/// As a filter's result is, in a pan.
HWY_NOINLINE HWY_FLATTEN inline void paint_moved_picture(const PlacedPaint& placed, Point start,
                                                         TileMask tiles, BlockPixels& out) {
  constexpr std::int32_t kSide = kBlockSide + 1;
  const Pixels& picture = placed.picture;
  const Spread spread = placed.paint->spread;
  const Shift x(start.x, spread, picture.width_px, placed.paint->is_nearest);
  const Shift y(start.y, spread, picture.height_px, placed.paint->is_nearest);
  const auto width = static_cast<std::int32_t>(picture.width_px);
  const auto height = static_cast<std::int32_t>(picture.height_px);

  std::array<std::uint8_t, 4UZ * kSide * kSide> copy;
  const std::uint8_t* texels = copy.data();
  std::size_t row_bytes = 4UZ * kSide;
  if (x.first >= 0 && y.first >= 0 && x.first + kSide <= width && y.first + kSide <= height) {
    texels = picture.at(static_cast<std::size_t>(x.first), static_cast<std::size_t>(y.first));
    row_bytes = picture.row_bytes;
  } else {
    const auto inside = [spread](std::int32_t texel, std::int32_t size) {
      return static_cast<std::size_t>(spread == Spread::kRepeat ? (texel + size) % size
                                                                : std::clamp(texel, 0, size - 1));
    };
    std::array<std::size_t, kSide> columns;
    for (std::int32_t column = 0; column < kSide; ++column) columns[column] = inside(x.first + column, width);
    for (std::int32_t row = 0; row < kSide; ++row) {
      const std::uint8_t* from = picture.at(0, inside(y.first + row, height));
      std::uint8_t* to = &copy[row * row_bytes];
      if (columns.back() - columns.front() == kSide - 1 && width >= kSide) {
        std::memcpy(to, from + 4 * columns.front(), 4UZ * kSide);
      } else {
        for (std::size_t column = 0; column < kSide; ++column)
          std::memcpy(to + 4 * column, from + 4 * columns[column], 4);
      }
    }
  }

  const auto mixed = [](const Colors& a, const Colors& b, std::int16_t share) HWY_ATTR {
    const Colors change =
        scaled({b.red_blue - a.red_blue, b.green_alpha - a.green_alpha}, hn::Set(kShort, share));
    return Colors{a.red_blue + change.red_blue, a.green_alpha + change.green_alpha};
  };
  const auto across = [&](const std::uint8_t* from) HWY_ATTR {
    const Colors own = from_rgba8(load_rows(kWord, from, row_bytes));
    return x.share == 0 ? own : mixed(own, from_rgba8(load_rows(kWord, from + 4, row_bytes)), x.share);
  };
  for_each_vector(tiles, [&](int tile, int first) HWY_ATTR {
    const std::uint8_t* from =
        texels + ((tile & ~3) + first / kTileSide) * row_bytes + tile % kTileSide * 4UZ * kTileSide;
    const Colors own = across(from);
    store(y.share == 0 ? own : mixed(own, across(from + row_bytes), y.share), out,
          tile * kTilePixels + first);
  });
}

inline void paint_picture(const PlacedPaint& placed, std::int32_t left, std::int32_t top, TileMask tiles,
                          BlockPixels& out) {
  const Transform& to_paint = placed.to_paint;
  const Spread spread = placed.paint->spread;
  const double width = placed.picture.width_px;
  const double height = placed.picture.height_px;
  // Over a block, this many texels for each pixel are not seen.
  const auto is_none = [](double texels) { return std::abs(texels) < 1e-5; };
  // Where a texel is larger than a pixel, it is the slant of its edges that must not be seen.
  const auto is_level = [&](double aside, double along) {
    return is_none(aside / std::min(std::abs(along), 1.0));
  };
  const bool is_upright =
      is_level(to_paint.c * width, to_paint.a * width) && is_level(to_paint.b * height, to_paint.d * height);
  if (is_upright && is_none(to_paint.a * width - 1) && is_none(to_paint.d * height - 1) &&
      spread != Spread::kReflect)
    return paint_moved_picture(placed, to_paint.apply({left + 0.5, top + 0.5}), tiles, out);
  const BlockMap map(to_paint, left, top, spread != Spread::kPad);
  is_upright ? paint_upright_picture(placed, map, tiles, out) : paint_turned_picture(placed, map, tiles, out);
}

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
