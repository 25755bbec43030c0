#include "resident/image_heap.h"

#include <algorithm>
#include <bit>
#include <span>

#include "base/format.h"
#include "display/mip_levels.h"
#include "gpu/encoder.h"
#include "resident/records.h"

namespace druse::resident {
namespace {

using display::halved;
using display::Texel;
using display::texels_with_mips;

std::vector<Texel> texels_of(const Image& image, std::uint64_t rows) {
  std::vector<Texel> texels(rows * kImageRowTexels);
  std::span<Texel> level = texels;
  display::premultiply(image, level);
  for (std::size_t width = image.width, height = image.height; width * height > 1;
       width = halved(width), height = halved(height)) {
    display::reduce(level, width, height, level.subspan(width * height));
    level = level.subspan(width * height);
  }
  return texels;
}

std::uint64_t rows_of(const gpu::Texture& texture) {
  return texture ? std::uint64_t{texture.height()} * texture.spec().layers : 0;
}

gpu::ViewedTexture create_heap(gpu::Context& context, std::uint64_t rows) {
  const std::uint64_t layers = (rows + kImageLayerRows - 1) / kImageLayerRows;
  gpu::Texture texture = context.create_texture(
      "images",
      {.width = kImageRowTexels,
       .height = static_cast<std::uint32_t>(std::min<std::uint64_t>(std::bit_ceil(rows), kImageLayerRows)),
       .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst,
       .layers = static_cast<std::uint32_t>(
           std::min<std::uint64_t>(layers, context.limits().maxTextureArrayLayers))});
  gpu::TextureView view = context.create_view(texture, {.dimension = WGPUTextureViewDimension_2DArray});
  return {std::move(texture), std::move(view)};
}

}  // namespace

std::uint32_t ImageHeap::acquire(const std::shared_ptr<const Image>& image) {
  Entry& entry = entries_[image.get()];
  if (entry.users++ == 0) {
    entry.image = image;
    entry.rows = (texels_with_mips(*image) + kImageRowTexels - 1) / kImageRowTexels;
    entry.first_row = rows_.allocate(entry.rows);
    has_new_images_ = true;
  }
  return static_cast<std::uint32_t>(entry.first_row * kImageRowTexels);
}

void ImageHeap::release(const Image* image) {
  const auto found = entries_.find(image);
  if (found == entries_.end() || --found->second.users != 0) return;
  rows_.free(found->second.first_row, found->second.rows);
  entries_.erase(found);
}

Status ImageHeap::upload(gpu::Context& context, gpu::Encoder* encoder) {
  if (!std::exchange(has_new_images_, false)) return {};
  const std::uint64_t most_rows = std::uint64_t{context.limits().maxTextureArrayLayers} * kImageLayerRows;
  if (rows_.end() > most_rows) {
    return fail(ErrorCode::kLimit,
                formatted("the scene's images and their mip levels are past the GPU's limit of {} pixels",
                          most_rows * kImageRowTexels));
  }

  gpu::ViewedTexture old;
  if (rows_.end() > rows_of(texture_.texture)) {
    old = std::exchange(texture_, create_heap(context, std::max(rows_.end(), 2 * rows_of(texture_.texture))));
    if (encoder == nullptr) {
      old = {};
      for (auto& [image, entry] : entries_) entry.uploaded = false;
    }
    for (std::uint32_t layer = 0; old.texture && layer < old.texture.spec().layers; ++layer) {
      const gpu::TextureRegion whole = {0, 0, kImageRowTexels, old.texture.height(), layer};
      encoder->copy_texture(old.texture, whole, texture_.texture, whole);
    }
  }
  // Writes run ahead of that copy, so rows that it covers are written to its source.
  const std::uint64_t old_rows = rows_of(old.texture);
  for (auto& [image, entry] : entries_) {
    if (std::exchange(entry.uploaded, true)) continue;
    const std::vector<Texel> texels = texels_of(*image, entry.rows);
    for (std::uint64_t done = 0; done < entry.rows;) {
      const std::uint64_t row = entry.first_row + done;
      std::uint64_t count = std::min(entry.rows - done, kImageLayerRows - row % kImageLayerRows);
      if (row < old_rows) count = std::min(count, old_rows - row);
      context.write_texture(
          row < old_rows ? old.texture : texture_.texture,
          {0, static_cast<std::uint32_t>(row % kImageLayerRows), kImageRowTexels,
           static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(row / kImageLayerRows)},
          std::as_bytes(std::span(texels).subspan(done * kImageRowTexels, count * kImageRowTexels)));
      done += count;
    }
  }
  return {};
}

}  // namespace druse::resident
