#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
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

/// Decodes a PNG, JPEG, WebP, AVIF, GIF or BMP: its first frame, upright, and converted to sRGB. An image of
/// more than `max_pixels` is refused before it is decoded.
///
/// A file that is cut short or partly corrupt is an error, unless there are `warnings` to append that to.
/// Then it gives the pixels that it has.
[[nodiscard]] Result<Image> decode_image(std::span<const std::uint8_t> bytes,
                                         std::uint64_t max_pixels = 1U << 28U,
                                         std::vector<Warning>* warnings = nullptr);

/// The formats that Druse writes. Each file says that it is sRGB.
enum class ImageFormat : std::uint8_t {
  kPng,
  kJpeg,  ///< At most 65,500 px a side. It has no alpha, so the picture is put on white.
  kWebp,  ///< At most 16,383 px a side. The whole picture is held in memory.
};

/// "PNG", "JPEG" or "WebP".
std::string_view to_string(ImageFormat format);
/// The format that a file's extension names, or nothing for a name such as `/dev/stdout` or `out.tmp`. An
/// extension that names another format, such as `.pdf` or `.svg`, is an error.
[[nodiscard]] Result<std::optional<ImageFormat>> image_format_of(const std::filesystem::path& file);

struct EncodeOptions {
  /// Fails for a quality that is out of range, or is given for PNG.
  [[nodiscard]] Status check() const;
  /// These with the format that the file gets. Also fails if its name says another.
  [[nodiscard]] Result<EncodeOptions> for_file(const std::filesystem::path& file) const;

  std::optional<ImageFormat> format = {};  ///< By default what a file's name says, or else PNG.
  /// From 1 to 100. By default JPEG has 90, and WebP is lossless.
  std::optional<std::uint32_t> quality = {};
};

[[nodiscard]] Result<std::vector<std::uint8_t>> encode_image(const Image& image,
                                                             const EncodeOptions& options);
/// Writes an AtomicFile, so a failure leaves an existing file whole.
[[nodiscard]] Status save_image(const Image& image, const std::filesystem::path& file,
                                const EncodeOptions& options = {});
/// The same two with ImageFormat::kPng.
[[nodiscard]] Result<std::vector<std::uint8_t>> encode_png(const Image& image);
[[nodiscard]] Status save_png(const Image& image, const std::filesystem::path& file);

/// Writes an image as its rows arrive, such as from Renderer::snapshot_rows(). After an error it takes no
/// more.
class ImageWriter {
 public:
  /// Takes the next bytes, which are valid during the call.
  using ByteSink = std::function<Status(std::span<const std::uint8_t> bytes)>;

  /// Writes an AtomicFile, which finish() commits. Until then an existing file is left whole.
  [[nodiscard]] static Result<ImageWriter> create(const std::filesystem::path& file, std::uint32_t width_px,
                                                  std::uint32_t height_px, const EncodeOptions& options = {});
  [[nodiscard]] static Result<ImageWriter> create(ByteSink sink, std::uint32_t width_px,
                                                  std::uint32_t height_px, const EncodeOptions& options = {});
  /// Removes the temporary file, unless finish() succeeded.
  ~ImageWriter();
  ImageWriter(ImageWriter&& other) noexcept;
  ImageWriter& operator=(ImageWriter&& other) noexcept;

  /// The next rows, at the picture's full width.
  [[nodiscard]] Status write(const Image& rows);
  /// Fails unless every row was written.
  [[nodiscard]] Status finish();

 private:
  class State;
  explicit ImageWriter(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// An ImageWriter with ImageFormat::kPng.
class PngWriter : public ImageWriter {
 public:
  [[nodiscard]] static Result<PngWriter> create(const std::filesystem::path& file, std::uint32_t width_px,
                                                std::uint32_t height_px);
  [[nodiscard]] static Result<PngWriter> create(ByteSink sink, std::uint32_t width_px,
                                                std::uint32_t height_px);

 private:
  static PngWriter from(ImageWriter writer);
  explicit PngWriter(ImageWriter&& writer);
};

}  // namespace druse
