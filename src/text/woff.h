#pragma once

#include <string>

#include "base/allowance.h"
#include "base/bytes.h"
#include "druse/result.h"

namespace druse::text {

bool is_woff(Bytes file);
/// The TrueType or OpenType file inside a WOFF or WOFF2 file. It spends what it unpacks, even if it fails.
[[nodiscard]] Result<std::string> unpack_woff(Bytes file, Allowance& bytes);

}  // namespace druse::text
