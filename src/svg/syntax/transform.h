#pragma once

#include <optional>
#include <string_view>

#include "css/numeric.h"
#include "druse/geometry.h"

namespace druse::svg {

/// A transform whose translation may depend on the size of a reference box, through percentages.
struct TransformList {
  Transform matrix = {};
  Point per_width = {};
  Point per_height = {};

  /// Adds a function on the right, which applies first.
  void append(const Transform& transform) { matrix = matrix * transform; }
  void append_translation(const css::Length& x, const css::Length& y);
  Transform resolve(Size box) const;
};

/// A rotation about an axis in space, seen from the front.
Transform rotate_about(double x, double y, double z, double degrees);
/// The syntax of the `transform` attribute.
std::optional<Transform> parse_transform(std::string_view text);
/// The syntax of the `transform` property. Three-dimensional functions are each flattened onto the plane.
std::optional<TransformList> read_transform_functions(css::Reader& reader, const css::Units& units);

}  // namespace druse::svg
