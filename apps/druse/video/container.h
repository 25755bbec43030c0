#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "video/encoder_options.h"

namespace druse::cli {

/// A kind of file, as far as ffmpeg cannot tell what it holds or what players expect of it.
struct Container {
  enum class Kind : std::uint8_t {
    kMovie,  ///< It has timestamps, colour tags and chapters, and players expect 4:2:0.
    kImage,  ///< An animated image: RGBA frames with delays, which loop.
    kOther,  ///< It is written at a constant frame rate.
  };

  std::string_view extensions;
  std::string_view muxers;  ///< Those that write it.
  Kind kind = Kind::kOther;
  std::string_view playable;  ///< The sound and subtitles that are copied into it from another kind of file.
  /// Browsers show a frame of 10 ms or less for 100 ms. This is the next delay that an image can state.
  std::uint32_t min_delay_ms = 0;

  /// Fails if the options ask for another format than the extension names.
  static Result<Container> of(const std::filesystem::path& file, const EncoderOptions& options);
  bool is(std::string_view muxer) const { return is_one_of(muxer, muxers); }
};

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace druse::cli
