#include "svg/dom/gzip.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>

namespace druse::svg {

Result<std::string> gunzip(std::string_view bytes, std::uint64_t max_bytes) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::string text;
  // The size that a member states cannot be trusted, so the buffer grows until the text fits.
  for (std::uint64_t room = std::uint64_t{8} * bytes.size(); is_gzip(bytes);) {
    libdeflate_result result = LIBDEFLATE_SUCCESS;
    const std::size_t start = text.size();
    std::size_t read = 0;
    text.resize_and_overwrite(std::min(room, max_bytes), [&](char* buffer, std::size_t size) {
      std::size_t written = 0;
      result = libdeflate_gzip_decompress_ex(decompressor.get(), bytes.data(), bytes.size(), buffer + start,
                                             size - start, &read, &written);
      return result == LIBDEFLATE_SUCCESS ? start + written : start;
    });
    if (result == LIBDEFLATE_SUCCESS) {
      bytes.remove_prefix(read);
    } else if (result != LIBDEFLATE_INSUFFICIENT_SPACE) {
      return fail(ErrorCode::kParse, "the gzip data is damaged or cut short");
    } else if (room >= max_bytes) {
      return fail(ErrorCode::kLimit, "it decompresses to too many bytes");
    } else {
      room *= 4;
    }
  }
  return text;
}

std::string gzip_compress(std::string_view text) {
  constexpr int kLevel = 6;  // The default of gzip.
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  std::string bytes(libdeflate_gzip_compress_bound(compressor.get(), text.size()), '\0');
  bytes.resize(
      libdeflate_gzip_compress(compressor.get(), text.data(), text.size(), bytes.data(), bytes.size()));
  return bytes;
}

}  // namespace druse::svg
