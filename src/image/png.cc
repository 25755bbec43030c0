// libpng's progressive reader is the one that gives up every row that it has, and that fills the gaps of an
// interlaced image from its earlier passes.
#include <png.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>
#include <optional>
#include <string>
#include <utility>

#include "base/file.h"
#include "base/try.h"
#include "image/codecs.h"
#include "image/color_space.h"
#include "image/exif.h"
#include "image/long_jump.h"

namespace druse::image {
namespace {

/// The data of the first chunk of a type, or as much of it as there is.
std::optional<Bytes> find_chunk(Bytes png, std::string_view type) {
  constexpr std::size_t kSignatureBytes = 8;
  constexpr std::size_t kHeadBytes = 8;  // A chunk's length and type.
  constexpr std::size_t kChecksumBytes = 4;
  for (std::size_t at = kSignatureBytes; at + kHeadBytes <= png.size();) {
    const std::size_t size = std::min<std::size_t>(read_number(png, at, 4), png.size() - at - kHeadBytes);
    if (as_text(png.subspan(at + 4, 4)) == type) return png.subspan(at + kHeadBytes, size);
    at += kHeadBytes + size + kChecksumBytes;
  }
  return std::nullopt;
}

class PngReader {
 public:
  explicit PngReader(Decoded& decoded)
      : decoded_(decoded),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {}
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  /// `head` ends where the data of the first IDAT chunk begins.
  Status read(Bytes head, Bytes rest) {
    if (info_ == nullptr) throw std::bad_alloc();
    if (!survives(png_jmpbuf(png_), [&] { configure(); }) || !feed(head) || !has_info_)
      return damaged("PNG", cause_);
    if (is_deep_) deep_.resize(decoded_.image.pixels.size());
    std::ignore = feed(rest);  // What follows the last row does not matter.
    if (!has_rows_) return damaged("PNG", cause_);
    if (!is_whole_) decoded_.warnings.push_back(partly_decoded("PNG", cause_));
    if (space_.icc.empty() && find_chunk(head, "iCCP") && png_get_valid(png_, info_, PNG_INFO_iCCP) == 0)
      decoded_.warnings.push_back(ignored_color_space(kUnusableProfile));
    convert_to_srgb(decoded_, space_, samples_, deep_);
    return {};
  }

 private:
  static PngReader& of(png_structp png) { return *static_cast<PngReader*>(png_get_error_ptr(png)); }

  static void on_error(png_structp png, const char* message) {
    of(png).cause_ = message;
    png_longjmp(png, 1);
  }

  void configure() {
    png_set_benign_errors(png_, 1);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Text is not drawn, and can take long to inflate.
    for (const char* type : {"zTXt", "iTXt", "tEXt"})
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, as_bytes(type).data(), 1);
    png_set_progressive_read_fn(
        png_, nullptr, [](png_structp png, png_infop) { of(png).start(); },
        [](png_structp png, png_bytep row, png_uint_32 y, int pass) { of(png).add_row(row, y, pass); },
        nullptr);
  }

  bool feed(Bytes bytes) {
    return survives(png_jmpbuf(png_), [&] {
      png_process_data(png_, info_, const_cast<png_bytep>(bytes.data()), bytes.size());
    });
  }

  /// By the precedence of https://www.w3.org/TR/png-3/, "Color spaces".
  ColorSpace color_space() const {
    png_byte primaries = 0;
    png_byte transfer = 0;
    png_byte matrix = 0;
    png_byte is_full_range = 0;
    if (png_get_cICP(png_, info_, &primaries, &transfer, &matrix, &is_full_range) != 0 &&
        is_full_range != 0) {
      constexpr TransferFunction kBt1886 = {TransferFunction::Kind::kPower, 2.4F};
      if (const auto space = ColorSpace::from_cicp(primaries, transfer, kBt1886)) return *space;
    }
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    png_uint_32 size = 0;
    if (png_get_iCCP(png_, info_, &name, nullptr, &profile, &size) != 0) return {{profile, size}};

    double gamma = 0;
    if (png_get_valid(png_, info_, PNG_INFO_sRGB) != 0 || png_get_gAMA(png_, info_, &gamma) == 0 ||
        gamma <= 0)
      return {};
    ColorSpace space = {.transfer = {TransferFunction::Kind::kPower, static_cast<float>(1 / gamma)}};
    std::array<double, 8> xy = {};
    if (png_get_cHRM(png_, info_, &xy[6], &xy[7], xy.data(), &xy[1], &xy[2], &xy[3], &xy[4], &xy[5]) == 0) {
      // By itself, a gamma near 2.2 is how older programs say sRGB.
      return std::abs(gamma * 2.2 - 1) < 0.05 ? ColorSpace() : space;
    }
    std::ranges::transform(xy, space.chromaticities.begin(), [](double x) { return static_cast<float>(x); });
    return space;
  }

  void start() {
    const Image& image = decoded_.image;
    if (png_get_image_width(png_, info_) != image.width || png_get_image_height(png_, info_) != image.height)
      png_error(png_, "its header is invalid");
    space_ = color_space();
    if ((png_get_color_type(png_, info_) & PNG_COLOR_MASK_COLOR) == 0) samples_ = Samples::kGrayAlpha;
    is_deep_ = png_get_bit_depth(png_, info_) == 16 && !space_.is_srgb();
    if (!is_deep_) png_set_scale_16(png_);
    if (is_deep_ && std::endian::native == std::endian::little) png_set_swap(png_);
    png_set_expand(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
    is_interlaced_ = png_set_interlace_handling(png_) > 1;
    png_read_update_info(png_, info_);
    has_info_ = true;
  }

  /// `row` is null where a pass of Adam7 has nothing new.
  void add_row(png_bytep row, std::uint32_t y, int pass) {
    Image& image = decoded_.image;
    if (row == nullptr || y >= image.height) return;
    const std::size_t at = std::size_t{y} * image.width * 4;
    png_progressive_combine_row(png_, is_deep_ ? reinterpret_cast<png_bytep>(&deep_[at]) : &image.pixels[at],
                                row);
    has_rows_ = true;
    // Adam7 ends with the odd rows or, if there are none, with the odd columns.
    const int last_pass_of_one_row = image.width > 1 ? 5 : 0;
    const int last_pass = image.height > 1 ? 6 : last_pass_of_one_row;
    is_whole_ = is_interlaced_ ? pass == last_pass && y + 2 >= image.height : y + 1 == image.height;
  }

  Decoded& decoded_;
  std::string cause_{kEndsEarly};
  png_structp png_;
  png_infop info_;

  ColorSpace space_;
  Samples samples_ = Samples::kRgba;
  std::vector<std::uint16_t> deep_;  ///< 16 bits are kept until their colours are converted.
  bool is_deep_ = false;
  bool is_interlaced_ = false;
  bool has_info_ = false;
  bool has_rows_ = false;
  bool is_whole_ = false;
};

}  // namespace

Result<Decoded> decode_png(Bytes bytes, Allowance& pixels) {
  const std::optional<Bytes> header = find_chunk(bytes, "IHDR");
  const std::optional<Bytes> data = find_chunk(bytes, "IDAT");
  if (!header || !data) return damaged("PNG", kEndsEarly);
  Result<Decoded> decoded = allocate(read_number(*header, 0, 4), read_number(*header, 4, 4), pixels);
  DRUSE_TRY(decoded);
  const auto head_size = static_cast<std::size_t>(data->data() - bytes.data());
  DRUSE_TRY(PngReader(*decoded).read(bytes.first(head_size), bytes.subspan(head_size)));
  decoded->image = upright(std::move(decoded->image), find_chunk(bytes, "eXIf").value_or(Bytes()));
  return decoded;
}

}  // namespace druse::image
