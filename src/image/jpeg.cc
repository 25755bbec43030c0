#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "base/file.h"
#include "base/try.h"
#include "image/codecs.h"
#include "image/color_space.h"
#include "image/exif.h"
#include "image/jpeg_errors.h"
#include "image/long_jump.h"

namespace druse::image {
namespace {

/// For want of a profile. JPEG files store inks inverted, so that 255 is bare paper.
void multiply_by_black(Image& image) {
  for (std::size_t at = 0; at < image.pixels.size(); at += 4) {
    std::uint8_t* pixel = &image.pixels[at];
    for (int channel = 0; channel < 3; ++channel) {
      pixel[channel] = static_cast<std::uint8_t>((pixel[channel] * pixel[3] + 127) / 255);
    }
  }
}

class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = &errors_;
    jpeg_.client_data = this;
    errors_.emit_message = [](j_common_ptr jpeg, int /*level*/) { of(jpeg).note(jpeg->err->msg_code); };
    progress_.progress_monitor = [](j_common_ptr jpeg) {
      // Each progressive scan walks the whole image, and real files have about ten.
      constexpr int kMaxScans = 100;
      if (of(jpeg).jpeg_.input_scan_number > kMaxScans) ERREXIT1(jpeg, JERR_BAD_SCAN_SCRIPT, kMaxScans);
    };
  }
  ~JpegReader() {
    jpeg_destroy_decompress(&jpeg_);
    std::free(icc_);  // NOLINT(cppcoreguidelines-no-malloc): libjpeg allocated it.
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  Result<Decoded> read(Bytes bytes, Allowance& pixels) {
    if (!survives(errors_.landing, [&] { read_header(bytes); })) return damaged("JPEG", cause());
    Result<Decoded> decoded = allocate(jpeg_.image_width, jpeg_.image_height, pixels);
    DRUSE_TRY(decoded);
    Image& image = decoded->image;
    const bool is_read = survives(errors_.landing, [&] { read_rows(image); });
    if (jpeg_.output_scanline == 0) return damaged("JPEG", cause());
    // A file that lacks only its end marker is whole, but libjpeg cannot tell that of every kind.
    const bool may_lack_data = jpeg_.progressive_mode != 0 || jpeg_.arith_code != 0;
    if (!is_read || is_corrupt_ || (has_ended_ && may_lack_data))
      decoded->warnings.push_back(partly_decoded("JPEG", cause()));

    convert_colors(*decoded);
    const std::size_t rows = first_missing_row_.value_or(jpeg_.output_scanline);
    std::ranges::fill(std::span(image.pixels).subspan(rows * image.width * 4), 0);
    image = upright(std::move(image), exif());
    return decoded;
  }

 private:
  static constexpr int kExifMarker = JPEG_APP0 + 1;
  static constexpr int kIccMarker = JPEG_APP0 + 2;

  static JpegReader& of(j_common_ptr jpeg) { return *static_cast<JpegReader*>(jpeg->client_data); }

  /// libjpeg decodes past these flaws, as browsers do. At the end of the file it makes up grey rows.
  void note(int code) {
    has_ended_ = has_ended_ || code == JWRN_JPEG_EOF;
    if (code != JWRN_HIT_MARKER && code != JWRN_HUFF_BAD_CODE && code != JWRN_MUST_RESYNC) return;
    is_corrupt_ = true;
    if (has_ended_ && is_giving_rows_ && !first_missing_row_) first_missing_row_ = jpeg_.output_scanline;
  }

  std::string_view cause() const {
    if (has_ended_) return kEndsEarly;
    return errors_.message.front() != 0 ? errors_.message.data() : "some of its data is corrupt";
  }

  void read_header(Bytes bytes) {
    jpeg_create_decompress(&jpeg_);
    jpeg_.progress = &progress_;
    jpeg_mem_src(&jpeg_, bytes.data(), bytes.size());
    for (const int marker : {kExifMarker, kIccMarker}) jpeg_save_markers(&jpeg_, marker, 0xffff);
    jpeg_read_header(&jpeg_, TRUE);
    jpeg_read_icc_profile(&jpeg_, &icc_, &icc_size_);
    if (jpeg_.out_color_space != JCS_CMYK) jpeg_.out_color_space = JCS_EXT_RGBA;
  }

  void read_rows(Image& image) {
    jpeg_start_decompress(&jpeg_);  // A file of several scans is read to its end here.
    is_giving_rows_ = true;
    while (jpeg_.output_scanline < image.height && !first_missing_row_) {
      JSAMPROW row = &image.pixels[std::size_t{jpeg_.output_scanline} * image.width * 4];
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
  }

  void convert_colors(Decoded& decoded) const {
    const ColorSpace space = {{icc_, icc_size_}};
    if (jpeg_.out_color_space != JCS_CMYK) {
      convert_to_srgb(decoded, space, jpeg_.num_components == 1 ? Samples::kGrayAlpha : Samples::kRgba);
      return;
    }
    if (space.icc.empty() || !convert_to_srgb(decoded, space, Samples::kInvertedCmyk))
      multiply_by_black(decoded.image);
    for (std::size_t at = 3; at < decoded.image.pixels.size(); at += 4) decoded.image.pixels[at] = 255;
  }

  Bytes exif() const {
    constexpr std::string_view kPrefix("Exif\0\0", 6);
    for (const jpeg_marker_struct* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
      const Bytes data(marker->data, marker->data_length);
      if (marker->marker == kExifMarker && as_text(data).starts_with(kPrefix))
        return data.subspan(kPrefix.size());
    }
    return {};
  }

  JpegErrors errors_;
  jpeg_progress_mgr progress_ = {};
  jpeg_decompress_struct jpeg_ = {};
  JOCTET* icc_ = nullptr;
  unsigned icc_size_ = 0;

  bool has_ended_ = false;
  bool is_corrupt_ = false;
  bool is_giving_rows_ = false;
  std::optional<std::uint32_t> first_missing_row_;
};

}  // namespace

Result<Decoded> decode_jpeg(Bytes bytes, Allowance& pixels) { return JpegReader().read(bytes, pixels); }

}  // namespace druse::image
