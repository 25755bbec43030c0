#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "druse/image.h"
#include "druse/result.h"

namespace druse::image {

/// What an ImageWriter has checked, and asks of an Encoder. The sink outlives the encoder.
struct EncoderSetup {
  const ImageWriter::ByteSink& sink;
  std::uint32_t width_px;
  std::uint32_t height_px;
  std::optional<std::uint32_t> quality;
};

/// Writes one image in one format. It is not called after an error.
class Encoder {
 public:
  virtual ~Encoder() = default;
  /// Takes the rows from `first_row` on, which fit the picture.
  [[nodiscard]] virtual Status add(const Image& rows, std::uint32_t first_row) = 0;
  /// After the last row.
  [[nodiscard]] virtual Status finish() = 0;
};

std::unique_ptr<Encoder> png_encoder(const EncoderSetup& setup);
std::unique_ptr<Encoder> jpeg_encoder(const EncoderSetup& setup);
std::unique_ptr<Encoder> webp_encoder(const EncoderSetup& setup);

std::unexpected<Error> no_memory_to_encode(ImageFormat format);

}  // namespace druse::image
