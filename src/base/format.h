#pragma once

#include <format>
#include <string>
#include <string_view>

namespace druse {

std::string formatted_from(std::string_view pattern, std::format_args arguments);

/// std::format with its machinery compiled once, which saves seconds of build time in each file.
template <typename... Arguments>
std::string formatted(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return formatted_from(pattern.get(), std::make_format_args(arguments...));
}

}  // namespace druse
