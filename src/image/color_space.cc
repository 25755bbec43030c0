#include "image/color_space.h"

#include <avif/avif.h>
#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>

#include "base/format.h"

namespace druse::image {
namespace {

using Curve = TransferFunction::Kind;
using Profile = std::unique_ptr<void, decltype([](void* profile) { cmsCloseProfile(profile); })>;
using ColorTransform =
    std::unique_ptr<void, decltype([](void* transform) { cmsDeleteTransform(transform); })>;
using LinearRgb = std::array<float, 3>;

/// HDR's diffuse white, and the peak that it is taken to have: https://www.itu.int/pub/R-REP-BT.2408
constexpr float kWhiteNits = 203;
constexpr float kPeakNits = 1000;

bool apply_profile(Image& image, Bytes icc, Samples samples, std::span<const std::uint16_t> deep) {
  const Profile source(cmsOpenProfileFromMem(icc.data(), static_cast<cmsUInt32Number>(icc.size())));
  const Profile srgb(cmsCreate_sRGBProfile());
  if (!source || !srgb) return false;
  // Version 4 would force black point compensation, which browsers do not apply.
  cmsSetProfileVersion(srgb.get(), 2.4);

  cmsUInt32Number layout = COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | EXTRA_SH(1);
  cmsUInt32Number flags = cmsFLAGS_NOWHITEONWHITEFIXUP;
  if (samples == Samples::kInvertedCmyk) {
    layout = COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | FLAVOR_SH(1);
  } else if (samples == Samples::kGrayAlpha && cmsGetColorSpace(source.get()) == cmsSigGrayData) {
    layout = COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3);
    flags |= cmsFLAGS_GRIDPOINTS(255);
  } else if (!deep.empty()) {
    flags |= cmsFLAGS_CLUT_PRE_LINEARIZATION;
  }
  // Little CMS speeds a transform up by tabulating it, at about this many points.
  constexpr std::size_t kTablePoints = 1U << 16U;
  if (image.pixels.size() / 4 < kTablePoints) flags |= cmsFLAGS_NOOPTIMIZE;

  const ColorTransform transform(cmsCreateTransform(source.get(), layout | BYTES_SH(deep.empty() ? 1 : 2),
                                                    srgb.get(), TYPE_RGBA_8, INTENT_PERCEPTUAL, flags));
  if (!transform) return false;
  for (std::size_t at = 0; at < image.pixels.size(); at += std::size_t{image.width} * 4) {
    const void* row = deep.empty() ? static_cast<const void*>(&image.pixels[at]) : &deep[at];
    cmsDoTransform(transform.get(), row, &image.pixels[at], image.width);
  }
  return true;
}

/// The red, green and blue of these chromaticities, each in linear sRGB.
std::optional<std::array<LinearRgb, 3>> primaries_in_srgb(const Chromaticities& chromaticities) {
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> line(cmsBuildGamma(nullptr, 1),
                                                                        cmsFreeToneCurve);
  if (!line) return std::nullopt;
  const auto linear_profile = [&](const Chromaticities& xy) {
    const cmsCIExyYTRIPLE primaries = {{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
    const cmsCIExyY white = {xy[6], xy[7], 1};
    const std::array curves = {line.get(), line.get(), line.get()};
    return Profile(cmsCreateRGBProfile(&white, &primaries, curves.data()));
  };
  const Profile source = linear_profile(chromaticities);
  const Profile srgb = linear_profile(kSrgbChromaticities);
  if (!source || !srgb) return std::nullopt;
  const ColorTransform transform(cmsCreateTransform(source.get(), TYPE_RGB_FLT, srgb.get(), TYPE_RGB_FLT,
                                                    INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE));
  if (!transform) return std::nullopt;
  std::array<LinearRgb, 3> primaries = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  cmsDoTransform(transform.get(), primaries.data(), primaries.data(), 3);
  return primaries;
}

/// White is 1, except that HLG gives the scene's light. HDR's are in https://www.itu.int/rec/R-REC-BT.2100
float to_linear(TransferFunction transfer, float signal) {
  if (transfer.kind == Curve::kPower) return std::pow(signal, transfer.exponent);
  if (transfer.kind == Curve::kPq) {
    const float root = std::pow(signal, 1 / 78.84375F);
    const float ratio = std::max(root - 0.8359375F, 0.0F) / (18.8515625F - 18.6875F * root);
    return 10000 / kWhiteNits * std::pow(ratio, 1 / 0.15930176F);
  }
  if (transfer.kind == Curve::kHlg) {
    return signal <= 0.5F ? signal * signal / 3
                          : (std::exp((signal - 0.55991073F) / 0.17883277F) + 0.28466892F) / 12;
  }
  return signal <= 0.04045F ? signal / 12.92F : std::pow((signal + 0.055F) / 1.055F, 2.4F);
}

/// Diffuse white becomes half of the display's, as in Chromium, and the stops above it share the other half.
LinearRgb tone_mapped(LinearRgb light, Curve curve) {
  float gain = 1;
  if (curve == Curve::kHlg) {
    const float luminance = 0.2627F * light[0] + 0.678F * light[1] + 0.0593F * light[2];
    gain = kPeakNits / kWhiteNits * std::pow(luminance, 0.2F);
  }
  const float most = gain * std::ranges::max(light);
  gain /= 2;
  if (most > 1) gain *= std::min(1 + std::log(most) / std::log(kPeakNits / kWhiteNits), 2.0F) / most;
  return {light[0] * gain, light[1] * gain, light[2] * gain};
}

std::uint8_t to_srgb_byte(float light) {
  constexpr std::size_t kSteps = 1U << 14U;
  static const auto kBytes = [] {
    std::array<std::uint8_t, kSteps + 1> bytes = {};
    for (std::size_t step = 0; step <= kSteps; ++step) {
      const double linear = static_cast<double>(step) / kSteps;
      const double signal = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
      bytes[step] = static_cast<std::uint8_t>(std::lround(255 * signal));
    }
    return bytes;
  }();
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is positive.
  return light > 0 ? kBytes[static_cast<std::size_t>(std::min(light, 1.0F) * kSteps + 0.5F)] : 0;
}

bool apply_curve_and_matrix(Image& image, const ColorSpace& space, std::span<const std::uint16_t> deep) {
  const auto primaries = primaries_in_srgb(space.chromaticities);
  if (!primaries) return false;
  constexpr unsigned kDroppedBits = 4;
  std::vector<float> linear(deep.empty() ? 256 : 65536U >> kDroppedBits);
  for (std::size_t code = 0; code < linear.size(); ++code)
    linear[code] =
        to_linear(space.transfer, static_cast<float>(code) / static_cast<float>(linear.size() - 1));

  const Curve curve = space.transfer.kind;
  const auto& [red, green, blue] = *primaries;
  const auto sample = [&](std::size_t at) {
    return linear[deep.empty() ? image.pixels[at] : deep[at] >> kDroppedBits];
  };
  for (std::size_t at = 0; at < image.pixels.size(); at += 4) {
    LinearRgb light = {sample(at), sample(at + 1), sample(at + 2)};
    if (curve == Curve::kPq || curve == Curve::kHlg) light = tone_mapped(light, curve);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      image.pixels[at + channel] =
          to_srgb_byte(light[0] * red[channel] + light[1] * green[channel] + light[2] * blue[channel]);
    }
  }
  return true;
}

}  // namespace

std::optional<ColorSpace> ColorSpace::from_cicp(unsigned primaries, unsigned transfer,
                                                TransferFunction video) {
  ColorSpace space;
  // Unspecified and unknown primaries give sRGB's.
  avifColorPrimariesGetValues(static_cast<avifColorPrimaries>(primaries), space.chromaticities.data());
  switch (transfer) {
    case AVIF_TRANSFER_CHARACTERISTICS_UNKNOWN:
    case AVIF_TRANSFER_CHARACTERISTICS_UNSPECIFIED:
    case AVIF_TRANSFER_CHARACTERISTICS_SRGB: break;
    case AVIF_TRANSFER_CHARACTERISTICS_BT709:
    case AVIF_TRANSFER_CHARACTERISTICS_BT601:
    case AVIF_TRANSFER_CHARACTERISTICS_SMPTE240:
    case AVIF_TRANSFER_CHARACTERISTICS_IEC61966:
    case AVIF_TRANSFER_CHARACTERISTICS_BT1361:
    case AVIF_TRANSFER_CHARACTERISTICS_BT2020_10BIT:
    case AVIF_TRANSFER_CHARACTERISTICS_BT2020_12BIT: space.transfer = video; break;
    case AVIF_TRANSFER_CHARACTERISTICS_BT470M: space.transfer = {Curve::kPower, 2.2F}; break;
    case AVIF_TRANSFER_CHARACTERISTICS_BT470BG: space.transfer = {Curve::kPower, 2.8F}; break;
    case AVIF_TRANSFER_CHARACTERISTICS_LINEAR: space.transfer = {Curve::kPower, 1}; break;
    case AVIF_TRANSFER_CHARACTERISTICS_PQ: space.transfer = {Curve::kPq}; break;
    case AVIF_TRANSFER_CHARACTERISTICS_HLG: space.transfer = {Curve::kHlg}; break;
    default: return std::nullopt;
  }
  return space;
}

bool convert_to_srgb(Decoded& decoded, const ColorSpace& space, Samples samples,
                     std::span<const std::uint16_t> deep) {
  Image& image = decoded.image;
  // This also gives alpha, which the conversions leave alone.
  std::ranges::transform(deep, image.pixels.begin(),
                         [](unsigned sample) { return static_cast<std::uint8_t>((sample + 128) / 257); });
  if (space.is_srgb()) return true;
  decoded.had_costly_setup = true;
  if (space.icc.empty() ? apply_curve_and_matrix(image, space, deep)
                        : apply_profile(image, space.icc, samples, deep)) {
    return true;
  }
  decoded.warnings.push_back(
      ignored_color_space(space.icc.empty() ? "its primaries are invalid" : kUnusableProfile));
  return false;
}

Warning ignored_color_space(std::string_view cause) {
  return {formatted("the image's colours are not converted: {}", cause)};
}

const std::vector<std::uint8_t>& srgb_profile() {
  static const std::vector<std::uint8_t> kProfile = [] {
    const Profile srgb(cmsCreate_sRGBProfile());
    cmsUInt32Number size = 0;
    if (!srgb || cmsSaveProfileToMem(srgb.get(), nullptr, &size) == 0) throw std::bad_alloc();
    std::vector<std::uint8_t> bytes(size);
    if (cmsSaveProfileToMem(srgb.get(), bytes.data(), &size) == 0) throw std::bad_alloc();
    // The header's date becomes 2000-01-01, so that one picture always gives the same file.
    constexpr std::array<std::uint8_t, 12> kDate = {0x07, 0xd0, 0, 1, 0, 1};
    std::ranges::copy(kDate, &bytes[offsetof(cmsICCHeader, date)]);
    return bytes;
  }();
  return kProfile;
}

}  // namespace druse::image
