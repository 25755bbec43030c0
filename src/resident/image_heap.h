#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "druse/image.h"
#include "druse/result.h"
#include "gpu/pool.h"
#include "gpu/range_allocator.h"

namespace druse::resident {

/// A scene's images as one long run of premultiplied texels, folded into a texture array. Each image is
/// followed by its mip levels. Shaders compute addresses, so an image may be wider than any texture.
class ImageHeap {
 public:
  /// The image's first texel. It stays, and keeps its address unique, until as many calls to release().
  std::uint32_t acquire(const std::shared_ptr<const Image>& image);
  void release(const Image* image);

  /// Uploads the new images. If the texture grows, `encoder` copies the old ones across. Without one they are
  /// uploaded again, so that nothing depends on a submit of any particular encoder.
  [[nodiscard]] Status upload(gpu::Context& context, gpu::Encoder* encoder);

  /// Empty until there is an image.
  const gpu::TextureView& view() const { return texture_.view; }
  std::uint64_t bytes() const { return texture_.texture ? gpu::size_in_bytes(texture_.texture.spec()) : 0; }

 private:
  struct Entry {
    std::shared_ptr<const Image> image;
    std::uint64_t first_row = 0;
    std::uint64_t rows = 0;
    std::uint32_t users = 0;
    bool uploaded = false;
  };

  std::unordered_map<const Image*, Entry> entries_;
  gpu::RangeAllocator rows_;
  gpu::ViewedTexture texture_;
  bool has_new_images_ = false;
};

}  // namespace druse::resident
