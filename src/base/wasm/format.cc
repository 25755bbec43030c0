#include "base/format.h"

namespace druse {

std::string formatted_from(std::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace druse
