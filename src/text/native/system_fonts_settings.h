#pragma once

#include <fontconfig/fontconfig.h>

#include "text/handle.h"

namespace druse::text {

/// The host's Fontconfig settings with their fonts listed, or built-in ones where it has none. Null if
/// Fontconfig cannot start.
Handle<FcConfig, FcConfigDestroy> load_fontconfig_settings();

}  // namespace druse::text
