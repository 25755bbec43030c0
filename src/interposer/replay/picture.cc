#include "interposer/replay/picture.h"

#include <cmath>
#include <cstring>

#include "base/try.h"

namespace druse::interposer {
namespace {

constexpr std::uint32_t kRowAlignment = 256;

struct PixelFormat {
  std::uint32_t bytes = 4;
  std::uint8_t (*channel)(const std::uint8_t* pixel, std::uint32_t index) = nullptr;
};

template <typename Value>
Value value_at(const std::uint8_t* bytes, std::uint32_t index) {
  Value value;
  std::memcpy(&value, bytes + index * sizeof(Value), sizeof(Value));
  return value;
}

/// Floats are taken for linear light, which two-point-two brings near enough to sRGB for a backdrop.
template <typename Float>
std::uint8_t float_channel(const std::uint8_t* pixel, std::uint32_t index) {
  const auto light = static_cast<float>(value_at<Float>(pixel, index));
  return light > 0 ? static_cast<std::uint8_t>(std::lround(255 * std::pow(std::min(light, 1.0F), 1 / 2.2F)))
                   : 0;
}

std::optional<PixelFormat> pixel_format(std::uint32_t format) {
  if (format == abi.rgba16_float) return PixelFormat{8, float_channel<_Float16>};
  if (format == abi.rgba16_float + 1) return PixelFormat{16, float_channel<float>};
  switch (format + WGPUTextureFormat_RGBA8Unorm - abi.rgba8_unorm) {
    case WGPUTextureFormat_RGBA8Unorm:
    case WGPUTextureFormat_RGBA8UnormSrgb: return PixelFormat{.channel = value_at<std::uint8_t>};
    case WGPUTextureFormat_BGRA8Unorm:
    case WGPUTextureFormat_BGRA8UnormSrgb:
      return PixelFormat{
          .channel = [](const std::uint8_t* pixel, std::uint32_t index) { return pixel[2 - index]; }};
    case WGPUTextureFormat_RGB10A2Unorm:
      return PixelFormat{.channel = [](const std::uint8_t* pixel, std::uint32_t index) {
        return static_cast<std::uint8_t>(value_at<std::uint32_t>(pixel, 0) >> (10 * index + 2));
      }};
    default: return std::nullopt;
  }
}

}  // namespace

Result<Bytes> read_texels(Gpu& gpu, const View& view, WGPUTextureAspect aspect, std::uint32_t texel_bytes) {
  const WGPUExtent3D extent = {view.width_px(), view.height_px(), 1};
  const std::uint32_t row_bytes = extent.width * texel_bytes;
  const std::uint32_t stride = (row_bytes + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
  const Result<Bytes> padded =
      gpu.read(std::uint64_t{stride} * extent.height, [&](WGPUCommandEncoder encoder, WGPUBuffer buffer) {
        const WGPUTexelCopyTextureInfo source = {
            view.texture->replayed(), view.mip_level(), {0, 0, view.array_layer()}, aspect};
        const WGPUTexelCopyBufferInfo destination = {{0, stride, extent.height}, buffer};
        wgpu.CommandEncoderCopyTextureToBuffer(encoder, &source, &destination, &extent);
      });
  DRUSE_TRY(padded);
  Bytes texels(std::size_t{row_bytes} * extent.height);
  for (std::size_t row = 0; row < extent.height; ++row)
    std::memcpy(texels.data() + row * row_bytes, padded->data() + row * stride, row_bytes);
  return texels;
}

Result<Image> read_picture(Gpu& gpu, const View& target) {
  const std::optional<PixelFormat> format = pixel_format(target.texture->descriptor.format);
  if (!format || target.texture->descriptor.sampleCount != 1)
    return fail(ErrorCode::kUnsupported, "the target cannot be read as a picture");
  const Result<Bytes> texels = read_texels(gpu, target, WGPUTextureAspect_All, format->bytes);
  DRUSE_TRY(texels);
  Image image = {.width = target.width_px(), .height = target.height_px()};
  for (std::size_t at = 0; at < texels->size(); at += format->bytes) {
    for (std::uint32_t index = 0; index < 3; ++index)
      image.pixels.push_back(format->channel(texels->data() + at, index));
    image.pixels.push_back(255);
  }
  return image;
}

}  // namespace druse::interposer
