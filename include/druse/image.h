#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "druse/result.h"

namespace druse {

/// 8-bit sRGB pixels with straight alpha: red, green, blue and alpha, in unpadded rows from the top.
struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::uint8_t> pixels = {};

  bool operator==(const Image&) const = default;
};

/// Decodes a PNG, JPEG, WebP or GIF (its first frame), turned upright by its EXIF orientation.
/// An image of more than `max_pixels` is refused before it is decoded.
[[nodiscard]] Result<Image> decode_image(std::span<const std::uint8_t> bytes,
                                         std::uint64_t max_pixels = 1U << 28U);
[[nodiscard]] Result<std::vector<std::uint8_t>> encode_png(const Image& image);
/// Writes under a temporary name and renames, so a failure leaves an existing file whole.
[[nodiscard]] Status save_png(const Image& image, const std::filesystem::path& file);

/// Writes a PNG image as its rows arrive, such as from Renderer::snapshot_rows(). After an error it takes no
/// more.
class PngWriter {
 public:
  /// Takes the next bytes, which are valid during the call.
  using ByteSink = std::function<Status(std::span<const std::uint8_t> bytes)>;

  /// Writes under a temporary name, which finish() renames. Until then an existing file is left whole.
  [[nodiscard]] static Result<PngWriter> create(const std::filesystem::path& file, std::uint32_t width_px,
                                                std::uint32_t height_px);
  [[nodiscard]] static Result<PngWriter> create(ByteSink sink, std::uint32_t width_px,
                                                std::uint32_t height_px);
  /// Removes the temporary file, unless finish() succeeded.
  ~PngWriter();
  PngWriter(PngWriter&& other) noexcept;
  PngWriter& operator=(PngWriter&& other) noexcept;

  /// The next rows, at the picture's full width.
  [[nodiscard]] Status write(const Image& rows);
  /// Fails unless every row was written.
  [[nodiscard]] Status finish();

 private:
  class State;
  explicit PngWriter(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace druse
