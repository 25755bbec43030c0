#include <turbojpeg.h>

#include <algorithm>
#include <memory>

#include "base/file.h"
#include "base/try.h"
#include "image/codecs.h"
#include "image/exif.h"

namespace druse::image {
namespace {

Bytes exif_segment(Bytes jpeg) {
  constexpr std::uint8_t kExifMarker = 0xe1;
  constexpr std::string_view kPrefix("Exif\0\0", 6);
  for (std::size_t at = 2; at + 4 <= jpeg.size() && jpeg[at] == 0xff;) {
    const std::size_t size = std::clamp<std::size_t>(read_number(jpeg, at + 2, 2), 2, jpeg.size() - at - 2);
    const Bytes data = jpeg.subspan(at + 4, size - 2);
    if (jpeg[at + 1] == kExifMarker && as_text(data).starts_with(kPrefix))
      return data.subspan(kPrefix.size());
    at += size + 2;
  }
  return {};
}

/// JPEG files store inks inverted, so that 255 is bare paper.
void convert_from_cmyk(Image& image) {
  for (std::size_t at = 0; at < image.pixels.size(); at += 4) {
    std::uint8_t* pixel = &image.pixels[at];
    for (int channel = 0; channel < 3; ++channel) {
      pixel[channel] = static_cast<std::uint8_t>((pixel[channel] * pixel[3] + 127) / 255);
    }
    pixel[3] = 255;
  }
}

}  // namespace

Result<Image> decode_jpeg(Bytes bytes, Allowance& pixels) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> owner(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  tjhandle decoder = owner.get();
  // A warning means a flaw that was decoded past, as browsers do.
  const auto failed = [decoder](int status) {
    return status != 0 && tj3GetErrorCode(decoder) == TJERR_FATAL;
  };

  // Each progressive scan walks the whole image, and real files have about ten.
  constexpr int kMaxScans = 100;
  tj3Set(decoder, TJPARAM_SCANLIMIT, kMaxScans);
  if (failed(tj3DecompressHeader(decoder, bytes.data(), bytes.size())))
    return damaged("JPEG", tj3GetErrorStr(decoder));
  const auto dimension = [decoder](int name) {
    return static_cast<std::uint32_t>(std::max(0, tj3Get(decoder, name)));
  };
  auto image = allocate(dimension(TJPARAM_JPEGWIDTH), dimension(TJPARAM_JPEGHEIGHT), pixels);
  DRUSE_TRY(image);

  const int color_space = tj3Get(decoder, TJPARAM_COLORSPACE);
  const bool is_cmyk = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
  if (failed(tj3Decompress8(decoder, bytes.data(), bytes.size(), image->pixels.data(), 0,
                            is_cmyk ? TJPF_CMYK : TJPF_RGBA))) {
    return damaged("JPEG", tj3GetErrorStr(decoder));
  }
  if (is_cmyk) convert_from_cmyk(*image);
  return upright(std::move(*image), exif_segment(bytes));
}

}  // namespace druse::image
