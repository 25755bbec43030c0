#pragma once

#include <charconv>

namespace druse {

/// std::from_chars for a double. Each platform defines it, since Emscripten's libc++ has none.
std::from_chars_result double_from_chars(const char* first, const char* last, double& value);

}  // namespace druse
