#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "base/try.h"
#include "druse/color.h"
#include "druse/pending.h"
#include "render/read_guard.h"

namespace druse::renderer {

/// Copies something from a target as often as it takes for the copy to show the picture last asked for.
template <typename T, typename SurfaceType>
class TargetRead : public detail::Task<T> {
 public:
  explicit TargetRead(const std::shared_ptr<render::Surface>& surface)
      : surface_(static_cast<SurfaceType&>(*surface)), guard_(surface) {}

  Result<std::optional<T>> advance() final {
    using Verdict = render::ReadGuard::Verdict;
    DRUSE_TRY(check());
    while (true) {
      if (is_copying_) {
        Result<bool> has_arrived = receive(value_);
        DRUSE_TRY(has_arrived);
        if (!*has_arrived) return std::nullopt;
        is_copying_ = false;
      }
      Result<Verdict> verdict = guard_.advance();
      DRUSE_TRY(verdict);
      if (*verdict == Verdict::kUnknown) return std::nullopt;
      if (*verdict == Verdict::kFresh) return std::move(value_);
      DRUSE_TRY(submit_copy());
      is_copying_ = true;
    }
  }

  void wait() final { is_copying_ ? wait_for_copy() : guard_.wait(); }

 protected:
  SurfaceType& surface() const { return surface_; }

 private:
  virtual Status check() const { return {}; }
  virtual Status submit_copy() { return {}; }
  /// False while the copy is on its way.
  virtual Result<bool> receive(T& value) = 0;
  virtual void wait_for_copy() {}

  SurfaceType& surface_;  ///< Kept alive by the guard.
  render::ReadGuard guard_;
  bool is_copying_ = false;
  T value_ = {};
};

/// For the surface of a target on a device. The pixel is inside it.
[[nodiscard]] Pending<Image> start_texture_read(const std::shared_ptr<render::Surface>& surface);
[[nodiscard]] Result<Color> read_texture_pixel(const std::shared_ptr<render::Surface>& surface,
                                               std::uint32_t x, std::uint32_t y);

}  // namespace druse::renderer
