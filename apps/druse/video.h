#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "druse/image.h"
#include "process.h"

namespace druse::cli {

struct Ratio {
  std::uint32_t numerator = 0;
  std::uint32_t denominator = 0;

  double value() const { return static_cast<double>(numerator) / denominator; }
  std::string text() const { return std::to_string(numerator) + "/" + std::to_string(denominator); }
};

/// A video file as ffmpeg decodes it: upright, and at a constant rate.
struct Video {
  std::string ffmpeg;  ///< The program.
  std::string file;
  std::uint32_t width_px = 0;
  std::uint32_t height_px = 0;
  Ratio frames_per_second = {};
  Ratio pixel_aspect = {};      ///< 0 when it is unknown.
  double duration_seconds = 0;  ///< The same.

  static Result<Video> probe(const std::string& ffmpeg, const std::string& file);
};

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// Whether players expect this kind of file to hold 4:2:0 video, whose sides must be even.
bool needs_even_size(const std::filesystem::path& file);

class VideoReader {
 public:
  static Result<VideoReader> open(const Video& video);
  /// Fills `frame`, or returns false at the end.
  Result<bool> next(Image& frame);

 private:
  VideoReader(Video video, std::unique_ptr<Process> process)
      : video_(std::move(video)), process_(std::move(process)) {}

  Video video_;
  std::unique_ptr<Process> process_;
};

/// Encodes frames with the size, the rate and the sound of another video, which may have no file. It writes
/// under a temporary name, so that unless finish() succeeds an existing file stays whole.
class VideoWriter {
 public:
  /// `options` are ffmpeg's for the output, in place of those that suit its extension.
  Status open(const Video& like, const std::filesystem::path& file, std::vector<std::string> options);
  ~VideoWriter();

  Status write(const Image& frame);
  Status finish();

 private:
  std::filesystem::path file_;
  std::filesystem::path target_;     ///< What the file links to.
  std::filesystem::path temporary_;  ///< Empty for a pipe or a device, which is written directly.
  std::unique_ptr<Process> process_;
};

}  // namespace druse::cli
