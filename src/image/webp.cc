#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <memory>

#include "base/try.h"
#include "image/codecs.h"
#include "image/color_space.h"
#include "image/exif.h"

namespace druse::image {

Result<Decoded> decode_webp(Bytes bytes, Allowance& pixels) {
  int width = 0;
  int height = 0;
  if (WebPGetInfo(bytes.data(), bytes.size(), &width, &height) == 0)
    return damaged("WebP", "its header is invalid");
  auto decoded = allocate(static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), pixels);
  DRUSE_TRY(decoded);
  Image& image = decoded->image;

  // The animation decoder reads a still image as one frame, and the still decoder refuses animations.
  const WebPData data = {bytes.data(), bytes.size()};
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info = {};
  std::uint8_t* frame = nullptr;
  int timestamp_ms = 0;
  if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &info) == 0 || info.canvas_width != image.width ||
      info.canvas_height != image.height ||
      WebPAnimDecoderGetNext(decoder.get(), &frame, &timestamp_ms) == 0) {
    return damaged("WebP", "its first frame cannot be decoded");
  }
  std::copy_n(frame, image.pixels.size(), image.pixels.data());

  const auto chunk = [&](const char* name) {
    WebPChunkIterator found = {};
    WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder.get()), name, 1, &found);
    const Bytes contents(found.chunk.bytes, found.chunk.size);
    WebPDemuxReleaseChunkIterator(&found);
    return contents;
  };
  convert_to_srgb(*decoded, {chunk("ICCP")});
  image = upright(std::move(image), chunk("EXIF"));
  return decoded;
}

}  // namespace druse::image
