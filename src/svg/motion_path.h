#pragma once

#include <optional>
#include <string>
#include <variant>

#include "svg/context.h"
#include "svg/syntax/gradient_function.h"

/// CSS Motion Path: https://www.w3.org/TR/motion-1/
namespace druse::svg {

struct Ray {
  double degrees = 0;  ///< Clockwise from the top.
  Extent extent = Extent::kClosestSide;
  Position start = Position::center();
};

struct OffsetRotation {
  bool follows_path = true;
  double degrees = 0;
};

struct MotionPath {
  /// The address of a shape element, a basic shape or a ray.
  using Course = std::variant<std::string, BasicShape, Ray>;

  Shared<Course> course;  ///< Null: `none`.
  css::Length distance;
  OffsetRotation rotation;
  Shared<Position> anchor;  ///< Null: the transform's origin.
};

/// The offset transform of an element whose reference box is `box`, about its transform's `origin`.
Transform offset_transform(const Context& context, const Rect& box, Point origin);

}  // namespace druse::svg
