#pragma once

// The resident scene as the CPU writes it. records.wgsl is the other side of each layout.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "druse/color.h"
#include "druse/geometry.h"

namespace druse::resident {

inline constexpr std::uint32_t kNone = ~std::uint32_t{0};
inline constexpr std::uint32_t kWordBytes = 16;

template <typename Record>
inline constexpr std::uint32_t kWordsOf = sizeof(Record) / kWordBytes;

/// A vector as two high parts and then two low parts.
inline std::array<float, 4> to_wide(Point value) {
  const auto x = static_cast<float>(value.x);
  const auto y = static_cast<float>(value.y);
  return {x, y, static_cast<float>(value.x - x), static_cast<float>(value.y - y)};
}

struct Affine {
  static Affine from(const Transform& transform) {
    return {to_wide({transform.a, transform.b}), to_wide({transform.c, transform.d}),
            to_wide({transform.e, transform.f})};
  }

  std::array<float, 4> x_axis = {};
  std::array<float, 4> y_axis = {};
  std::array<float, 4> translation = {};
};

using PackedColor = std::array<std::uint16_t, 4>;

/// Not a number counts as 0.
inline float saturated(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

inline PackedColor pack(Color color) {
  // The sum has no bits left for a fraction, so its low ones are the nearest whole number.
  const auto channel = [](float value) {
    return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(saturated(value) * 65535 + 0x1p23F));
  };
  return {channel(color.red), channel(color.green), channel(color.blue), channel(color.alpha)};
}

inline Color premultiplied(Color color) {
  const float alpha = saturated(color.alpha);
  return {saturated(color.red) * alpha, saturated(color.green) * alpha, saturated(color.blue) * alpha, alpha};
}

/// What a finished layer does to the one below.
enum class LayerOperation : std::uint8_t { kBlend, kMaskByLuminance, kMaskByLinearLuminance, kMaskByAlpha };

struct NodeHeader {
  static constexpr std::uint32_t kHidden = 1;
  static constexpr std::uint32_t kIdentity = 2;
  static constexpr std::uint32_t kIsolated = 4;
  static constexpr std::uint32_t kOnlyClipped = 8;
  static constexpr std::uint32_t kMaskCountShift = 4;
  static constexpr std::uint32_t kOperationShift = 6;
  static constexpr std::uint32_t kBlendModeShift = 8;

  std::uint32_t parent = 0;
  std::uint32_t flags = 0;
  float opacity = 1;
  std::uint32_t surface = 0;  ///< 0 for the target.
};

/// A node's place in the paint order.
struct NodeKeys {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  std::uint32_t last = 0;  ///< After everything inside the node.
  std::uint32_t clip_draw = kNone;
};

struct NodeRecord {
  NodeHeader header;
  NodeKeys keys;
  Affine transform;
};

struct DrawRecord {
  static constexpr std::uint32_t kStroke = 1;
  static constexpr std::uint32_t kEvenOdd = 2;
  static constexpr std::uint32_t kSecond = 4;
  static constexpr std::uint32_t kClip = 8;
  static constexpr std::uint32_t kNonScaling = 16;
  static constexpr std::uint32_t kCrisp = 32;
  static constexpr std::uint32_t kOpaque = 64;
  static constexpr std::uint32_t kDashed = 128;
  static constexpr std::uint32_t kCapShift = 8;
  static constexpr std::uint32_t kJoinShift = 10;

  std::uint32_t node = 0;  ///< 0 when it draws nothing.
  std::uint32_t geometry = 0;
  std::uint32_t paint = 0;
  std::uint32_t flags = 0;
  PackedColor color = {};
  std::array<float, 2> half_width = {};
  float miter_limit = 0;
  std::uint32_t dashes = 0;
  std::uint32_t points = 0;
  std::uint32_t span_offset = 0;
};

/// One chunk of one draw, for the cull stage. All zero when free.
struct JobRecord {
  std::uint32_t draw = 0;
  std::uint32_t chunk = 0;
};

/// Followed by the encoding's chunks, points and spans, or by its bands.
struct GeometryHeader {
  std::array<float, 4> origin = {};
  std::array<float, 4> bounds = {};
};

/// Followed by a word for each dash, with its start and end.
struct DashHeader {
  std::uint32_t count = 0;
  float period = 0;
  float offset = 0;
  float drawn_share = 0;
};

/// Followed by a ConeRecord and the stops, by an ImageRecord, or by a ResultRecord.
struct PaintHeader {
  enum class Kind : std::uint32_t {
    kLinear,
    kRadial,
    kImage,
    kResult
  };  // NOLINT(performance-enum-size): the GPU's

  Kind kind = Kind::kLinear;
  std::uint32_t spread = 0;
  std::uint32_t stop_count = 0;
  std::uint32_t nearest = 0;
  /// From the geometry's origin to the paint's space, where a linear gradient's offset is x, a radial
  /// one's focus is at the origin, and a picture is the unit square.
  std::array<float, 8> transform = {};
};

/// The end circle's centre, the focal radius, and the radius that is added between them.
using ConeRecord = std::array<float, 4>;

struct StopRecord {
  float offset = 0;
  PackedColor color = {};  ///< With straight alpha.
  std::uint32_t padding = 0;
};

struct ImageRecord {
  std::uint32_t first_texel = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t padding = 0;
};

/// Where the pixels of a filter's result or a pattern's cell are. All zero paints nothing.
struct ResultRecord {
  std::array<std::uint32_t, 4> slot = {};  ///< x, y and layer.
  std::array<std::int32_t, 2> stored = {};
  std::array<std::int32_t, 2> period = {};
  std::array<std::int32_t, 4> first_stored = {};
};

/// Where one pass draws a surface.
struct SurfaceRecord {
  std::uint32_t pass = kNone;
  float pixel_ratio = 1;
  std::uint32_t next = 0;
  std::uint32_t padding = 0;
  std::array<std::uint32_t, 4> box = {};  ///< Left, top, right and bottom. It starts at a tile's corner.
  Affine transform;
};

}  // namespace druse::resident
