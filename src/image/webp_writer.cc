// libwebp cannot stream, so the rows are gathered first.
#include <webp/encode.h>
#include <webp/mux.h>

#include <memory>

#include "base/try.h"
#include "image/color_space.h"
#include "image/encoders.h"

namespace druse::image {
namespace {

class WebpEncoder final : public Encoder {
 public:
  explicit WebpEncoder(const EncoderSetup& setup) : setup_(setup) { WebPMemoryWriterInit(&encoded_); }
  ~WebpEncoder() override {
    WebPPictureFree(&picture_);
    WebPMemoryWriterClear(&encoded_);
    WebPDataClear(&file_);
  }
  WebpEncoder(const WebpEncoder&) = delete;
  WebpEncoder& operator=(const WebpEncoder&) = delete;

  Status add(const Image& rows, std::uint32_t first_row) override {
    if (first_row == 0) DRUSE_TRY(start());
    const std::uint8_t* rgba = rows.pixels.data();
    for (std::size_t y = first_row; y < first_row + rows.height; ++y) {
      std::uint32_t* argb = picture_.argb + y * static_cast<std::size_t>(picture_.argb_stride);
      for (std::size_t x = 0; x < rows.width; ++x, rgba += 4)
        argb[x] = std::uint32_t{rgba[3]} << 24U | read_number({rgba, 3}, 0, 3);
    }
    return {};
  }

  Status finish() override {
    if (WebPEncode(&config_, &picture_) == 0) {
      if (picture_.error_code <= VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY)
        return no_memory_to_encode(ImageFormat::kWebp);
      return fail(ErrorCode::kLimit,
                  "the picture has more detail than a WebP image of this quality can hold");
    }
    const WebPData image = {encoded_.mem, encoded_.size};
    const WebPData profile = {srgb_profile().data(), srgb_profile().size()};
    const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxCreate(&image, 0), WebPMuxDelete);
    if (!mux || WebPMuxSetChunk(mux.get(), "ICCP", &profile, 0) != WEBP_MUX_OK ||
        WebPMuxAssemble(mux.get(), &file_) != WEBP_MUX_OK) {
      return no_memory_to_encode(ImageFormat::kWebp);
    }
    return setup_.sink({file_.bytes, file_.size});
  }

 private:
  Status start() {
    constexpr int kLosslessEffort = 2;  // Of 9.
    if (WebPConfigInit(&config_) == 0 || WebPPictureInit(&picture_) == 0)
      return fail(ErrorCode::kUnsupported, "libwebp is not the version that Druse was built with");
    if (setup_.quality) {
      config_.quality = static_cast<float>(*setup_.quality);
      config_.use_sharp_yuv = 1;  // Chroma is subsampled, and this keeps coloured edges from darkening.
    } else {
      WebPConfigLosslessPreset(&config_, kLosslessEffort);
      config_.exact = 1;
    }
    picture_.use_argb = 1;
    picture_.width = static_cast<int>(setup_.width_px);
    picture_.height = static_cast<int>(setup_.height_px);
    picture_.writer = WebPMemoryWrite;
    picture_.custom_ptr = &encoded_;
    return WebPPictureAlloc(&picture_) != 0 ? Status() : no_memory_to_encode(ImageFormat::kWebp);
  }

  EncoderSetup setup_;
  WebPConfig config_ = {};
  WebPPicture picture_ = {};
  WebPMemoryWriter encoded_ = {};
  WebPData file_ = {};  ///< `encoded_` with the profile.
};

}  // namespace

std::unique_ptr<Encoder> webp_encoder(const EncoderSetup& setup) {
  return std::make_unique<WebpEncoder>(setup);
}

}  // namespace druse::image
