#pragma once

// Composites each block of a band from its list of commands. A block stays in the first-level cache
// meanwhile, with 15 bits a channel, and is written once. One that is all of a colour has no pixels until
// then.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/pixels.h"
#include "cpu/rasterizer.h"
#include "display/item.h"

namespace druse::cpu {

inline constexpr std::uint32_t kNoCommand = UINT32_MAX;

struct Command {
  enum class Kind : std::uint8_t {
    kColor,  ///< A draw of a plain colour that is not seamless.
    kDraw,   ///< Any other draw.
    kClip,   ///< Multiplies the present layer by the coverage of its `edges`.
    kOpenLayer,
    kCloseLayer,
  };

  std::uint32_t next = kNoCommand;
  Kind kind = Kind::kColor;
  bool is_seamless = false;
  TileMask stored = 0;  ///< The tiles whose coverage lies from `first_tile` on.
  TileMask edges = 0;   ///< Those of them that are not hidden.
  TileMask solid = 0;
  std::uint32_t first_tile = 0;
  FixedColor color = {};  ///< For a layer, its opacity.
  std::uint32_t placement = 0;
  display::LayerOperation operation = display::LayerOperation::kBlend;
  BlendMode blend_mode = BlendMode::kNormal;
};

/// A block's colours, tile by tile.
struct alignas(kVectorBytes) BlockPixels {
  std::array<std::uint32_t, kBlockPixels> red_blue;
  std::array<std::uint32_t, kBlockPixels> green_alpha;
};

/// The part of each pixel that the latest seamless shapes have covered, as in tile/modules/sheet.wgsl.
struct Sheet {
  BlockPixels backdrop;  ///< The colour of the rest.
  std::array<float, kBlockPixels> coverage;
  std::array<std::uint32_t, kBlockPixels> masks;
};

/// One layer of the block that is being composited.
struct BlockLayer {
  BlockPixels pixels;
  Sheet sheet;
  FixedColor color;
  bool is_uniform;  ///< It is all of `color`, whatever `pixels` has.
  bool has_sheet;
};

struct BandCommands {
  BandWindow window;
  std::span<const std::uint32_t> first_commands;  ///< For each block.
  const Command* commands = nullptr;
  const TileCoverage* coverage = nullptr;
  const Placement* placements = nullptr;
  BlockLayer* layers = nullptr;  ///< One more than the commands open at once.
  FixedColor background;
  bool has_blend_modes = false;  ///< Those must not see the background.
  bool writes_straight_alpha = false;
};

void shade(const BandCommands& band, const Pixels& surface);

/// The instruction set that the kernels use.
std::string_view simd_target_name();

}  // namespace druse::cpu
