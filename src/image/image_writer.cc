#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "base/bytes.h"
#include "base/format.h"
#include "base/try.h"
#include "druse/atomic_file.h"
#include "druse/image.h"
#include "image/encoders.h"

namespace druse {
namespace {

struct FormatTraits {
  std::uint32_t longest_side_px;
  std::unique_ptr<image::Encoder> (*make_encoder)(const image::EncoderSetup& setup);
};

FormatTraits traits_of(ImageFormat format) {
  if (format == ImageFormat::kJpeg) return {65'500, image::jpeg_encoder};
  if (format == ImageFormat::kWebp) return {16'383, image::webp_encoder};
  return {(1U << 30U) - 1, image::png_encoder};
}

Status write_all(Result<ImageWriter> writer, const Image& image) {
  DRUSE_TRY(writer);
  DRUSE_TRY(writer->write(image));
  return writer->finish();
}

}  // namespace

std::unexpected<Error> image::no_memory_to_encode(ImageFormat format) {
  return fail(ErrorCode::kOutOfMemory,
              formatted("out of memory while encoding a {} image", to_string(format)));
}

class ImageWriter::State {
 public:
  State(ByteSink sink, std::uint32_t width_px, std::uint32_t height_px, ImageFormat format,
        std::optional<std::uint32_t> quality)
      : sink_(std::move(sink)),
        width_px_(width_px),
        height_px_(height_px),
        format_name_(to_string(format)),
        encoder_(traits_of(format).make_encoder({sink_, width_px, height_px, quality})) {}

  Status open(const std::filesystem::path& file) {
    Result<AtomicFile> output = AtomicFile::create(file);
    DRUSE_TRY(output);
    sink_ = [&opened = file_.emplace(*std::move(output))](Bytes bytes) { return opened.write(bytes); };
    return {};
  }

  Status write(const Image& rows) {
    if (status_) status_ = add(rows);
    return status_;
  }

  Status finish() {
    if (status_) status_ = end();
    if (!status_) return status_;
    status_ = fail(ErrorCode::kInvalidArgument, formatted("the {} image is already finished", format_name_));
    return {};
  }

 private:
  Status add(const Image& rows) {
    if (rows.width != width_px_ || rows.height == 0 || rows.height > height_px_ - written_rows_ ||
        rows.pixels.size() != std::size_t{width_px_} * 4 * rows.height) {
      return fail(
          ErrorCode::kInvalidArgument,
          formatted("cannot encode {}x{} px from {} bytes, where the {} image lacks {}x{}", rows.width,
                    rows.height, rows.pixels.size(), format_name_, width_px_, height_px_ - written_rows_));
    }
    return encoder_->add(rows, std::exchange(written_rows_, written_rows_ + rows.height));
  }

  Status end() {
    if (written_rows_ != height_px_) {
      return fail(ErrorCode::kInvalidArgument, formatted("the {} image has only {} of its {} rows",
                                                         format_name_, written_rows_, height_px_));
    }
    DRUSE_TRY(encoder_->finish());
    return file_ ? file_->commit() : Status();
  }

  ByteSink sink_;
  std::optional<AtomicFile> file_;
  std::uint32_t width_px_;
  std::uint32_t height_px_;
  std::string_view format_name_;
  std::unique_ptr<image::Encoder> encoder_;
  std::uint32_t written_rows_ = 0;
  Status status_;
};

Result<ImageWriter> ImageWriter::create(ByteSink sink, std::uint32_t width_px, std::uint32_t height_px,
                                        const EncodeOptions& options) {
  DRUSE_TRY(options.check());
  if (std::min(width_px, height_px) == 0)
    return fail(ErrorCode::kInvalidArgument, formatted("cannot encode a {}x{} image", width_px, height_px));
  const ImageFormat format = options.format.value_or(ImageFormat::kPng);
  if (const std::uint32_t longest = traits_of(format).longest_side_px;
      std::max(width_px, height_px) > longest) {
    return fail(ErrorCode::kLimit,
                formatted("a picture of {} x {} px is past {}'s limit of {} px a side{}", width_px, height_px,
                          to_string(format), longest, format == ImageFormat::kPng ? "" : " (write a PNG)"));
  }
  return ImageWriter(std::make_unique<State>(std::move(sink), width_px, height_px, format, options.quality));
}

Result<ImageWriter> ImageWriter::create(const std::filesystem::path& file, std::uint32_t width_px,
                                        std::uint32_t height_px, const EncodeOptions& options) {
  const Result<EncodeOptions> settled = options.for_file(file);
  DRUSE_TRY(settled);
  Result<ImageWriter> writer = create(ByteSink(), width_px, height_px, *settled);
  if (writer) DRUSE_TRY(writer->state_->open(file));
  return writer;
}

ImageWriter::ImageWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
ImageWriter::~ImageWriter() = default;
ImageWriter::ImageWriter(ImageWriter&& other) noexcept = default;
ImageWriter& ImageWriter::operator=(ImageWriter&& other) noexcept = default;

Status ImageWriter::write(const Image& rows) { return state_->write(rows); }
Status ImageWriter::finish() { return state_->finish(); }

Result<PngWriter> PngWriter::create(const std::filesystem::path& file, std::uint32_t width_px,
                                    std::uint32_t height_px) {
  return ImageWriter::create(file, width_px, height_px, {ImageFormat::kPng}).transform(from);
}

Result<PngWriter> PngWriter::create(ByteSink sink, std::uint32_t width_px, std::uint32_t height_px) {
  return ImageWriter::create(std::move(sink), width_px, height_px).transform(from);
}

PngWriter PngWriter::from(ImageWriter writer) { return PngWriter(std::move(writer)); }
PngWriter::PngWriter(ImageWriter&& writer) : ImageWriter(std::move(writer)) {}

Result<std::vector<std::uint8_t>> encode_image(const Image& image, const EncodeOptions& options) {
  std::vector<std::uint8_t> encoded;
  const auto append = [&](Bytes bytes) -> Status {
    encoded.insert(encoded.end(), bytes.begin(), bytes.end());
    return {};
  };
  DRUSE_TRY(write_all(ImageWriter::create(append, image.width, image.height, options), image));
  return encoded;
}

Status save_image(const Image& image, const std::filesystem::path& file, const EncodeOptions& options) {
  return write_all(ImageWriter::create(file, image.width, image.height, options), image);
}

Result<std::vector<std::uint8_t>> encode_png(const Image& image) { return encode_image(image, {}); }

Status save_png(const Image& image, const std::filesystem::path& file) {
  return save_image(image, file, {ImageFormat::kPng});
}

}  // namespace druse
