#include <memory>
#include <vector>

#include "base/format.h"
#include "base/try.h"
#include "image/color_space.h"
#include "image/encoders.h"
#include "image/jpeg_errors.h"
#include "image/long_jump.h"

namespace druse::image {
namespace {

class JpegEncoder final : public Encoder {
 public:
  explicit JpegEncoder(const EncoderSetup& setup) : setup_(setup) {
    jpeg_.err = &errors_;
    jpeg_.client_data = this;
    destination_.init_destination = [](j_compress_ptr jpeg) { of(jpeg).flush(0); };
    destination_.empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
      of(jpeg).flush(kBufferBytes);
      return TRUE;
    };
    destination_.term_destination = [](j_compress_ptr jpeg) {
      of(jpeg).flush(kBufferBytes - jpeg->dest->free_in_buffer);
    };
  }
  ~JpegEncoder() override { jpeg_destroy_compress(&jpeg_); }
  JpegEncoder(const JpegEncoder&) = delete;
  JpegEncoder& operator=(const JpegEncoder&) = delete;

  Status add(const Image& rows, std::uint32_t first_row) override {
    if (first_row == 0) DRUSE_TRY(run([&] { start(); }));
    std::vector<std::uint8_t> opaque(std::size_t{rows.width} * 3);
    for (std::size_t y = 0; y < rows.height; ++y) {
      put_on_white(&rows.pixels[y * rows.width * 4], opaque);
      JSAMPROW row = opaque.data();
      DRUSE_TRY(run([&] { jpeg_write_scanlines(&jpeg_, &row, 1); }));
    }
    return {};
  }

  Status finish() override {
    return run([&] { jpeg_finish_compress(&jpeg_); });
  }

 private:
  static constexpr std::size_t kBufferBytes = 1U << 16U;
  static constexpr std::uint32_t kDefaultQuality = 90;
  /// Huffman tables made for the picture save a tenth or more, but need all of it in memory.
  static constexpr std::uint64_t kMostPixelsToOptimize = 1U << 22U;

  static JpegEncoder& of(j_compress_ptr jpeg) { return *static_cast<JpegEncoder*>(jpeg->client_data); }

  static void put_on_white(const std::uint8_t* rgba, std::span<std::uint8_t> rgb) {
    for (std::size_t at = 0; at < rgb.size(); at += 3, rgba += 4) {
      for (std::size_t channel = 0; channel < 3; ++channel)
        rgb[at + channel] = static_cast<std::uint8_t>(255 - ((255 - rgba[channel]) * rgba[3] + 127) / 255);
    }
  }

  template <typename Calls>
  Status run(const Calls& calls) {
    if (survives(errors_.landing, calls)) return written_;
    if (errors_.msg_code == JERR_OUT_OF_MEMORY) return no_memory_to_encode(ImageFormat::kJpeg);
    const std::string_view cause = errors_.message.data();
    return fail(ErrorCode::kUnsupported, formatted("cannot encode the JPEG image: {}", cause));
  }

  void start() {
    jpeg_create_compress(&jpeg_);
    jpeg_.dest = &destination_;
    jpeg_.image_width = setup_.width_px;
    jpeg_.image_height = setup_.height_px;
    jpeg_.input_components = 3;
    jpeg_.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg_);
    const std::uint32_t quality = setup_.quality.value_or(kDefaultQuality);
    jpeg_set_quality(&jpeg_, static_cast<int>(quality), TRUE);
    // Subsampled chroma would blur the coloured edges that drawings are made of.
    if (quality >= kDefaultQuality) jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
    if (std::uint64_t{setup_.width_px} * setup_.height_px <= kMostPixelsToOptimize)
      jpeg_.optimize_coding = TRUE;
    jpeg_start_compress(&jpeg_, TRUE);
    jpeg_write_icc_profile(&jpeg_, srgb_profile().data(), static_cast<unsigned>(srgb_profile().size()));
  }

  void flush(std::size_t size) {
    if (written_ && size != 0) written_ = setup_.sink({buffer_.data(), size});
    destination_.next_output_byte = buffer_.data();
    destination_.free_in_buffer = kBufferBytes;
  }

  EncoderSetup setup_;
  std::vector<std::uint8_t> buffer_ = std::vector<std::uint8_t>(kBufferBytes);
  Status written_;  ///< The sink's first error.
  JpegErrors errors_;
  jpeg_destination_mgr destination_ = {};
  jpeg_compress_struct jpeg_ = {};
};

}  // namespace

std::unique_ptr<Encoder> jpeg_encoder(const EncoderSetup& setup) {
  return std::make_unique<JpegEncoder>(setup);
}

}  // namespace druse::image
