#pragma once

#include <csetjmp>

namespace druse::image {

/// libpng and libjpeg report an error by a long jump. This runs `calls`, and is false if that happened.
/// The jump runs no destructor, so neither `calls` nor a callback under it may hold an object that has one.
template <typename Calls>
[[nodiscard]] bool survives(std::jmp_buf& landing, const Calls& calls) {
  if (setjmp(landing) != 0) return false;  // NOLINT(cert-err52-cpp, modernize-avoid-setjmp-longjmp)
  calls();
  return true;
}

}  // namespace druse::image
