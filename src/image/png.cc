#include <libdeflate.h>
#include <png.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "base/file.h"
#include "base/format.h"
#include "base/try.h"
#include "image/codecs.h"
#include "image/exif.h"

namespace druse {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";

Bytes find_exif(Bytes png) {
  constexpr std::size_t kFrameBytes = 12;  // A chunk's length, type and checksum.
  for (std::size_t at = kSignature.size(); at + kFrameBytes <= png.size();) {
    const std::size_t size = std::min<std::size_t>(read_number(png, at, 4), png.size() - at - kFrameBytes);
    if (as_text(png.subspan(at + 4, 4)) == "eXIf") return png.subspan(at + 8, size);
    at += size + kFrameBytes;
  }
  return {};
}

void append_chunk(std::vector<std::uint8_t>& png, std::string_view type, Bytes data) {
  append_number(png, static_cast<std::uint32_t>(data.size()));
  const std::size_t start = png.size();
  png.insert(png.end(), type.begin(), type.end());
  png.insert(png.end(), data.begin(), data.end());
  append_number(png, libdeflate_crc32(0, &png[start], png.size() - start));
}

/// Each row as its difference from the one above, which makes both flat areas and gradients runs.
std::vector<std::uint8_t> filtered_rows(const Image& image) {
  constexpr std::uint8_t kUpFilter = 2;
  const std::size_t stride = std::size_t{image.width} * 4;
  std::vector<std::uint8_t> rows((stride + 1) * image.height, kUpFilter);
  std::copy_n(image.pixels.data(), stride, &rows[1]);
  for (std::size_t y = 1; y < image.height; ++y) {
    const std::uint8_t* row = &image.pixels[y * stride];
    const std::uint8_t* above = row - stride;
    std::uint8_t* difference = &rows[y * (stride + 1) + 1];
    for (std::size_t index = 0; index < stride; ++index) {
      difference[index] = static_cast<std::uint8_t>(row[index] - above[index]);
    }
  }
  return rows;
}

}  // namespace

Result<Image> image::decode_png(Bytes bytes, std::uint64_t max_pixels) {
  png_image png = {.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> release(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0)
    return damaged("PNG", png.message);
  auto image = allocate(png.width, png.height, max_pixels);
  DRUSE_TRY(image);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // Otherwise libpng takes 16-bit samples as linear.
  if (png_image_finish_read(&png, nullptr, image->pixels.data(), 0, nullptr) == 0)
    return damaged("PNG", png.message);
  return upright(std::move(*image), find_exif(bytes));
}

// libpng can only compress with zlib, which would take longer than all the rest of a render.
Result<std::vector<std::uint8_t>> encode_png(const Image& image) {
  if (image.pixels.empty() || image.pixels.size() != std::uint64_t{image.width} * image.height * 4) {
    return fail(ErrorCode::kInvalidArgument, formatted("cannot encode a {}x{} image from {} bytes",
                                                       image.width, image.height, image.pixels.size()));
  }
  constexpr int kFastest = 1;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kFastest), libdeflate_free_compressor);
  if (!compressor) return fail(ErrorCode::kLimit, "out of memory while encoding a PNG image");
  const std::vector<std::uint8_t> rows = filtered_rows(image);
  std::string stream;
  stream.resize_and_overwrite(
      libdeflate_zlib_compress_bound(compressor.get(), rows.size()), [&](char* data, std::size_t room) {
        return libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), data, room);
      });

  std::vector<std::uint8_t> header;
  append_number(header, image.width);
  append_number(header, image.height);
  header.insert(header.end(), {8, PNG_COLOR_TYPE_RGBA, 0, 0, PNG_INTERLACE_NONE});

  std::vector<std::uint8_t> png(kSignature.begin(), kSignature.end());
  append_chunk(png, "IHDR", header);
  constexpr std::size_t kMaxChunkBytes = 1U << 30U;
  for (std::size_t at = 0; at < stream.size(); at += kMaxChunkBytes) {
    append_chunk(png, "IDAT", as_bytes(std::string_view(stream).substr(at, kMaxChunkBytes)));
  }
  append_chunk(png, "IEND", {});
  return png;
}

}  // namespace druse
