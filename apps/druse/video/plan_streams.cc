#include <algorithm>
#include <array>
#include <utility>

#include "video/encoding_plan.h"

namespace druse::cli {
namespace {

using StreamKind = Stream::Kind;

std::string name_of(const Stream& stream) {
  constexpr auto kKinds =
      std::to_array<const char*>({"video", "cover", "sound", "subtitles", "attachment", "data"});
  return "stream " + stream.index + " (" + kKinds[std::to_underlying(stream.kind)] + ", " + stream.codec +
         ")";
}

bool has_options_for(const Stream& stream, const EncoderOptions& options) {
  return (stream.kind == StreamKind::kAudio && options.concerns('a')) ||
         (stream.kind == StreamKind::kSubtitle && options.concerns('s'));
}

bool is_wanted(const Stream& stream, const VideoJob& job) {
  const Description& source = job.video.description;
  if (&stream == source.video() || job.options.maps_streams()) return false;
  if (stream.kind == StreamKind::kAudio) return !job.options.has("-an");
  if (stream.kind == StreamKind::kSubtitle) return !job.options.has("-sn");
  if (stream.kind != StreamKind::kData) return true;
  // The muxer makes these tracks anew, from the chapters and from the video's tag.
  const bool is_derived =
      (source.has_chapters && stream.codec == "bin_data") || stream.metadata.contains("timecode");
  return !is_derived && !job.options.has("-dn");
}

/// The ways to carry a stream that are worth a trial, best first.
std::vector<CarriedStream> ways_to_carry(const Stream& stream, const VideoJob& job, const Trial& trial,
                                         const std::string& muxer) {
  if (job.container.kind == Container::Kind::kImage) return {};
  const bool is_matroska = muxer == "matroska";
  const bool same = extension_of(job.video.file) == extension_of(job.output) ||
                    (job.container.is("mp4") && job.video.description.format.starts_with("mov,") &&
                     stream.kind == StreamKind::kData);
  const CarriedStream copy = {&stream, "copy"};
  if (stream.kind == StreamKind::kCover && is_matroska && is_one_of(stream.codec, "mjpeg png")) {
    const Result<std::filesystem::path> file = trial.extract(stream);
    return file ? std::vector<CarriedStream>{{&stream, "copy", *file}} : std::vector<CarriedStream>();
  }
  std::vector<CarriedStream> ways;
  if (stream.kind == StreamKind::kAudio || stream.kind == StreamKind::kSubtitle) {
    // ffmpeg will copy much that players then refuse, such as Vorbis into MP4.
    const bool plays = same || is_matroska || is_one_of(stream.codec, job.container.playable);
    if (plays && !has_options_for(stream, job.options)) ways.push_back(copy);
    ways.push_back(
        {&stream, stream.kind == StreamKind::kSubtitle && job.container.is("mp4") ? "mov_text" : ""});
  } else if (same || (stream.kind == StreamKind::kCover ? job.container.is("mp4") : is_matroska)) {
    ways.push_back(copy);
  }
  return ways;
}

/// Leaves the trial's file as the encoding would write it.
Status choose_streams(const VideoJob& job, const Trial& trial, Encoding& encoding, Losses& losses) {
  std::vector<std::pair<const Stream*, std::vector<CarriedStream>>> choices;
  for (const Stream& stream : job.video.description.streams) {
    if (!is_wanted(stream, job)) continue;
    choices.emplace_back(&stream, ways_to_carry(stream, job, trial, encoding.muxer));
    if (!choices.back().second.empty()) encoding.streams.push_back(choices.back().second.front());
  }
  if (!trial.run(encoding)) {
    encoding.streams.clear();
    for (const auto& [stream, ways] : choices) {
      for (const CarriedStream& way : ways) {
        encoding.streams.push_back(way);
        const Result<Description> written = trial.run(encoding);
        if (written) break;
        // A movie can hold any sound, so this ffmpeg lacks the encoder, or the user's options are wrong.
        const bool is_owed = stream->kind == StreamKind::kAudio && way.codec != "copy" &&
                             job.container.kind == Container::Kind::kMovie;
        if (is_owed || has_options_for(*stream, job.options)) return std::unexpected(written.error());
        encoding.streams.pop_back();
      }
    }
    if (const Result<Description> written = trial.run(encoding); !written)
      return std::unexpected(written.error());
  }
  for (const auto& [stream, ways] : choices) {
    const auto carried = std::ranges::find(encoding.streams, stream, &CarriedStream::stream);
    if (carried == encoding.streams.end()) {
      losses.push_back(name_of(*stream) + " is left out: this format cannot hold it");
    } else if (stream->kind == StreamKind::kVideo) {
      losses.push_back(name_of(*stream) + " is copied without the effects, which apply to the first video");
    } else if (carried->codec != "copy" && !has_options_for(*stream, job.options)) {
      losses.push_back(name_of(*stream) + " is converted to a codec of this format");
    }
  }
  return {};
}

bool has_side_data(const Stream& stream, std::string_view word) {
  return std::ranges::any_of(stream.side_data,
                             [&](const std::string& item) { return lower_case(item).contains(word); });
}

/// The properties of the source that the output lacks.
std::vector<std::string> missing_from(const Description& output, const VideoJob& job,
                                      const Encoding& encoding) {
  const Video& video = job.video;
  const Stream written = output.video() != nullptr ? *output.video() : Stream();
  std::vector<std::string> missing;
  // An untagged picture is shown much as one with these tags.
  constexpr std::string_view kOrdinary = "bt709 bt470m bt470bg smpte170m smpte240m iec61966-2-1 bt2020-10";
  for (const auto tag : {&ColorTags::primaries, &ColorTags::transfer}) {
    const std::string& name = video.color.*tag;
    if (!name.empty() && !is_one_of(name, kOrdinary) && (written.color.*tag).empty())
      missing.push_back("the colour tag " + name);
  }
  const auto aspect = [](Ratio ratio) { return ratio ? ratio.value() : 1; };
  if (std::abs(aspect(written.pixel_aspect) / aspect(video.pixel_aspect) - 1) > 0.02 &&
      encoding.user_filters.empty() && !job.options.has("-s -aspect"))
    missing.push_back("the pixel aspect ratio of " + video.pixel_aspect.text());
  if (video.description.has_chapters && job.container.kind != Container::Kind::kMovie &&
      !is_one_of(encoding.muxer, "asf nut ogg ogv"))
    missing.emplace_back("the chapters");
  constexpr auto kSideData = std::to_array<std::pair<std::string_view, const char*>>({
      {"closed captions", "the closed captions"},
      {"dovi", "the Dolby Vision metadata"},
      {"icc profile", "the ICC profile"},
      {"spherical", "the spherical projection"},
      {"stereo3d", "the stereo layout"},
      {"stereo 3d", "the stereo layout"},
  });
  for (const auto& [word, name] : kSideData) {
    if (has_side_data(*video.description.video(), word) && !has_side_data(written, word))
      missing.emplace_back(name);
  }
  if (video.light.mastering_display && !has_side_data(written, "mastering display"))
    missing.emplace_back("the mastering display's metadata");
  for (const auto& [name, value] : video.description.metadata) {
    if (!is_technical_tag(name) && !output.metadata.contains(name) && !written.metadata.contains(name) &&
        !job.options.has("-map_metadata") && !job.options.maps_streams())
      missing.push_back("the tag \"" + name + "\"");
  }
  return missing;
}

}  // namespace

Status plan_streams(const VideoJob& job, const Trial& trial, Encoding& encoding, Losses& losses) {
  if (Status chosen = choose_streams(job, trial, encoding, losses); !chosen) return chosen;
  std::string list;
  for (const std::string& name : missing_from(trial.read_back(), job, encoding))
    list += (list.empty() ? "" : ", ") + name;
  if (!list.empty()) losses.push_back("the output does not keep " + list);
  return {};
}

}  // namespace druse::cli
