#pragma once

#ifdef __EMSCRIPTEN__
#include <fmt/base.h>
#else
#include <format>
#endif

#include <string>
#include <string_view>

namespace druse {

// libc++'s std::format would be a tenth of the web package's download, so that takes {fmt}, its model.
#ifdef __EMSCRIPTEN__
namespace formatting = fmt;
#else
namespace formatting = std;
#endif

std::string formatted_from(std::string_view pattern, formatting::format_args arguments);

/// std::format with its machinery compiled once, which saves seconds of build time in each file.
template <typename... Arguments>
std::string formatted(formatting::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return formatted_from({pattern.get().data(), pattern.get().size()},
                        formatting::make_format_args(arguments...));
}

}  // namespace druse
