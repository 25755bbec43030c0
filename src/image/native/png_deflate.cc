#include "image/png_deflate.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <new>

namespace druse::image {
namespace {

class IsalDeflater final : public Deflater {
 public:
  Piece deflate(std::size_t size, bool is_last) override {
    isal_deflate_stateless_init(&stream_);
    stream_.level = 2;
    stream_.level_buf = tables_.data();
    stream_.level_buf_size = tables_.size();
    stream_.flush = is_last ? NO_FLUSH : FULL_FLUSH;
    stream_.next_in = input().data();
    stream_.avail_in = static_cast<std::uint32_t>(size);
    stream_.next_out = output_.data();
    stream_.avail_out = output_.size();
    if (isal_deflate_stateless(&stream_) != COMP_OK) return {};
    return {{output_.data(), stream_.next_out}, isal_adler32(1, input().data(), size), size, is_last};
  }

 private:
  isal_zstream stream_;
  alignas(64) std::array<std::uint8_t, ISAL_DEF_LVL2_DEFAULT> tables_;
  /// What does not compress is stored, with five bytes more for each 64 KiB.
  std::array<std::uint8_t, kPieceBytes + 1024> output_;
};

}  // namespace

std::unique_ptr<Deflater> Deflater::create() {
  return std::unique_ptr<Deflater>(new (std::nothrow) IsalDeflater);
}

std::uint32_t extended_crc(std::uint32_t before, Bytes bytes) {
  return crc32_gzip_refl(before, bytes.data(), bytes.size());
}

}  // namespace druse::image
