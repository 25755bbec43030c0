#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "druse/color.h"
#include "druse/geometry.h"

namespace druse {

/// The primitives of Filter Effects, named as their elements are. Lengths are in user units.
/// Each reads one input unless it says otherwise.
namespace fe {

/// What a primitive sees past the edges of its input.
enum class EdgeMode : std::uint8_t { kNone, kDuplicate, kWrap };
enum class Channel : std::uint8_t { kRed, kGreen, kBlue, kAlpha };

/// Blends the first input onto the second.
struct Blend {
  BlendMode mode = BlendMode::kNormal;

  bool operator==(const Blend&) const = default;
};

/// Maps straight red, green, blue, alpha and a constant 1 through four rows of five values.
struct ColorMatrix {
  std::array<float, 20> values = {1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0};

  static ColorMatrix luminance_to_alpha();
  // The CSS functions of the same names. An amount of 1 is 100%.
  static ColorMatrix brightness(float amount);
  static ColorMatrix contrast(float amount);
  static ColorMatrix grayscale(float amount);
  static ColorMatrix hue_rotate(float degrees);
  static ColorMatrix invert(float amount);
  static ColorMatrix opacity(float amount);
  static ColorMatrix saturate(float amount);
  static ColorMatrix sepia(float amount);

  bool operator==(const ColorMatrix&) const = default;
};

struct TransferFunction {
  enum class Type : std::uint8_t { kIdentity, kTable, kDiscrete, kGamma };

  Type type = Type::kIdentity;
  std::vector<float> table = {};  ///< For kTable and kDiscrete. Empty is the identity.
  // kGamma is amplitude * value ^ exponent + offset, which is linear with an exponent of 1.
  float amplitude = 1;
  float exponent = 1;
  float offset = 0;

  bool operator==(const TransferFunction&) const = default;
};

struct ComponentTransfer {
  std::array<TransferFunction, 4> functions = {};  ///< For straight red, green, blue and alpha.

  bool operator==(const ComponentTransfer&) const = default;
};

/// Combines the first input with the second, which is behind it.
struct Composite {
  enum class Operator : std::uint8_t { kOver, kIn, kOut, kAtop, kXor, kLighter, kArithmetic };

  Operator mode = Operator::kOver;
  std::array<float, 4> k = {};  ///< k1 to k4, for kArithmetic.

  bool operator==(const Composite&) const = default;
};

/// Its cells are pixels. One whose size or target does not fit its kernel gives transparent black.
struct ConvolveMatrix {
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
  std::vector<float> kernel = {1};  ///< Row by row, as SVG lists it.
  std::uint32_t target_x = 0;
  std::uint32_t target_y = 0;
  float divisor = 1;
  float bias = 0;
  EdgeMode edge_mode = EdgeMode::kDuplicate;
  bool preserve_alpha = false;

  bool operator==(const ConvolveMatrix&) const = default;
};

/// Moves the pixels of the first input by the channels of the second.
struct DisplacementMap {
  Point scale = {};
  Channel x_channel = Channel::kAlpha;
  Channel y_channel = Channel::kAlpha;

  bool operator==(const DisplacementMap&) const = default;
};

struct DropShadow {
  Point offset = {};
  Point deviation = {};
  Color color = {};

  bool operator==(const DropShadow&) const = default;
};

/// Reads no input.
struct Flood {
  Color color = {};

  bool operator==(const Flood&) const = default;
};

struct GaussianBlur {
  Point deviation = {};
  EdgeMode edge_mode = EdgeMode::kNone;

  bool operator==(const GaussianBlur&) const = default;
};

struct Point3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Point3&) const = default;
};

struct Light {
  enum class Type : std::uint8_t { kDistant, kPoint, kSpot };

  Type type = Type::kDistant;
  Color color = {1, 1, 1, 1};
  float azimuth_degrees = 0;    ///< For kDistant.
  float elevation_degrees = 0;  ///< For kDistant.
  Point3 position = {};
  Point3 points_at = {};    ///< For kSpot, as are the next two.
  float focus = 1;          ///< The light's `specularExponent`.
  float cone_degrees = 90;  ///< Its `limitingConeAngle`.

  bool operator==(const Light&) const = default;
};

/// feDiffuseLighting or feSpecularLighting, on the surface whose height is the input's alpha.
struct Lighting {
  Light light = {};
  bool specular = false;
  float surface_scale = 1;  ///< The height of full alpha, in user units.
  float constant = 1;
  float specular_exponent = 1;

  bool operator==(const Lighting&) const = default;
};

/// Stacks any number of inputs, the first at the back.
struct Merge {
  bool operator==(const Merge&) const = default;
};

struct Morphology {
  Point radius = {};
  bool dilate = false;  ///< Otherwise it erodes.

  bool operator==(const Morphology&) const = default;
};

/// With no distance this passes its input on, which is how feImage shows a source.
struct Offset {
  Point distance = {};

  bool operator==(const Offset&) const = default;
};

/// Repeats the subregion of its input.
struct Tile {
  bool operator==(const Tile&) const = default;
};

/// Reads no input.
struct Turbulence {
  Point base_frequency = {};
  std::uint32_t octaves = 1;
  std::int32_t seed = 0;
  bool fractal_noise = false;
  bool stitch_tiles = false;

  bool operator==(const Turbulence&) const = default;
};

using Operation =
    std::variant<Offset, Blend, ColorMatrix, ComponentTransfer, Composite, ConvolveMatrix, DisplacementMap,
                 DropShadow, Flood, GaussianBlur, Lighting, Merge, Morphology, Tile, Turbulence>;

/// A picture that a primitive reads. One that does not exist is transparent black.
struct Input {
  enum class Kind : std::uint8_t {
    kSourceGraphic,
    kSource,  ///< The source of that index: see Scene::add_filter_source().
    kResult,  ///< The result of the earlier primitive of that index.
  };

  Kind kind = Kind::kSourceGraphic;
  std::uint32_t index = 0;
  bool alpha_only = false;  ///< Its colour is replaced by black, as in SourceAlpha.

  static constexpr Input source(std::uint32_t index) { return {Kind::kSource, index}; }
  static constexpr Input result(std::uint32_t index) { return {Kind::kResult, index}; }
  bool operator==(const Input&) const = default;
};

enum class ColorSpace : std::uint8_t { kSrgb, kLinearRgb };

/// A subregion that cuts nothing off.
inline constexpr Rect kEverywhere = {-1e15, -1e15, 2e15, 2e15};

struct Primitive {
  Operation operation = {};
  std::vector<Input> inputs = {};
  Rect subregion = kEverywhere;  ///< The result is transparent outside it.
  ColorSpace color_space = ColorSpace::kSrgb;

  bool operator==(const Primitive&) const = default;
};

}  // namespace fe

/// A graph of primitives in the filtered node's own space, with all units and names resolved.
/// A list of CSS filters is one Filter, in which each part reads the result of the part before.
struct Filter {
  Rect region = {};  ///< Nothing outside it is read or drawn.
  /// The last one's result is drawn. With none, nothing is.
  std::vector<fe::Primitive> primitives = {};
  /// Settles what Filter Effects leaves open as resvg does, which is how SVG files are read. Offsets go
  /// towards zero and not to the nearest pixel. A morphology's window is two radii wide, and not a pixel
  /// more. A blur that the region cuts fades towards the cut, as box blurs clipped one by one do.
  bool follows_resvg = false;

  bool operator==(const Filter&) const = default;
};

}  // namespace druse
