#pragma once

#include <optional>
#include <string_view>

#include "svg/animation/value.h"

/// The rules by which CSS blends lists of transform and filter functions.
namespace druse::svg::animation {

/// Rewrites a function such as `translateX(1)` as the general one, `translate(1, 0)`.
void generalize_transform(Part& function);
/// The same function with arguments that make it do nothing.
Part identity_like(const Part& function);
/// Blends two lists that do not pair up, by the translation, rotation, skew and scale that each comes to.
/// Nothing if either flattens the plane or has a percentage.
std::optional<Part> blend_as_matrices(std::string_view from, std::string_view to, double progress);

}  // namespace druse::svg::animation
