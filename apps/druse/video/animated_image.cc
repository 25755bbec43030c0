#include "video/animated_image.h"

#include <bit>
#include <cstddef>
#include <cstdint>

namespace druse::cli {
namespace {

/// What lies past the end is 0.
std::uint32_t byte_at(std::string_view bytes, std::size_t at) {
  return at < bytes.size() ? static_cast<std::uint8_t>(bytes[at]) : 0;
}

std::uint32_t big_endian_at(std::string_view bytes, std::size_t at) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < 4; ++i) value = value << 8U | byte_at(bytes, at + i);
  return value;
}

/// https://www.w3.org/TR/png-3/#acTL-chunk
std::size_t count_png_frames(std::string_view bytes) {
  for (std::size_t at = 8; at + 8 <= bytes.size(); at += 12UZ + big_endian_at(bytes, at)) {
    if (bytes.substr(at + 4, 4) == "acTL") return big_endian_at(bytes, at + 8);
  }
  return 1;
}

/// https://developers.google.com/speed/webp/docs/riff_container#animation
std::size_t count_webp_frames(std::string_view bytes) {
  std::size_t frames = 0;
  for (std::size_t at = 12; at + 8 <= bytes.size();) {
    if (bytes.substr(at, 4) == "ANMF") ++frames;
    const std::size_t size = std::byteswap(big_endian_at(bytes, at + 4));
    at += 8 + size + size % 2;
  }
  return frames;
}

/// https://www.w3.org/Graphics/GIF/spec-gif89a.txt
std::size_t count_gif_frames(std::string_view bytes) {
  const auto palette_bytes = [](std::uint32_t flags) {
    return (flags & 0x80U) != 0 ? 6UZ << (flags & 7U) : 0;
  };
  std::size_t frames = 0;
  for (std::size_t at = 13 + palette_bytes(byte_at(bytes, 10)); at < bytes.size(); ++at) {
    const bool is_frame = bytes[at] == ',';
    if (!is_frame && bytes[at] != '!') break;
    if (is_frame) ++frames;
    at += is_frame ? 11 + palette_bytes(byte_at(bytes, at + 9)) : 2;
    while (byte_at(bytes, at) != 0) at += 1 + byte_at(bytes, at);
  }
  return frames;
}

}  // namespace

bool is_animated_image(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return count_png_frames(bytes) > 1;
  if (bytes.starts_with("RIFF")) return count_webp_frames(bytes) > 1;
  if (bytes.starts_with("GIF8")) return count_gif_frames(bytes) > 1;
  return bytes.size() > 4 && bytes.substr(4).starts_with("ftypavis");
}

}  // namespace druse::cli
