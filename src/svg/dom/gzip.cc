#include "svg/dom/gzip.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>

namespace druse::svg {

Result<std::string> gunzip(std::string_view bytes, std::uint64_t max_bytes) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::string text;
  // The size that the file states cannot be trusted, so the buffer grows until the text fits.
  for (std::uint64_t room = 8 * bytes.size();; room *= 4) {
    libdeflate_result result = LIBDEFLATE_SUCCESS;
    text.resize_and_overwrite(std::min(room, max_bytes), [&](char* buffer, std::size_t size) {
      result =
          libdeflate_gzip_decompress(decompressor.get(), bytes.data(), bytes.size(), buffer, size, &size);
      return result == LIBDEFLATE_SUCCESS ? size : 0;
    });
    if (result == LIBDEFLATE_SUCCESS) return text;
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE)
      return fail(ErrorCode::kParse, "the gzip data is damaged or cut short");
    if (room >= max_bytes) return fail(ErrorCode::kLimit, "it decompresses to too many bytes");
  }
}

}  // namespace druse::svg
