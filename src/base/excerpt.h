#pragma once

#include <string>
#include <string_view>

namespace druse {

/// Text from an input, quoted for a message: on one line, without control characters, and cut if long.
std::string excerpt(std::string_view text);

}  // namespace druse
