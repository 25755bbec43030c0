#include "css/color_space.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace druse::css {
namespace {

using Matrix = std::array<Channels, 3>;

constexpr double kNoHue = std::numeric_limits<double>::quiet_NaN();
constexpr double kRadiansPerDegree = std::numbers::pi / 180;

constexpr Channels operator*(const Matrix& matrix, const Channels& vector) {
  Channels result = {};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) result[row] += matrix[row][column] * vector[column];
  }
  return result;
}

constexpr Matrix inverse(const Matrix& m) {
  Matrix result = {};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      const Channels& first = m[(row + 1) % 3];
      const Channels& second = m[(row + 2) % 3];
      result[column][row] = first[(column + 1) % 3] * second[(column + 2) % 3] -
                            first[(column + 2) % 3] * second[(column + 1) % 3];
    }
  }
  const double determinant = m[0][0] * result[0][0] + m[0][1] * result[1][0] + m[0][2] * result[2][0];
  for (Channels& row : result) {
    for (double& entry : row) entry /= determinant;
  }
  return result;
}

constexpr Channels chromaticity(double x, double y) { return {x / y, 1, (1 - x - y) / y}; }

constexpr Channels kD65 = chromaticity(0.3127, 0.3290);
constexpr Channels kD50 = chromaticity(0.3457, 0.3585);

/// From linear RGB to XYZ, given the x and y of red, green and blue.
constexpr Matrix primaries(const std::array<double, 6>& xy, const Channels& white) {
  Matrix matrix = {};
  for (std::size_t column = 0; column < 3; ++column) {
    const Channels primary = chromaticity(xy[2 * column], xy[2 * column + 1]);
    for (std::size_t row = 0; row < 3; ++row) matrix[row][column] = primary[row];
  }
  const Channels scales = inverse(matrix) * white;
  for (Channels& row : matrix) {
    for (std::size_t column = 0; column < 3; ++column) row[column] *= scales[column];
  }
  return matrix;
}

constexpr Matrix kSrgbToXyz = primaries({0.64, 0.33, 0.30, 0.60, 0.15, 0.06}, kD65);
constexpr Matrix kP3ToXyz = primaries({0.68, 0.32, 0.265, 0.69, 0.15, 0.06}, kD65);
constexpr Matrix kA98ToXyz = primaries({0.64, 0.33, 0.21, 0.71, 0.15, 0.06}, kD65);
constexpr Matrix kRec2020ToXyz = primaries({0.708, 0.292, 0.170, 0.797, 0.131, 0.046}, kD65);
constexpr Matrix kProphotoToXyz =
    primaries({0.734699, 0.265301, 0.159597, 0.840403, 0.036598, 0.000105}, kD50);
/// Bradford adaptation.
constexpr Matrix kD50ToD65 = {{{0.9554734215, -0.0230984549, 0.0632592432},
                               {-0.0283697093, 1.0099953981, 0.0210414412},
                               {0.0123140149, -0.0205076493, 1.3303659262}}};
constexpr Matrix kXyzToCones = {{{0.8190224380, 0.3619062601, -0.1288737815},
                                 {0.0329836539, 0.9292868616, 0.0361446664},
                                 {0.0481771894, 0.2642395318, 0.6335478285}}};
constexpr Matrix kConesToOklab = {{{0.2104542683, 0.7936177747, -0.0040720430},
                                   {1.9779985324, -2.4285922420, 0.4505937096},
                                   {0.0259040425, 0.7827717125, -0.8086757549}}};

/// A transfer function: linear near black, and a power above that.
struct Curve {
  double gamma;
  double offset = 0;
  double slope = 1;
  double linear_below = 0;

  Channels decode(Channels channels) const {
    for (double& value : channels) {
      const double size = std::abs(value);
      const bool linear = size < linear_below * slope;
      value = std::copysign(linear ? size / slope : std::pow((size + offset) / (1 + offset), gamma), value);
    }
    return channels;
  }
  Channels encode(Channels channels) const {
    for (double& value : channels) {
      const double size = std::abs(value);
      const bool linear = size < linear_below;
      value = std::copysign(linear ? size * slope : (1 + offset) * std::pow(size, 1 / gamma) - offset, value);
    }
    return channels;
  }
};

constexpr Curve kSrgbCurve = {2.4, 0.055, 12.92, 0.0031308};
constexpr Curve kA98Curve = {563.0 / 256};
constexpr Curve kProphotoCurve = {1.8, 0, 16, 1.0 / 512};
constexpr Curve kRec2020Curve = {1 / 0.45, 0.09929682680944, 4.5, 0.018053968510807};
constexpr Curve kCube = {3};
constexpr Curve kLabCurve = {3, 0.16, 243.89 / 27, 216.0 / 24389};

double wrapped(double degrees) { return degrees - 360 * std::floor(degrees / 360); }

Channels hsl_to_srgb(const Channels& hsl) {
  const double lightness = hsl[2] / 100;
  const double reach = hsl[1] / 100 * std::min(lightness, 1 - lightness);
  const auto channel = [&](double shift) {
    const double sector = wrapped(hsl[0] + shift) / 30;
    return lightness - reach * std::clamp(std::min(sector - 3, 9 - sector), -1.0, 1.0);
  };
  return {channel(0), channel(240), channel(120)};
}

Channels hwb_to_srgb(const Channels& hwb) {
  const double total = std::max(100.0, hwb[1] + hwb[2]);
  Channels rgb = hsl_to_srgb({hwb[0], 100, 50});
  for (double& value : rgb) value = (value * (total - hwb[1] - hwb[2]) + hwb[1]) / total;
  return rgb;
}

Channels srgb_to_hwb(const Channels& rgb) {
  const auto [low, high] = std::ranges::minmax(rgb);
  const auto top = static_cast<std::size_t>(std::ranges::max_element(rgb) - rgb.begin());
  const double sixths =
      2 * static_cast<double>(top) + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / (high - low);
  return {high - low < 1e-5 ? kNoHue : wrapped(60 * sixths), 100 * low, 100 * (1 - high)};
}

Channels srgb_to_hsl(const Channels& rgb) {
  const auto [low, high] = std::ranges::minmax(rgb);
  const double lightness = (low + high) / 2;
  const double room = std::min(lightness, 1 - lightness);
  return {srgb_to_hwb(rgb)[0], room < 1e-6 ? 0 : 100 * (high - lightness) / room, 100 * lightness};
}

Channels lab_to_xyz(const Channels& lab) {
  Channels xyz = {lab[0] / 100 + 1.16 * lab[1] / 500, lab[0] / 100, lab[0] / 100 - 1.16 * lab[2] / 200};
  const Channels decoded = kLabCurve.decode(xyz);
  // Unlike an RGB curve, Lab's stays straight below zero.
  for (std::size_t index = 0; index < 3; ++index) {
    xyz[index] = kD50[index] * (xyz[index] < 0 ? xyz[index] / kLabCurve.slope : decoded[index]);
  }
  return xyz;
}

Channels xyz_to_lab(const Channels& xyz) {
  const auto [x, y, z] = kLabCurve.encode({xyz[0] / kD50[0], xyz[1] / kD50[1], xyz[2] / kD50[2]});
  return {100 * y, 500 * (x - y) / 1.16, 200 * (y - z) / 1.16};
}

Channels from_polar(const Channels& lch) {
  return {lch[0], lch[1] * std::cos(lch[2] * kRadiansPerDegree),
          lch[1] * std::sin(lch[2] * kRadiansPerDegree)};
}

Channels to_polar(const Channels& lab, double grey_chroma) {
  const double chroma = std::hypot(lab[1], lab[2]);
  return {lab[0], chroma,
          chroma < grey_chroma ? kNoHue : wrapped(std::atan2(lab[2], lab[1]) / kRadiansPerDegree)};
}

Channels to_xyz(const Channels& channels, ColorSpace space) {
  switch (space) {
    case ColorSpace::kSrgb: return kSrgbToXyz * kSrgbCurve.decode(channels);
    case ColorSpace::kSrgbLinear: return kSrgbToXyz * channels;
    case ColorSpace::kDisplayP3: return kP3ToXyz * kSrgbCurve.decode(channels);
    case ColorSpace::kA98Rgb: return kA98ToXyz * kA98Curve.decode(channels);
    case ColorSpace::kProphotoRgb: return kD50ToD65 * (kProphotoToXyz * kProphotoCurve.decode(channels));
    case ColorSpace::kRec2020: return kRec2020ToXyz * kRec2020Curve.decode(channels);
    case ColorSpace::kXyzD50: return kD50ToD65 * channels;
    case ColorSpace::kXyzD65: return channels;
    case ColorSpace::kHsl: return to_xyz(hsl_to_srgb(channels), ColorSpace::kSrgb);
    case ColorSpace::kHwb: return to_xyz(hwb_to_srgb(channels), ColorSpace::kSrgb);
    case ColorSpace::kLab: return kD50ToD65 * lab_to_xyz(channels);
    case ColorSpace::kLch: return to_xyz(from_polar(channels), ColorSpace::kLab);
    case ColorSpace::kOklab: return inverse(kXyzToCones) * kCube.decode(inverse(kConesToOklab) * channels);
    case ColorSpace::kOklch: return to_xyz(from_polar(channels), ColorSpace::kOklab);
  }
  std::unreachable();
}

Channels from_xyz(const Channels& xyz, ColorSpace space) {
  switch (space) {
    case ColorSpace::kSrgb: return kSrgbCurve.encode(inverse(kSrgbToXyz) * xyz);
    case ColorSpace::kSrgbLinear: return inverse(kSrgbToXyz) * xyz;
    case ColorSpace::kDisplayP3: return kSrgbCurve.encode(inverse(kP3ToXyz) * xyz);
    case ColorSpace::kA98Rgb: return kA98Curve.encode(inverse(kA98ToXyz) * xyz);
    case ColorSpace::kProphotoRgb:
      return kProphotoCurve.encode(inverse(kProphotoToXyz) * from_xyz(xyz, ColorSpace::kXyzD50));
    case ColorSpace::kRec2020: return kRec2020Curve.encode(inverse(kRec2020ToXyz) * xyz);
    case ColorSpace::kXyzD50: return inverse(kD50ToD65) * xyz;
    case ColorSpace::kXyzD65: return xyz;
    case ColorSpace::kHsl: return srgb_to_hsl(from_xyz(xyz, ColorSpace::kSrgb));
    case ColorSpace::kHwb: return srgb_to_hwb(from_xyz(xyz, ColorSpace::kSrgb));
    case ColorSpace::kLab: return xyz_to_lab(from_xyz(xyz, ColorSpace::kXyzD50));
    case ColorSpace::kLch: return to_polar(from_xyz(xyz, ColorSpace::kLab), 0.0015);
    case ColorSpace::kOklab: return kConesToOklab * kCube.encode(kXyzToCones * xyz);
    case ColorSpace::kOklch: return to_polar(from_xyz(xyz, ColorSpace::kOklab), 0.000004);
  }
  std::unreachable();
}

}  // namespace

std::optional<std::size_t> hue_channel(ColorSpace space) {
  if (space == ColorSpace::kHsl || space == ColorSpace::kHwb) return 0;
  if (space == ColorSpace::kLch || space == ColorSpace::kOklch) return 2;
  return std::nullopt;
}

Channels convert(const Channels& channels, ColorSpace from, ColorSpace to) {
  return from == to ? channels : from_xyz(to_xyz(channels, from), to);
}

}  // namespace druse::css
