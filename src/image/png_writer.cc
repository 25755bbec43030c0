// libpng can only compress with zlib, which would take longer than all the rest of a render. Here the
// filtered rows are cut into pieces of a fixed size, and ISA-L deflates each by itself, on any thread. Such
// pieces join into one zlib stream: https://www.rfc-editor.org/rfc/rfc1950
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/file.h"
#include "base/threads.h"
#include "base/try.h"
#include "image/encoders.h"
#include "image/png_filter.h"

namespace druse::image {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";
/// Deflate with a window of 32 KiB, at a fast level.
constexpr std::array<std::uint8_t, 2> kZlibHeader = {0x78, 0x5E};
constexpr std::size_t kPieceBytes = 512U << 10U;
/// Pieces are written after this many, which bounds the memory that waits for the sink.
constexpr std::size_t kPiecesPerRound = 32;
constexpr std::size_t kLeastPiecesPerThread = 2;
constexpr std::size_t kMostThreads = 8;

struct Piece {
  std::vector<std::uint8_t> deflated;  ///< Empty if there was no memory.
  std::uint32_t adler = 1;
  std::size_t size = 0;
  bool is_last = false;
};

/// The Adler-32 checksum of two runs of bytes, from the first one's and the second: RFC 1950, section 8.2.
std::uint32_t extended_adler(std::uint32_t first, const Piece& second) {
  constexpr std::uint64_t kModulus = 65521;
  const std::uint64_t first_bytes = (first & 0xFFFFU) + kModulus - 1;  // Their sum.
  const std::uint64_t low = first_bytes + (second.adler & 0xFFFFU);
  const std::uint64_t high = first_bytes * second.size + (first >> 16U) + (second.adler >> 16U);
  return static_cast<std::uint32_t>((high % kModulus) << 16U | low % kModulus);
}

/// One thread's working memory.
class Deflater {
 public:
  std::span<std::uint8_t> input() { return input_; }

  /// Of the first `size` bytes of input(). It ends on a byte boundary.
  Piece deflate(std::size_t size, bool is_last) {
    isal_deflate_stateless_init(&stream_);
    stream_.level = 2;
    stream_.level_buf = tables_.data();
    stream_.level_buf_size = tables_.size();
    stream_.flush = is_last ? NO_FLUSH : FULL_FLUSH;
    stream_.next_in = input_.data();
    stream_.avail_in = static_cast<std::uint32_t>(size);
    stream_.next_out = output_.data();
    stream_.avail_out = output_.size();
    if (isal_deflate_stateless(&stream_) != COMP_OK) return {};
    return {{output_.data(), stream_.next_out}, isal_adler32(1, input_.data(), size), size, is_last};
  }

 private:
  isal_zstream stream_;
  alignas(64) std::array<std::uint8_t, ISAL_DEF_LVL2_DEFAULT> tables_;
  std::array<std::uint8_t, kPieceBytes> input_;
  /// What does not compress is stored, with five bytes more for each 64 KiB.
  std::array<std::uint8_t, kPieceBytes + 1024> output_;
};

std::size_t threads_for(const EncoderSetup& setup) {
  const std::size_t pieces = std::size_t{setup.width_px} * 4 * setup.height_px / kPieceBytes;
  const std::size_t useful = std::min(pieces / kLeastPiecesPerThread, kMostThreads);
  return useful <= 1 ? 1 : std::min(useful, usable_cores());
}

class PngEncoder final : public Encoder {
 public:
  explicit PngEncoder(const EncoderSetup& setup)
      : sink_(setup.sink),
        width_px_(setup.width_px),
        height_px_(setup.height_px),
        pool_(threads_for(setup)) {}

  Status add(const Image& rows, std::uint32_t first_row) override {
    if (first_row == 0) DRUSE_TRY(begin());
    const bool ends_picture = first_row + rows.height == height_px_;
    filter_.begin_band(rows, first_row);
    const std::size_t size = held_.size() + filter_.size();
    const std::size_t count = (size + (ends_picture ? kPieceBytes - 1 : 0)) / kPieceBytes;
    for (std::size_t first = 0; first < count; first += kPiecesPerRound) {
      std::vector<Piece> pieces(std::min(kPiecesPerRound, count - first));
      pool_.for_each(pieces.size(), [&](std::size_t index, std::size_t thread) {
        pieces[index] = deflate(first + index, thread, ends_picture && first + index + 1 == count);
      });
      for (Piece& piece : pieces) DRUSE_TRY(put_piece(piece));
    }
    if (!ends_picture) {
      std::vector<std::uint8_t> rest(size - count * kPieceBytes);
      read(count * kPieceBytes, rest);
      held_ = std::move(rest);
    }
    filter_.end_band();
    return {};
  }

  Status finish() override { return put_chunk("IEND", {}); }

 private:
  Status begin() {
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
    std::uint32_t checksum = crc32_gzip_refl(0, as_bytes(type).data(), type.size());
    if (!data.empty()) {
      DRUSE_TRY(sink_(data));
      checksum = crc32_gzip_refl(checksum, data.data(), data.size());
    }
    return put_number(checksum);
  }

  Status put_number(std::uint32_t number) {
    std::vector<std::uint8_t> bytes;
    append_number(bytes, number);
    return sink_(bytes);
  }

  /// From the bytes that are held, followed by the band's.
  void read(std::size_t offset, std::span<std::uint8_t> filtered) const {
    const Bytes held = Bytes(held_).subspan(std::min(offset, held_.size()));
    std::ranges::copy(held, filtered.begin());
    filter_.read(offset + held.size() - held_.size(), filtered.subspan(held.size()));
  }

  Piece deflate(std::size_t index, std::size_t thread, bool is_last) {
    std::unique_ptr<Deflater>& deflater = deflaters_[thread];
    // It is not zeroed, so a small picture touches few of its pages.
    if (!deflater) deflater.reset(new (std::nothrow) Deflater);
    if (!deflater) return {};
    const std::size_t offset = index * kPieceBytes;
    const std::size_t size = std::min(kPieceBytes, held_.size() + filter_.size() - offset);
    read(offset, deflater->input().first(size));
    return deflater->deflate(size, is_last);
  }

  Status put_piece(Piece& piece) {
    if (piece.deflated.empty()) return no_memory_to_encode(ImageFormat::kPng);
    if (!std::exchange(has_data_, true))
      piece.deflated.insert(piece.deflated.begin(), kZlibHeader.begin(), kZlibHeader.end());
    adler_ = extended_adler(adler_, piece);
    if (piece.is_last) append_number(piece.deflated, adler_);
    return put_chunk("IDAT", piece.deflated);
  }

  const ImageWriter::ByteSink& sink_;
  std::uint32_t width_px_;
  std::uint32_t height_px_;

  PngFilter filter_;
  std::vector<std::uint8_t> held_;  ///< The filtered bytes of earlier bands that do not yet make a piece.
  std::uint32_t adler_ = 1;
  bool has_data_ = false;
  std::array<std::unique_ptr<Deflater>, kMostThreads> deflaters_;
  ThreadPool pool_;
};

}  // namespace

std::unique_ptr<Encoder> png_encoder(const EncoderSetup& setup) {
  return std::make_unique<PngEncoder>(setup);
}

}  // namespace druse::image
