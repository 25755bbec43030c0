#include "video/matroska.h"

#include <bit>
#include <string>

namespace druse::cli::matroska {
namespace {

enum class Id : std::uint32_t {
  kEbml = 0x1A45DFA3,
  kDocType = 0x4282,
  kSegment = 0x18538067,
  kInfo = 0x1549A966,
  kTimestampScale = 0x2AD7B1,
  kTracks = 0x1654AE6B,
  kTrackEntry = 0xAE,
  kTrackNumber = 0xD7,
  kTrackType = 0x83,
  kLanguage = 0x22B59C,
  kCodecId = 0x86,
  kDefaultDuration = 0x23E383,
  kVideo = 0xE0,
  kPixelWidth = 0xB0,
  kPixelHeight = 0xBA,
  kUncompressedFourCc = 0x2EB524,
  kColour = 0x55B0,
  kMaxCll = 0x55BC,
  kMaxFall = 0x55BD,
  kMasteringMetadata = 0x55D0,
  kPrimaryRChromaticityX = 0x55D1,  ///< The other seven coordinates follow it.
  kLuminanceMax = 0x55D9,
  kLuminanceMin = 0x55DA,
  kCluster = 0x1F43B675,
  kTimestamp = 0xE7,
  kBlockGroup = 0xA0,
  kBlock = 0xA1,
  kBlockDuration = 0x9B,
};
using enum Id;

constexpr std::uint64_t kSizeMarker = std::uint64_t{1} << 56U;
constexpr std::uint64_t kUnknownSize = kSizeMarker - 1;

std::string big_endian(std::uint64_t value) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

/// An element whose last `more` bytes are written after it.
std::string element(Id id, const std::string& content, std::uint64_t more = 0) {
  const std::string name = big_endian(static_cast<std::uint32_t>(id));
  return name.substr(name.find_first_not_of('\0')) + big_endian(kSizeMarker | (content.size() + more)) +
         content;
}

std::string integer(Id id, std::int64_t value) { return element(id, big_endian(value)); }

std::string real(Id id, double value) { return element(id, big_endian(std::bit_cast<std::uint64_t>(value))); }

std::string colour(const LightLevels& light) {
  std::string content;
  if (light.content) {
    content = integer(kMaxCll, std::llround((*light.content)[0])) +
              integer(kMaxFall, std::llround((*light.content)[1]));
  }
  if (const auto& display = light.mastering_display) {
    std::string values = real(kLuminanceMin, (*display)[8]) + real(kLuminanceMax, (*display)[9]);
    for (std::uint32_t i = 0; i < 8; ++i)
      values += real(Id{static_cast<std::uint32_t>(kPrimaryRChromaticityX) + i}, (*display)[i]);
    content += element(kMasteringMetadata, values);
  }
  return content.empty() ? content : element(kColour, content);
}

bool send(Process& process, const std::string& bytes) {
  return process.write({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
}

}  // namespace

bool write_header(Process& process, const Video& video) {
  const std::string picture = integer(kPixelWidth, video.width_px) + integer(kPixelHeight, video.height_px) +
                              element(kUncompressedFourCc, video.is_deep() ? "RBA@" : "RGBA") +
                              colour(video.light);
  const std::string track =
      integer(kTrackNumber, 1) + integer(kTrackType, 1) + element(kLanguage, "und") +
      element(kCodecId, "V_UNCOMPRESSED") +
      integer(kDefaultDuration, std::llround(1e9 / video.timing.frames_per_second.value())) +
      element(kVideo, picture);
  return send(process, element(kEbml, element(kDocType, "matroska")) + element(kSegment, "", kUnknownSize) +
                           element(kInfo, integer(kTimestampScale, 1000)) +
                           element(kTracks, element(kTrackEntry, track)));
}

bool write_frame(Process& process, std::span<const std::uint8_t> pixels, std::int64_t time_us,
                 std::int64_t duration_us) {
  // Of track 1, at the cluster's own time, with no flags.
  const std::string block = element(kBlock, {'\x81', 0, 0, 0}, pixels.size());
  const std::string group = element(kBlockGroup, integer(kBlockDuration, duration_us) + block, pixels.size());
  return send(process, element(kCluster, integer(kTimestamp, time_us) + group, pixels.size())) &&
         process.write(pixels);
}

}  // namespace druse::cli::matroska
