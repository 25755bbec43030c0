#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "render/scene_view.h"

namespace druse::render {

/// Makes sure that a copy of a surface's pixels shows the picture that was last asked for. The copy is made
/// at once, behind the frame, and again in the rare case that the frame turns out incomplete.
class ReadGuard {
 public:
  enum class Verdict : std::uint8_t {
    kUnknown,
    kCopyNow,  ///< Any earlier copy is stale. Make one before any other call of the library.
    kFresh,    ///< The last copy is right.
  };

  explicit ReadGuard(std::shared_ptr<Surface> surface) : surface_(std::move(surface)) {}

  /// Never waits.
  [[nodiscard]] Result<Verdict> advance();
  /// Blocks until advance() can get further.
  void wait();

 private:
  [[nodiscard]] Result<Verdict> prepare_copy();

  std::shared_ptr<Surface> surface_;
  std::shared_ptr<SceneView> view_;    ///< Null if the surface had no frame on its way.
  std::optional<FrameTally> at_copy_;  ///< The view's, when the copy was made.
};

}  // namespace druse::render
