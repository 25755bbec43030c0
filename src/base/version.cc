#include "druse/version.h"

namespace druse {

std::string_view version() { return DRUSE_VERSION; }

}  // namespace druse
