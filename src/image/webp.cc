#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <memory>

#include "base/try.h"
#include "image/codecs.h"
#include "image/exif.h"

namespace druse::image {

Result<Image> decode_webp(Bytes bytes, Allowance& pixels) {
  int width = 0;
  int height = 0;
  if (WebPGetInfo(bytes.data(), bytes.size(), &width, &height) == 0)
    return damaged("WebP", "its header is invalid");
  auto image = allocate(static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), pixels);
  DRUSE_TRY(image);

  // The animation decoder reads a still image as one frame, and the still decoder refuses animations.
  const WebPData data = {bytes.data(), bytes.size()};
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info = {};
  std::uint8_t* frame = nullptr;
  int timestamp_ms = 0;
  if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &info) == 0 || info.canvas_width != image->width ||
      info.canvas_height != image->height ||
      WebPAnimDecoderGetNext(decoder.get(), &frame, &timestamp_ms) == 0) {
    return damaged("WebP", "its first frame cannot be decoded");
  }
  std::copy_n(frame, image->pixels.size(), image->pixels.data());

  WebPChunkIterator exif = {};
  WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder.get()), "EXIF", 1, &exif);
  const Bytes exif_bytes(exif.chunk.bytes, exif.chunk.size);
  WebPDemuxReleaseChunkIterator(&exif);
  return upright(std::move(*image), exif_bytes);
}

}  // namespace druse::image
