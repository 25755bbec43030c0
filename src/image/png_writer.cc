// libpng can only compress with zlib, which would take longer than all the rest of a render. libdeflate is
// fast but cannot stream, so zlib takes only the pictures that come in several bands.
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/file.h"
#include "base/file_system.h"
#include "base/format.h"
#include "base/try.h"
#include "druse/image.h"

namespace druse {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";
constexpr std::uint32_t kLongestSidePx = (1U << 30U) - 1;
constexpr std::size_t kChunkBytes = 1U << 20U;
constexpr int kFastest = 1;

std::unexpected<Error> out_of_memory() {
  return fail(ErrorCode::kOutOfMemory, "out of memory while encoding a PNG image");
}

/// A row as its difference from the one above, which makes both flat areas and gradients runs.
void filter_row(Bytes row, const std::uint8_t* above, std::uint8_t* filtered) {
  constexpr std::uint8_t kUpFilter = 2;
  *filtered++ = kUpFilter;
  for (std::size_t index = 0; index < row.size(); ++index) {
    filtered[index] = static_cast<std::uint8_t>(row[index] - above[index]);
  }
}

Status write_all(Result<PngWriter> writer, const Image& image) {
  DRUSE_TRY(writer);
  DRUSE_TRY(writer->write(image));
  return writer->finish();
}

}  // namespace

class PngWriter::State {
 public:
  State(ByteSink sink, std::uint32_t width_px, std::uint32_t height_px)
      : sink_(std::move(sink)), width_px_(width_px), height_px_(height_px) {}
  ~State() { deflateEnd(&stream_); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  Status open(const std::filesystem::path& file) {
    Result<std::unique_ptr<OutputFile>> output = host_file_system().create(file);
    DRUSE_TRY(output);
    file_ = std::move(*output);
    sink_ = [this](Bytes bytes) { return file_->write(as_text(bytes)); };
    return {};
  }

  Status write(const Image& rows) {
    if (status_) status_ = add(rows);
    return status_;
  }

  Status finish() {
    if (status_) status_ = end();
    if (!status_) return status_;
    status_ = fail(ErrorCode::kInvalidArgument, "the PNG image is already finished");
    return {};
  }

 private:
  std::size_t row_bytes() const { return std::size_t{width_px_} * 4; }

  Status add(const Image& rows) {
    if (rows.width != width_px_ || rows.height == 0 || rows.height > height_px_ - written_rows_ ||
        rows.pixels.size() != row_bytes() * rows.height) {
      return fail(
          ErrorCode::kInvalidArgument,
          formatted("cannot encode {}x{} px from {} bytes, where the PNG image lacks {}x{}", rows.width,
                    rows.height, rows.pixels.size(), width_px_, height_px_ - written_rows_));
    }
    if (written_rows_ == 0) DRUSE_TRY(begin());
    written_rows_ += rows.height;
    return rows.height == height_px_ ? compress_whole(rows) : compress_band(rows);
  }

  Status begin() {
    last_row_.resize(row_bytes());
    std::vector<std::uint8_t> header;
    append_number(header, width_px_);
    append_number(header, height_px_);
    constexpr std::uint8_t kRgba = 6;
    header.insert(header.end(), {8, kRgba, 0, 0, 0});
    DRUSE_TRY(sink_(as_bytes(kSignature)));
    return put_chunk("IHDR", header);
  }

  Status end() {
    if (written_rows_ != height_px_) {
      return fail(ErrorCode::kInvalidArgument,
                  formatted("the PNG image has only {} of its {} rows", written_rows_, height_px_));
    }
    DRUSE_TRY(put_chunk("IEND", {}));
    return file_ ? file_->commit() : Status();
  }

  Status put_chunk(std::string_view type, Bytes data) {
    std::vector<std::uint8_t> chunk;
    append_number(chunk, static_cast<std::uint32_t>(data.size()));
    chunk.insert(chunk.end(), type.begin(), type.end());
    chunk.insert(chunk.end(), data.begin(), data.end());
    append_number(chunk, libdeflate_crc32(0, &chunk[4], chunk.size() - 4));
    return sink_(chunk);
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
    if (!compressor || !filtered || !packed) return out_of_memory();
    for (std::size_t y = 0; y < height_px_; ++y) filter(image, y, &filtered[y * (row_bytes() + 1)]);
    const std::size_t end =
        libdeflate_zlib_compress(compressor.get(), filtered.get(), size, packed.get(), room);
    for (std::size_t at = 0; at < end; at += kChunkBytes) {
      DRUSE_TRY(put_chunk("IDAT", {&packed[at], std::min(kChunkBytes, end - at)}));
    }
    return {};
  }

  Status compress_band(const Image& rows) {
    if (packed_.empty()) {
      if (deflateInit(&stream_, kFastest) != Z_OK) return out_of_memory();
      packed_.resize(kChunkBytes);
      stream_.next_out = packed_.data();
      stream_.avail_out = kChunkBytes;
    }
    std::vector<std::uint8_t> filtered(row_bytes() + 1);
    for (std::size_t y = 0; y < rows.height; ++y) {
      filter(rows, y, filtered.data());
      DRUSE_TRY(compress_row(filtered, written_rows_ == height_px_ && y + 1 == rows.height));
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

  ByteSink sink_;
  std::unique_ptr<OutputFile> file_;
  std::uint32_t width_px_;
  std::uint32_t height_px_;
  std::uint32_t written_rows_ = 0;
  Status status_;

  std::vector<std::uint8_t> last_row_;  ///< Of the bands so far.
  z_stream stream_ = {};
  std::vector<std::uint8_t> packed_;  ///< What the stream writes to.
};

Result<PngWriter> PngWriter::create(ByteSink sink, std::uint32_t width_px, std::uint32_t height_px) {
  if (std::min(width_px, height_px) == 0 || std::max(width_px, height_px) > kLongestSidePx) {
    return fail(ErrorCode::kInvalidArgument, formatted("cannot encode a {}x{} image", width_px, height_px));
  }
  return PngWriter(std::make_unique<State>(std::move(sink), width_px, height_px));
}

Result<PngWriter> PngWriter::create(const std::filesystem::path& file, std::uint32_t width_px,
                                    std::uint32_t height_px) {
  Result<PngWriter> writer = create(ByteSink(), width_px, height_px);
  if (writer) DRUSE_TRY(writer->state_->open(file));
  return writer;
}

PngWriter::PngWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
PngWriter::~PngWriter() = default;
PngWriter::PngWriter(PngWriter&& other) noexcept = default;
PngWriter& PngWriter::operator=(PngWriter&& other) noexcept = default;

Status PngWriter::write(const Image& rows) { return state_->write(rows); }
Status PngWriter::finish() { return state_->finish(); }

Result<std::vector<std::uint8_t>> encode_png(const Image& image) {
  std::vector<std::uint8_t> png;
  const auto append = [&](Bytes bytes) -> Status {
    png.insert(png.end(), bytes.begin(), bytes.end());
    return {};
  };
  DRUSE_TRY(write_all(PngWriter::create(append, image.width, image.height), image));
  return png;
}

Status save_png(const Image& image, const std::filesystem::path& file) {
  return write_all(PngWriter::create(file, image.width, image.height), image);
}

}  // namespace druse
