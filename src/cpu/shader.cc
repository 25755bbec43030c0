#include "cpu/shader.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/shader.cc"
#include <hwy/foreach_target.h>

#include "cpu/gradient-inl.h"
#include "cpu/picture-inl.h"
#include "cpu/sheet-inl.h"
#include "cpu_filter/blend-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {
namespace {

using display::LayerOperation;

HWY_INLINE FixedColor first_of(const Colors& colors) {
  return {hn::GetLane(hn::BitCast(kWord, colors.red_blue)),
          hn::GetLane(hn::BitCast(kWord, colors.green_alpha))};
}

HWY_INLINE void set_uniform(BlockLayer& layer, FixedColor color) {
  layer.color = color;
  layer.is_uniform = true;
  layer.has_sheet = false;
}

HWY_INLINE BlockPixels& pixels_of(BlockLayer& layer) {
  if (layer.is_uniform) {
    const Colors colors = splat(layer.color);
    HWY_UNROLL(16)
    for (int pixel = 0; pixel < kBlockPixels; pixel += kLanes) store(colors, layer.pixels, pixel);
    layer.is_uniform = false;
  }
  return layer.pixels;
}

/// All that has been drawn so far is not seamless, and so has closed it.
HWY_NOINLINE void open_sheet(BlockLayer& layer) {
  const BlockPixels& pixels = pixels_of(layer);
  for (int pixel = 0; !layer.has_sheet && pixel < kBlockPixels; pixel += kLanes) {
    const auto is_drawn = is_seen(load(pixels, pixel));
    store(Shape{hn::IfThenElseZero(is_drawn, splat(1)),
                hn::IfThenElseZero(hn::RebindMask(kInt, is_drawn), ints(kAllSamples))},
          layer.sheet, pixel);
    store(splat(FixedColor{}), layer.sheet.backdrop, pixel);
  }
  layer.has_sheet = true;
}

/// How much of the layer below a pixel of a finished mask lets through:
/// https://www.w3.org/TR/css-masking-1/#MaskValues
HWY_INLINE Shorts mask_value(const Colors& mask, LayerOperation operation) {
  if (operation == LayerOperation::kMaskByAlpha) return alphas_of(mask);
  const Rgba color =
      operation == LayerOperation::kMaskByLuminance ? to_floats(mask) : simd::srgb_to_linear(to_floats(mask));
  return in_both_halves(to_fixed(hn::MulAdd(
      color.red, splat(0.2125F), hn::MulAdd(color.green, splat(0.7154F), color.blue * splat(0.0721F)))));
}

class BlockShader {
 public:
  BlockShader(const BandCommands& band, std::int32_t left) : band_(band), left_(left), layer_(band.layers) {}

  HWY_INLINE void run(std::uint32_t first_command) {
    set_uniform(*layer_, band_.has_blend_modes ? FixedColor{} : band_.background);
    for (std::uint32_t index = first_command; index != kNoCommand;) {
      const Command& command = band_.commands[index];
      index = command.next;
      if (command.kind == Command::Kind::kColor && !layer_->has_sheet) [[likely]] {
        draw_color(command);
      } else if (command.kind <= Command::Kind::kDraw) {
        draw(command);
      } else if (command.kind == Command::Kind::kClip) {
        clip(command);
      } else if (command.kind == Command::Kind::kOpenLayer) {
        set_uniform(*++layer_, {});
      } else {
        close_layer(command);
      }
    }
    if (band_.has_blend_modes) {
      BlockPixels& pixels = pixels_of(*layer_);
      for (int pixel = 0; pixel < kBlockPixels; pixel += kLanes)
        store(over(load(pixels, pixel), splat(band_.background)), pixels, pixel);
    }
  }

  HWY_INLINE void write(std::uint8_t* to, std::size_t row_bytes) const {
    if (layer_->is_uniform) {
      const Words pixels = bytes_of(splat(layer_->color));
      constexpr hn::Repartition<std::uint8_t, simd::WordTag> kChannels;
      for (std::size_t y = 0; y < kBlockSide; ++y) {
        for (std::size_t x = 0; x < kBlockSide; x += kLanes)
          hn::StoreU(hn::BitCast(kChannels, pixels), kChannels, to + y * row_bytes + 4 * x);
      }
      return;
    }
    for (std::size_t y = 0; y < kBlockSide; y += kLanes / kTileSide) {
      HWY_UNROLL(4)
      for (std::size_t x = 0; x < kBlockSide; x += kTileSide) {
        const auto pixel =
            static_cast<int>(((y & ~3U) + x / kTileSide) * kTilePixels + y % kTileSide * kTileSide);
        store_rows(bytes_of(load(layer_->pixels, pixel)), kWord, to + y * row_bytes + 4 * x, row_bytes);
      }
    }
  }

 private:
  HWY_INLINE Words bytes_of(const Colors& colors) const {
    return band_.writes_straight_alpha ? with_straight_alpha(to_rgba8(colors)) : to_rgba8(colors);
  }
  HWY_INLINE const TileCoverage* coverage_of(const Command& command, int tile, std::size_t stride) const {
    return band_.coverage + command.first_tile +
           stride * static_cast<std::size_t>(std::popcount(command.stored & ((1U << tile) - 1)));
  }
  HWY_INLINE Shape shape_of(const Command& command, int tile, int first) const {
    const TileCoverage* own = coverage_of(command, tile, command.is_seamless ? 2 : 1);
    const Ints coverage = load(own[0], first);
    const Ints masks = command.is_seamless ? load(own[1], first)
                                           : hn::IfThenElseZero(coverage > ints(kOne / 2), ints(kAllSamples));
    return {to_floats(coverage) * splat(1.0F / kOne), masks};
  }

  HWY_INLINE void draw_color(const Command& command) const {
    const Colors color = splat(command.color);
    if (command.solid == kAllTiles && command.color.is_opaque()) return set_uniform(*layer_, command.color);
    if (command.solid == kAllTiles && layer_->is_uniform)
      return set_uniform(*layer_, first_of(over(color, splat(layer_->color))));
    BlockPixels& pixels = pixels_of(*layer_);
    for_each_vector(command.edges, [&](int tile, int first) HWY_ATTR {
      const int pixel = tile * kTilePixels + first;
      store(over(scaled(color, in_both_halves(load(*coverage_of(command, tile, 1), first))),
                 load(pixels, pixel)),
            pixels, pixel);
    });
    if (command.color.is_opaque()) {
      for_each_vector(command.solid, [&](int tile, int first)
                                         HWY_ATTR { store(color, pixels, tile * kTilePixels + first); });
    } else {
      for_each_vector(command.solid, [&](int tile, int first) HWY_ATTR {
        store(over(color, load(pixels, tile * kTilePixels + first)), pixels, tile * kTilePixels + first);
      });
    }
  }

  HWY_NOINLINE HWY_FLATTEN void draw(const Command& command) const {
    const Placement& placement = band_.placements[command.placement];
    const PlacedPaint* paint = placement.paint;
    const TileMask tiles = command.edges | command.solid;
    BlockLayer& layer = *layer_;
    const bool hides_all = command.solid == kAllTiles && placement.is_opaque;
    if (hides_all && paint == nullptr) return set_uniform(layer, command.color);
    const bool replaces =
        command.solid == kAllTiles && command.color.is_opaque() &&
        (hides_all || (layer.is_uniform && layer.color.alpha() == 0 && !command.is_seamless));

    BlockPixels own;
    BlockPixels& source = replaces ? layer.pixels : own;
    if (paint != nullptr) {
      (paint->paint->kind == DrawPaint::Kind::kPicture ? paint_picture : paint_gradient)(
          *paint, left_, band_.window.top, tiles, source);
    }
    if (replaces) {
      layer.is_uniform = layer.has_sheet = false;
      return;
    }
    const Colors color = splat(command.color);
    if (paint == nullptr || !command.color.is_opaque()) {
      for_each_vector(tiles, [&](int tile, int first) HWY_ATTR {
        const int pixel = tile * kTilePixels + first;
        store(paint == nullptr ? color : scaled(load(source, pixel), color.green_alpha), source, pixel);
      });
    }
    for_each_vector(command.edges, [&](int tile, int first) HWY_ATTR {
      const int pixel = tile * kTilePixels + first;
      const Ints coverage = load(*coverage_of(command, tile, command.is_seamless ? 2 : 1), first);
      store(scaled(load(source, pixel), in_both_halves(coverage)), source, pixel);
    });

    if (!command.is_seamless) return composite(source, tiles);
    open_sheet(layer);
    for_each_vector(tiles, [&](int tile, int first) HWY_ATTR {
      const int pixel = tile * kTilePixels + first;
      const Shape shape = (command.edges >> tile & 1U) != 0 ? shape_of(command, tile, first) : whole_shape();
      add_to_sheet(layer, pixel, load(source, pixel), shape, placement.is_stroke);
    });
  }

  /// Source-over.
  HWY_INLINE void composite(const BlockPixels& source, TileMask tiles) const {
    BlockPixels& pixels = pixels_of(*layer_);
    for_each_vector(tiles, [&](int tile, int first) HWY_ATTR {
      const int pixel = tile * kTilePixels + first;
      store(over(load(source, pixel), load(pixels, pixel)), pixels, pixel);
    });
    for_each_vector(layer_->has_sheet ? tiles : 0, [&](int tile, int first) HWY_ATTR {
      close_sheet(layer_->sheet, tile * kTilePixels + first, load(source, tile * kTilePixels + first));
    });
  }

  /// Outside the clip's tiles nothing has been drawn. Nothing more is drawn after it, so of a sheet only the
  /// shape counts.
  HWY_NOINLINE HWY_FLATTEN void clip(const Command& command) const {
    BlockPixels& pixels = pixels_of(*layer_);
    for_each_vector(command.edges, [&](int tile, int first) HWY_ATTR {
      const int pixel = tile * kTilePixels + first;
      const Ints coverage = load(*coverage_of(command, tile, command.is_seamless ? 2 : 1), first);
      store(scaled(load(pixels, pixel), in_both_halves(coverage)), pixels, pixel);
      if (!layer_->has_sheet) return;
      const Shape covered = covered_by(layer_->sheet, pixel);
      const Shape shape = shape_of(command, tile, first);
      store(Shape{covered.coverage * shape.coverage, covered.masks & shape.masks}, layer_->sheet, pixel);
    });
  }

  HWY_NOINLINE HWY_FLATTEN void close_layer(const Command& command) {
    BlockLayer& finished = *layer_--;
    BlockLayer& layer = *layer_;
    const Shorts opacity = splat(command.color).green_alpha;
    const bool is_plain =
        command.operation == LayerOperation::kBlend && command.blend_mode == BlendMode::kNormal;
    const auto combined = [&](const Colors& source, const Colors& backdrop) HWY_ATTR {
      if (command.operation != LayerOperation::kBlend)
        return scaled(backdrop, mask_value(source, command.operation));
      return to_fixed(simd::blend(to_floats(source), to_floats(backdrop), command.blend_mode));
    };
    if (finished.is_uniform && !layer.has_sheet) {
      const Colors color =
          command.color.is_opaque() ? splat(finished.color) : scaled(splat(finished.color), opacity);
      if (is_plain) return draw_color({.solid = kAllTiles, .color = first_of(color)});
      if (layer.is_uniform) return set_uniform(layer, first_of(combined(color, splat(layer.color))));
    }

    BlockPixels& source = pixels_of(finished);
    for (int pixel = 0; !command.color.is_opaque() && pixel < kBlockPixels; pixel += kLanes)
      store(scaled(load(source, pixel), opacity), source, pixel);
    if (is_plain && !command.is_seamless) return composite(source, kAllTiles);
    if (is_plain) {
      open_sheet(finished);
      open_sheet(layer);
      for (int pixel = 0; pixel < kBlockPixels; pixel += kLanes)
        add_to_sheet(layer, pixel, load(source, pixel), covered_by(finished.sheet, pixel), false);
      return;
    }
    BlockPixels& pixels = pixels_of(layer);
    for (int pixel = 0; pixel < kBlockPixels; pixel += kLanes) {
      store(combined(load(source, pixel), load(pixels, pixel)), pixels, pixel);
      if (layer.has_sheet && command.operation == LayerOperation::kBlend)
        close_sheet(layer.sheet, pixel, load(source, pixel));
    }
  }

  const BandCommands& band_;
  std::int32_t left_;
  BlockLayer* layer_;
};

}  // namespace

void shade_band(const BandCommands& band, const Pixels& surface) {
  constexpr std::size_t kPrefetchBytes = 2UZ * 4 * kBlockSide;
  const auto top = static_cast<std::size_t>(band.window.top);
  const std::size_t rows = std::min<std::size_t>(kBlockSide, surface.height_px - top);
  for (std::int32_t left = band.window.left; const std::uint32_t first_command : band.first_commands) {
    BlockShader shader(band, left);
    // Its rows are written all at once, and would each wait for memory.
    for (std::size_t y = 0; y < rows; ++y)
      __builtin_prefetch(surface.at(static_cast<std::size_t>(left), top + y) + kPrefetchBytes, 1);
    shader.run(first_command);
    const auto x = static_cast<std::size_t>(std::exchange(left, left + kBlockSide));
    const std::size_t columns = std::min<std::size_t>(kBlockSide, surface.width_px - x);
    const bool is_whole = rows == kBlockSide && columns == kBlockSide;
    std::array<std::uint8_t, 4UZ * kBlockPixels> whole;
    shader.write(is_whole ? surface.at(x, top) : whole.data(),
                 is_whole ? surface.row_bytes : 4UZ * kBlockSide);
    for (std::size_t y = 0; !is_whole && y < rows; ++y)
      std::memcpy(surface.at(x, top + y), &whole[4 * y * kBlockSide], 4 * columns);
  }
}

std::int64_t own_target() { return HWY_TARGET; }

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace druse::cpu {

HWY_EXPORT(shade_band);
HWY_EXPORT(own_target);

void shade(const BandCommands& band, const Pixels& surface) {
  HWY_DYNAMIC_DISPATCH(shade_band)(band, surface);
}

std::string_view simd_target_name() {
  const std::string_view name = hwy::TargetName(HWY_DYNAMIC_DISPATCH(own_target)());
  return name == "AVX3" ? "AVX-512" : name;
}

}  // namespace druse::cpu
#endif
