#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "base/try.h"
#include "image/codecs.h"

// DGifSlurp would decode every frame, at whatever size each claims, so the records are read one by one.
namespace druse::image {
namespace {

struct GifCloser {
  void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
};

int read_bytes(GifFileType* gif, GifByteType* target, int wanted) {
  Bytes& rest = *static_cast<Bytes*>(gif->UserData);
  const std::size_t count = std::min(rest.size(), static_cast<std::size_t>(wanted));
  std::copy_n(rest.data(), count, target);
  rest = rest.subspan(count);
  return static_cast<int>(count);
}

std::string_view gif_cause(int code) {
  if (code == D_GIF_ERR_READ_FAILED) return kEndsEarly;
  const char* cause = GifErrorString(code);
  return cause != nullptr ? cause : "it has no frame";
}

bool skip_to_first_frame(GifFileType* gif, GraphicsControlBlock& control) {
  GifRecordType record = UNDEFINED_RECORD_TYPE;
  while (DGifGetRecordType(gif, &record) == GIF_OK && record == EXTENSION_RECORD_TYPE) {
    int code = 0;
    GifByteType* block = nullptr;
    if (DGifGetExtension(gif, &code, &block) != GIF_OK) return false;
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) DGifExtensionToGCB(block[0], block + 1, &control);
    while (block != nullptr) {
      if (DGifGetExtensionNext(gif, &block) != GIF_OK) return false;
    }
  }
  return record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif) == GIF_OK;
}

/// A stored row, and the rows from there down that it stands in for until later passes of interlacing come.
struct GifRow {
  int y;
  int height;
};

std::vector<GifRow> rows_in_stored_order(const GifImageDesc& frame) {
  struct Pass {
    int first;
    int step;
  };
  static constexpr std::array<Pass, 4> kInterlaced = {{{0, 8}, {4, 8}, {2, 4}, {1, 2}}};
  static constexpr std::array<Pass, 1> kPlain = {{{0, 1}}};
  std::vector<GifRow> rows;
  for (const Pass pass :
       frame.Interlace ? std::span<const Pass>(kInterlaced) : std::span<const Pass>(kPlain)) {
    for (int y = pass.first; y < frame.Height; y += pass.step)
      rows.push_back({y, std::min(pass.step - pass.first, frame.Height - y)});
  }
  return rows;
}

}  // namespace

Result<Decoded> decode_gif(Bytes bytes, Allowance& pixels) {
  int open_error = 0;
  const std::unique_ptr<GifFileType, GifCloser> gif(DGifOpen(&bytes, read_bytes, &open_error));
  if (!gif) return damaged("GIF", gif_cause(open_error));
  GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
  if (!skip_to_first_frame(gif.get(), control)) return damaged("GIF", gif_cause(gif->Error));

  const GifImageDesc& frame = gif->Image;
  const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : gif->SColorMap;
  if (palette == nullptr) return damaged("GIF", "it has no palette");
  auto decoded =
      allocate(static_cast<std::uint32_t>(std::max(gif->SWidth, frame.Left + frame.Width)),
               static_cast<std::uint32_t>(std::max(gif->SHeight, frame.Top + frame.Height)), pixels);
  DRUSE_TRY(decoded);
  if (frame.Width == 0) return decoded;

  Image& image = decoded->image;
  std::vector<GifPixelType> indices(static_cast<std::size_t>(frame.Width));
  std::vector<std::uint8_t> colors(indices.size() * 4);
  for (const GifRow row : rows_in_stored_order(frame)) {
    if (DGifGetLine(gif.get(), indices.data(), frame.Width) != GIF_OK) {
      if (row.y == 0) return damaged("GIF", gif_cause(gif->Error));
      decoded->warnings.push_back(partly_decoded("GIF", gif_cause(gif->Error)));
      break;
    }
    for (auto target = colors.begin(); const int index : indices) {
      std::array<std::uint8_t, 4> rgba = {};
      if (index != control.TransparentColor && index < palette->ColorCount) {
        const GifColorType& color = palette->Colors[index];
        rgba = {color.Red, color.Green, color.Blue, 255};
      }
      target = std::ranges::copy(rgba, target).out;
    }
    for (int y = frame.Top + row.y; y < frame.Top + row.y + row.height; ++y) {
      const std::size_t first =
          static_cast<std::size_t>(y) * image.width + static_cast<std::size_t>(frame.Left);
      std::ranges::copy(colors, &image.pixels[first * 4]);
    }
  }
  return decoded;
}

}  // namespace druse::image
