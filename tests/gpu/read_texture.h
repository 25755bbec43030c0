#pragma once

#include <cstdint>
#include <vector>

#include "gpu/encoder.h"
#include "gpu/readback.h"

namespace druse::test {

/// Submits a copy and waits for it. The source needs CopySrc usage; the rows returned are not padded.
inline std::vector<std::uint8_t> read_texture(gpu::Context& context, const gpu::Texture& source,
                                              const gpu::TextureRegion& region) {
  const std::uint32_t row_bytes = region.width * gpu::bytes_per_texel(source.spec().format);
  const std::uint32_t stride = gpu::padded_row_bytes(row_bytes);
  const gpu::Buffer copy = context.create_buffer("texture copy", std::uint64_t{stride} * region.height,
                                                 WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst);
  gpu::Encoder encoder(context);
  encoder.copy_texture_to_buffer(source, region, copy, stride);
  context.submit(encoder).value();
  const std::vector<std::uint8_t> padded = gpu::read_buffer(context, copy, 0, copy.size()).value();
  std::vector<std::uint8_t> rows;
  for (auto row = padded.begin(); row != padded.end(); row += stride)
    rows.insert(rows.end(), row, row + row_bytes);
  return rows;
}

}  // namespace druse::test
