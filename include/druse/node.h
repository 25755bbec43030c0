#pragma once

#include <cstdint>

namespace druse {

/// Names something in one Scene. It is a plain value that owns nothing, and is safe to keep after
/// the thing is gone: calls then fail. The default names nothing.
template <typename Tag>
struct SceneHandle {
  static constexpr std::uint64_t kNone = ~std::uint64_t{0};
  std::uint64_t id = kNone;

  explicit operator bool() const { return id != kNone; }
  bool operator==(const SceneHandle&) const = default;
};

/// A group or a shape.
using Node = SceneHandle<struct NodeTag>;
/// A path that any number of shapes can share.
using Geometry = SceneHandle<struct GeometryTag>;

}  // namespace druse
