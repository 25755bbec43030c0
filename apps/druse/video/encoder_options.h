#pragma once

#include <string>
#include <string_view>

#include "video/ffmpeg.h"

namespace druse::cli {

/// The words of --encoder-options. `names` are the spellings of one option, separated by spaces.
class EncoderOptions {
 public:
  EncoderOptions() = default;
  explicit EncoderOptions(const std::string& text);

  const Arguments& words() const { return words_; }
  bool has(std::string_view names) const;
  /// The last one given, or empty.
  std::string value_of(std::string_view names) const;
  /// The same, and removes the option.
  std::string take(std::string_view names);
  void add(const Arguments& words) { append(words_, words); }
  /// Whether any option is for the streams of this type, which is 'a' or 's'.
  bool concerns(char type) const;
  /// Whether they map the video, and so take over the choice of streams.
  bool maps_streams() const;

 private:
  Arguments words_;
};

}  // namespace druse::cli
