// The exports of codecs.wasm. Each takes its input, and gives its results, through imports of src/codecs.ts.

#include <cstdint>
#include <new>
#include <string_view>
#include <vector>

#include "base/try.h"
#include "druse/image.h"
#include "image/codecs.h"

extern "C" {
[[clang::import_module("druse"), clang::import_name("takeInput")]] void take_input(std::uint8_t* bytes);
[[clang::import_module("druse"), clang::import_name("giveOutput")]] void give_output(
    const std::uint8_t* bytes, std::size_t size, std::uint32_t width_px, std::uint32_t height_px,
    bool had_costly_setup);
[[clang::import_module("druse"), clang::import_name("giveWarning")]] void give_warning(const char* message,
                                                                                       std::size_t size,
                                                                                       bool not_drawn);
[[clang::import_module("druse"), clang::import_name("giveError")]] void give_error(druse::ErrorCode code,
                                                                                   const char* name,
                                                                                   std::size_t name_size,
                                                                                   const char* reason,
                                                                                   std::size_t reason_size);
}

namespace druse::web {
namespace {

std::vector<std::uint8_t> input_of(std::size_t size) {
  std::vector<std::uint8_t> bytes(size);
  take_input(bytes.data());
  return bytes;
}

template <typename Work>
void report_failure_of(const Work& work) {
  Status status;
  try {
    status = work();
  } catch (const std::bad_alloc&) {
    status = fail(ErrorCode::kOutOfMemory, "there is no room for the image");
  }
  if (status) return;
  const Error& error = status.error();
  const std::string_view name = to_string(error.code);
  give_error(error.code, name.data(), name.size(), error.message.data(), error.message.size());
}

}  // namespace

/// Returns the pixels that it spent, or one more than `max_pixels` if they were too few.
[[clang::export_name("decode")]] std::uint32_t decode(std::size_t size, std::uint32_t max_pixels) {
  Allowance pixels(max_pixels);
  report_failure_of([&]() -> Status {
    const std::vector<std::uint8_t> file = input_of(size);
    const Result<image::Decoded> decoded =
        (image::is_avif(file) ? image::decode_avif : image::decode_webp)(file, pixels);
    DRUSE_TRY(decoded);
    for (const Warning& warning : decoded->warnings)
      give_warning(warning.message.data(), warning.message.size(), warning.not_drawn);
    const Image& image = decoded->image;
    give_output(image.pixels.data(), image.pixels.size(), image.width, image.height,
                decoded->had_costly_setup);
    return {};
  });
  return pixels.exhausted() ? max_pixels + 1 : max_pixels - static_cast<std::uint32_t>(pixels.left());
}

/// A `quality` of 0 is the format's default.
[[clang::export_name("encode")]] void encode(std::size_t size, std::uint32_t width_px,
                                             std::uint32_t height_px, bool is_jpeg, std::uint32_t quality) {
  report_failure_of([&]() -> Status {
    EncodeOptions options = {is_jpeg ? ImageFormat::kJpeg : ImageFormat::kWebp};
    if (quality != 0) options.quality = quality;
    const auto file = encode_image({width_px, height_px, input_of(size)}, options);
    DRUSE_TRY(file);
    give_output(file->data(), file->size(), width_px, height_px, false);
    return {};
  });
}

}  // namespace druse::web
