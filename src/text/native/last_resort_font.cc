#include "text/last_resort_font.h"

namespace druse::text {

std::string_view last_resort_font() {
  static constexpr char kFile[] =
#include "last_resort_font.inc"
      ;
  return {kFile, sizeof(kFile) - 1};
}

}  // namespace druse::text
