#pragma once

// The strings that stand for webgpu.h's enumerators in a browser: https://www.w3.org/TR/webgpu/#idl-index

#include <webgpu.h>

#include <cstddef>
#include <string_view>

namespace druse::gpu::js {

/// An enumeration's names, in the order of their values from `kFirst` on, and each with a space after it.
template <typename Enum, Enum kFirst, Enum kLast>
struct Names {
  consteval Names(const char* list) : text(list) {
    std::size_t count = 0;
    for (const char letter : text) count += letter == ' ' ? 1 : 0;
    if (count != kLast - kFirst + 1) throw "webgpu.h has other enumerators";
  }

  /// Empty for a value that has no name, such as Undefined.
  std::string_view operator[](Enum value) const;
  /// 0 if there is none.
  Enum find(std::string_view name) const;

  std::string_view text;
};

/// Empty if there are not so many.
std::string_view word_at(std::string_view words, std::size_t index);

template <typename Enum, Enum kFirst, Enum kLast>
std::string_view Names<Enum, kFirst, kLast>::operator[](Enum value) const {
  return value < kFirst ? std::string_view() : word_at(text, value - kFirst);
}

template <typename Enum, Enum kFirst, Enum kLast>
Enum Names<Enum, kFirst, kLast>::find(std::string_view name) const {
  for (std::size_t value = kFirst; value <= kLast; ++value) {
    if (word_at(text, value - kFirst) == name) return static_cast<Enum>(value);
  }
  return {};
}

#define DRUSE_NAMES(type, first, last) \
  inline constexpr Names<WGPU##type, WGPU##type##_##first, WGPU##type##_##last> k##type##Names

DRUSE_NAMES(AddressMode, ClampToEdge, MirrorRepeat) = "clamp-to-edge repeat mirror-repeat ";
DRUSE_NAMES(BlendFactor, Zero, OneMinusDstAlpha) =
    "zero one src one-minus-src src-alpha one-minus-src-alpha dst one-minus-dst dst-alpha "
    "one-minus-dst-alpha ";
DRUSE_NAMES(BlendOperation, Add, Max) = "add subtract reverse-subtract min max ";
DRUSE_NAMES(BufferBindingType, Uniform, ReadOnlyStorage) = "uniform storage read-only-storage ";
DRUSE_NAMES(CompareFunction, Never,
            Always) = "never less equal less-equal greater not-equal greater-equal always ";
DRUSE_NAMES(ErrorFilter, Validation, Internal) = "validation out-of-memory internal ";
DRUSE_NAMES(FeatureName, TimestampQuery, TimestampQuery) = "timestamp-query ";
DRUSE_NAMES(FilterMode, Nearest, Linear) = "nearest linear ";
DRUSE_NAMES(LoadOp, Load, Clear) = "load clear ";
DRUSE_NAMES(MipmapFilterMode, Nearest, Linear) = "nearest linear ";
DRUSE_NAMES(PrimitiveTopology, PointList,
            TriangleStrip) = "point-list line-list line-strip triangle-list triangle-strip ";
DRUSE_NAMES(QueryType, Occlusion, Timestamp) = "occlusion timestamp ";
DRUSE_NAMES(SamplerBindingType, Filtering, Comparison) = "filtering non-filtering comparison ";
DRUSE_NAMES(StorageTextureAccess, WriteOnly, ReadWrite) = "write-only read-only read-write ";
DRUSE_NAMES(StoreOp, Store, Discard) = "store discard ";
DRUSE_NAMES(TextureFormat, R8Unorm, Depth32FloatStencil8) =
    "r8unorm r8snorm r8uint r8sint r16uint r16sint r16float rg8unorm rg8snorm rg8uint rg8sint r32float "
    "r32uint r32sint rg16uint rg16sint rg16float rgba8unorm rgba8unorm-srgb rgba8snorm rgba8uint rgba8sint "
    "bgra8unorm bgra8unorm-srgb rgb10a2uint rgb10a2unorm rg11b10ufloat rgb9e5ufloat rg32float rg32uint "
    "rg32sint rgba16uint rgba16sint rgba16float rgba32float rgba32uint rgba32sint stencil8 depth16unorm "
    "depth24plus depth24plus-stencil8 depth32float depth32float-stencil8 ";
DRUSE_NAMES(TextureSampleType, Float, Uint) = "float unfilterable-float depth sint uint ";
DRUSE_NAMES(TextureViewDimension, 1D, 3D) = "1d 2d 2d-array cube cube-array 3d ";

#undef DRUSE_NAMES

}  // namespace druse::gpu::js
