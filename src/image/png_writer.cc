// libpng can only compress with zlib, which would take longer than all the rest of a render. libdeflate is
// fast but cannot stream, so zlib takes only the pictures that come in several bands.
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <vector>

#include "base/bytes.h"
#include "base/file.h"
#include "base/try.h"
#include "image/encoders.h"

namespace druse::image {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";
constexpr std::size_t kChunkBytes = 1U << 20U;
constexpr int kFastest = 1;

/// A row as its difference from the one above, which makes both flat areas and gradients runs.
void filter_row(Bytes row, const std::uint8_t* above, std::uint8_t* filtered) {
  constexpr std::uint8_t kUpFilter = 2;
  *filtered++ = kUpFilter;
  for (std::size_t index = 0; index < row.size(); ++index) {
    filtered[index] = static_cast<std::uint8_t>(row[index] - above[index]);
  }
}

class PngEncoder final : public Encoder {
 public:
  explicit PngEncoder(const EncoderSetup& setup)
      : sink_(setup.sink), width_px_(setup.width_px), height_px_(setup.height_px) {}
  ~PngEncoder() override { deflateEnd(&stream_); }
  PngEncoder(const PngEncoder&) = delete;
  PngEncoder& operator=(const PngEncoder&) = delete;

  Status add(const Image& rows, std::uint32_t first_row) override {
    if (first_row == 0) DRUSE_TRY(begin());
    if (rows.height == height_px_) return compress_whole(rows);
    return compress_band(rows, first_row + rows.height == height_px_);
  }

  Status finish() override { return put_chunk("IEND", {}); }

 private:
  std::size_t row_bytes() const { return std::size_t{width_px_} * 4; }

  Status begin() {
    last_row_.resize(row_bytes());
    std::vector<std::uint8_t> header;
    append_number(header, width_px_);
    append_number(header, height_px_);
    constexpr std::uint8_t kRgba = 6;
    header.insert(header.end(), {8, kRgba, 0, 0, 0});
    DRUSE_TRY(sink_(as_bytes(kSignature)));
    DRUSE_TRY(put_chunk("IHDR", header));
    constexpr std::array<std::uint8_t, 1> kPerceptualIntent = {0};
    return put_chunk("sRGB", kPerceptualIntent);
  }

  Status put_chunk(std::string_view type, Bytes data) {
    DRUSE_TRY(put_number(static_cast<std::uint32_t>(data.size())));
    DRUSE_TRY(sink_(as_bytes(type)));
    std::uint32_t checksum = libdeflate_crc32(0, type.data(), type.size());
    if (!data.empty()) {
      DRUSE_TRY(sink_(data));
      checksum = libdeflate_crc32(checksum, data.data(), data.size());
    }
    return put_number(checksum);
  }

  Status put_number(std::uint32_t number) {
    std::vector<std::uint8_t> bytes;
    append_number(bytes, number);
    return sink_(bytes);
  }

  void filter(const Image& rows, std::size_t y, std::uint8_t* filtered) const {
    const Bytes row = Bytes(rows.pixels).subspan(y * row_bytes(), row_bytes());
    filter_row(row, y == 0 ? last_row_.data() : row.data() - row_bytes(), filtered);
  }

  Status compress_whole(const Image& image) {
    using Buffer = std::unique_ptr<std::uint8_t[]>;  // NOLINT(modernize-avoid-c-arrays): it stays unwritten.
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(kFastest), libdeflate_free_compressor);
    const std::size_t size = (row_bytes() + 1) * height_px_;
    const std::size_t room = libdeflate_zlib_compress_bound(nullptr, size);
    const Buffer filtered(new (std::nothrow) std::uint8_t[size]);
    const Buffer packed(new (std::nothrow) std::uint8_t[room]);
    if (!compressor || !filtered || !packed) return no_memory_to_encode(ImageFormat::kPng);
    for (std::size_t y = 0; y < height_px_; ++y) filter(image, y, &filtered[y * (row_bytes() + 1)]);
    const std::size_t end =
        libdeflate_zlib_compress(compressor.get(), filtered.get(), size, packed.get(), room);
    for (std::size_t at = 0; at < end; at += kChunkBytes) {
      DRUSE_TRY(put_chunk("IDAT", {&packed[at], std::min(kChunkBytes, end - at)}));
    }
    return {};
  }

  Status compress_band(const Image& rows, bool is_last) {
    if (packed_.empty()) {
      if (deflateInit(&stream_, kFastest) != Z_OK) return no_memory_to_encode(ImageFormat::kPng);
      packed_.resize(kChunkBytes);
      stream_.next_out = packed_.data();
      stream_.avail_out = kChunkBytes;
    }
    std::vector<std::uint8_t> filtered(row_bytes() + 1);
    for (std::size_t y = 0; y < rows.height; ++y) {
      filter(rows, y, filtered.data());
      DRUSE_TRY(compress_row(filtered, is_last && y + 1 == rows.height));
    }
    std::ranges::copy(Bytes(rows.pixels).last(row_bytes()), last_row_.begin());
    return {};
  }

  Status compress_row(std::span<std::uint8_t> filtered, bool is_last) {
    stream_.next_in = filtered.data();
    stream_.avail_in = static_cast<uInt>(filtered.size());
    for (bool has_ended = false; is_last ? !has_ended : stream_.avail_in != 0;) {
      has_ended = deflate(&stream_, is_last ? Z_FINISH : Z_NO_FLUSH) == Z_STREAM_END;
      if (stream_.avail_out != 0 && !has_ended) continue;
      DRUSE_TRY(put_chunk("IDAT", Bytes(packed_).first(kChunkBytes - stream_.avail_out)));
      stream_.next_out = packed_.data();
      stream_.avail_out = kChunkBytes;
    }
    return {};
  }

  const ImageWriter::ByteSink& sink_;
  std::uint32_t width_px_;
  std::uint32_t height_px_;

  std::vector<std::uint8_t> last_row_;  ///< Of the bands so far.
  z_stream stream_ = {};
  std::vector<std::uint8_t> packed_;  ///< What the stream writes to.
};

}  // namespace

std::unique_ptr<Encoder> png_encoder(const EncoderSetup& setup) {
  return std::make_unique<PngEncoder>(setup);
}

}  // namespace druse::image
