#include <algorithm>
#include <string>

#include "base/format.h"
#include "druse/image.h"
#include "image/extensions.h"

namespace druse {
namespace {

constexpr std::string_view kKnownExtensions =
    " .apng .jfif .jpe .jpeg .jpg .png .webp"
    " .ai .avif .avifs .bmp .cur .dds .dib .dng .dpx .emf .eps .exr .gif .hdr .heic .heif .icns .ico .j2k "
    ".jp2"
    " .jxl .jxr .ktx .ktx2 .mng .pam .pbm .pcx .pfm .pgm .pnm .ppm .psd .qoi .raw .rgb .rgba .tga .tif .tiff"
    " .wmf .xbm .xcf .xpm"
    " .cdr .dxf .svg .svgz .doc .docx .odg .odt .pdf .ppt .pptx .ps .rtf .tex .xps"
    " .avi .flv .m4v .mkv .mov .mp4 .mpeg .mpg .ogv .ts .webm .wmv .y4m"
    " .css .csv .htm .html .js .json .md .txt .wgsl .xhtml .xml .yaml .yml .c .cc .cpp .h .py .sh"
    " .otc .otf .ttc .ttf .woff .woff2 .7z .bz2 .gz .tar .xz .zip .zst ";

std::string lower_case_extension(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
  return extension;
}

}  // namespace

bool image::has_extension_in(const std::filesystem::path& file, std::string_view list) {
  return list.contains(" " + lower_case_extension(file) + " ");
}

bool image::names_a_format(const std::filesystem::path& file) {
  return has_extension_in(file, kKnownExtensions);
}

std::string_view to_string(ImageFormat format) {
  if (format == ImageFormat::kJpeg) return "JPEG";
  return format == ImageFormat::kWebp ? "WebP" : "PNG";
}

Result<std::optional<ImageFormat>> image_format_of(const std::filesystem::path& file) {
  const auto is_in = [&](std::string_view list) { return image::has_extension_in(file, list); };
  if (is_in(" .png .apng ")) return ImageFormat::kPng;
  if (is_in(" .jpg .jpeg .jpe .jfif ")) return ImageFormat::kJpeg;
  if (is_in(" .webp ")) return ImageFormat::kWebp;
  if (!image::names_a_format(file)) return std::nullopt;
  return fail(ErrorCode::kInvalidArgument,
              formatted("a picture cannot be written as {} (name it .png, .jpg or .webp)",
                        lower_case_extension(file)),
              {file.string()});
}

Result<EncodeOptions> EncodeOptions::for_file(const std::filesystem::path& file) const {
  const Result<std::optional<ImageFormat>> named = image_format_of(file);
  if (!named) return std::unexpected(named.error());
  const ImageFormat by_name = named->value_or(format.value_or(ImageFormat::kPng));
  if (format && *format != by_name) {
    return fail(ErrorCode::kInvalidArgument,
                formatted("the name says {}, but {} was asked for", to_string(by_name), to_string(*format)),
                {file.string()});
  }
  const EncodeOptions settled = {by_name, quality};
  return settled.check().transform([&] { return settled; });
}

Status EncodeOptions::check() const {
  if (!quality) return {};
  if (*quality < 1 || *quality > 100)
    return fail(ErrorCode::kInvalidArgument,
                formatted("the quality must be from 1 to 100, not {}", *quality));
  if (format.value_or(ImageFormat::kPng) == ImageFormat::kPng)
    return fail(ErrorCode::kInvalidArgument, "a quality is for JPEG and WebP, and PNG is lossless");
  return {};
}

}  // namespace druse
