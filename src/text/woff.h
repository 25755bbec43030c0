#pragma once

#include <string>

#include "base/bytes.h"
#include "druse/result.h"

namespace druse::text {

bool is_woff(Bytes file);
/// The TrueType or OpenType file inside a WOFF or WOFF2 file.
Result<std::string> unpack_woff(Bytes file);

}  // namespace druse::text
