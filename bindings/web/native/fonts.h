#pragma once

#include <memory>

#include "druse/fonts.h"

namespace druse::web {

/// Documents share the fonts, which may so outlast this.
struct SharedFonts {
  std::shared_ptr<Fonts> fonts;
};

}  // namespace druse::web
