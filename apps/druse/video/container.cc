#include "video/container.h"

#include <algorithm>
#include <array>

#include "video/description.h"

namespace druse::cli {
namespace {

constexpr auto kContainers = std::to_array<Container>({
    {".mp4 .m4v .mov", "mp4 mov ipod ismv f4v psp 3gp 3g2", Container::Kind::kMovie,
     "aac ac3 alac eac3 mp3 mov_text"},
    {".webm", "webm", Container::Kind::kMovie, "opus vorbis webvtt"},
    {".mkv", "matroska webm", Container::Kind::kMovie},
    {".gif", "gif", Container::Kind::kImage, "", 20},
    {".apng", "apng", Container::Kind::kImage, "", 11},
    {".webp", "webp", Container::Kind::kImage, "", 11},
    {".avi", "avi", Container::Kind::kOther, "ac3 mp3 pcm_s16le"},
    {".flv", "flv", Container::Kind::kOther, "aac mp3"},
    {".mpg .mpeg .vob", "mpeg vob dvd vcd svcd", Container::Kind::kOther, "ac3 mp2"},
    {".mxf", "mxf mxf_d10 mxf_opatom"},
    {".nut", "nut"},
    {".ogv .ogg", "ogv ogg", Container::Kind::kOther, "flac opus vorbis"},
    {".ts .mts .m2ts", "mpegts", Container::Kind::kOther, "aac ac3 eac3 mp2 mp3"},
    {".wmv .asf", "asf"},
    {".y4m", "yuv4mpegpipe"},
});

}  // namespace

std::string extension_of(const std::filesystem::path& file) { return lower_case(file.extension().string()); }

Result<Container> Container::of(const std::filesystem::path& file, const EncoderOptions& options) {
  const std::string extension = extension_of(file);
  const std::string muxer = options.value_of("-f");
  auto found = std::ranges::find_if(
      kContainers, [&](const Container& known) { return is_one_of(extension, known.extensions); });
  // WebM is a subset of Matroska, and players of the one often take the other.
  if (found == kContainers.end() || (extension == ".webm" && muxer == "matroska")) {
    found = std::ranges::find_if(kContainers, [&](const Container& known) { return known.is(muxer); });
  } else if (!muxer.empty() && !found->is(muxer)) {
    return fail(ErrorCode::kInvalidArgument,
                "--encoder-options: -f " + muxer + " is not the format that " + extension + " names");
  }
  return found == kContainers.end() ? Container() : *found;
}

}  // namespace druse::cli
