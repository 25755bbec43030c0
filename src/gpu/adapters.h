#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "druse/device.h"
#include "druse/result.h"

namespace druse::gpu {

/// Why a driver would draw wrong pictures, or nothing if it is not known to.
std::string known_problem(const AdapterInfo& adapter);

/// Usable adapters come first, and real GPUs before software.
bool is_preferred(const AdapterInfo& first, const AdapterInfo& second);

/// The index of the most preferred usable adapter whose name contains `name_part`, in any case.
Result<std::size_t> choose_adapter(std::span<const AdapterInfo> adapters, std::string_view name_part);

}  // namespace druse::gpu
