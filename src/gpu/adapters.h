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

/// Fails for an adapter with a `problem`. Timing a host's passes needs no shader, and so works on it.
[[nodiscard]] Status check_runs_shaders(const AdapterInfo& adapter);

/// Usable adapters come first, and real GPUs before software.
bool is_preferred(const AdapterInfo& first, const AdapterInfo& second);

/// The index of the most preferred usable adapter whose name contains `name_part`, in any case.
[[nodiscard]] Result<std::size_t> choose_adapter(std::span<const AdapterInfo> adapters,
                                                 std::string_view name_part);

}  // namespace druse::gpu
