#include "base/decimal.h"

#include <fast_float/fast_float.h>

namespace druse {

std::from_chars_result double_from_chars(const char* first, const char* last, double& value) {
  const auto [stop, error] = fast_float::from_chars(first, last, value);
  return {stop, error};
}

}  // namespace druse
