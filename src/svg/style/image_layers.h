#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "svg/style/style.h"
#include "svg/syntax/gradient_function.h"

/// The layers of a background or a mask. Enumerators stand in the order of the keywords in
/// layer_properties.cc.
namespace druse::svg {

/// With neither, it is `none`.
struct CssImage {
  Url url = nullptr;
  Shared<GradientFunction> gradient = nullptr;

  explicit operator bool() const { return url || gradient; }
};

struct LayerSize {
  enum class Fit : std::uint8_t { kCover, kContain, kStated };

  Fit fit = Fit::kStated;
  std::optional<css::Length> width = {};  ///< Nothing is `auto`.
  std::optional<css::Length> height = {};
};

enum class LayerBox : std::uint8_t { kBorder, kPadding, kContent, kFill, kStroke, kView, kNoClip };
enum class Repeat : std::uint8_t { kRepeat, kNoRepeat, kSpace, kRound };
enum class MaskComposite : std::uint8_t { kAdd, kSubtract, kIntersect, kExclude };

struct ImageLayer {
  CssImage image;
  Position position;
  LayerSize size;
  std::array<Repeat, 2> repeat = {};
  LayerBox origin = LayerBox::kPadding;
  LayerBox clip = LayerBox::kBorder;
  BlendMode blend_mode = BlendMode::kNormal;      ///< For a background.
  MaskType mode = MaskType::kMatchSource;         ///< For a mask.
  MaskComposite composite = MaskComposite::kAdd;  ///< For a mask.
};

/// Each longhand's list, from the top layer down. An empty one holds the initial value.
struct ImageLayers {
  std::vector<CssImage> images;
  std::vector<Position> positions;
  std::vector<LayerSize> sizes;
  std::vector<std::array<Repeat, 2>> repeats;
  std::vector<LayerBox> origins;
  std::vector<LayerBox> clips;
  std::vector<BlendMode> blend_modes;
  std::vector<MaskType> modes;
  std::vector<MaskComposite> composites;

  /// There are as many layers as images. The other lists repeat.
  ImageLayer layer(std::size_t index) const;
};

/// Whether any layer has an image.
bool has_image(const Shared<ImageLayers>& layers);

}  // namespace druse::svg
