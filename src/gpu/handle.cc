#include "gpu/handle.h"

#include <algorithm>

namespace druse::gpu {

std::uint32_t bytes_per_texel(WGPUTextureFormat format) {
  // webgpu.h lists the uncompressed colour formats in order of size.
  if (format < WGPUTextureFormat_R8Unorm) return 0;
  if (format <= WGPUTextureFormat_R8Sint) return 1;
  if (format <= WGPUTextureFormat_RG8Sint) return 2;
  if (format <= WGPUTextureFormat_RGB9E5Ufloat) return 4;
  if (format <= WGPUTextureFormat_RGBA16Float) return 8;
  if (format <= WGPUTextureFormat_RGBA32Sint) return 16;
  return 0;
}

std::uint64_t size_in_bytes(const TextureSpec& spec) {
  std::uint64_t texels = 0;
  for (std::uint32_t level = 0; level < std::min(spec.mip_levels, 32U); ++level) {
    texels += std::uint64_t{std::max(spec.width >> level, 1U)} * std::max(spec.height >> level, 1U);
  }
  return texels * spec.layers * spec.sample_count * bytes_per_texel(spec.format);
}

}  // namespace druse::gpu
