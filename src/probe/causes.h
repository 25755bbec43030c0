#pragma once

#include <span>

#include "druse/profile/probe.h"
#include "probe/shader_costs.h"

namespace druse::profile {

/// Revises the report's diagnoses with what the survey knows: which of the costly shaders draw in layers, and
/// whether anything is drawn at all.
void settle_causes(const Survey& survey, std::span<const ShaderCost> shaders, Report& report);

}  // namespace druse::profile
