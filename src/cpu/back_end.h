#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "cpu/pixel_surface.h"
#include "druse/renderer_options.h"
#include "render/back_end.h"

namespace druse::cpu {

struct Workspace;

/// The stages of a frame, in order. A frame with filters runs the later ones again for each batch.
inline constexpr auto kStageNames = std::to_array<std::string_view>({"place", "edges", "shade", "filter"});
/// Wall time, for each of kStageNames.
using StageTimes = std::array<double, kStageNames.size()>;

/// Draws into a PixelSurface with no device. A frame is done when advance() returns.
class BackEnd : public render::BackEnd {
 public:
  explicit BackEnd(const RendererOptions& options);
  ~BackEnd() override;

  Status check(const render::Surface& surface) const override;
  Result<std::unique_ptr<render::SnapshotPart>> create_snapshot_part(std::uint32_t width_px,
                                                                     std::uint32_t height_px) override;
  /// It stays in the cache, and fresh memory costs more than drawing on it does.
  std::uint64_t preferred_band_bytes() const override { return 2U << 20U; }
  std::unique_ptr<render::RetainedScene> retain(display::DisplayList& list, scene::Store& store) override;
  Status recover(Error error, bool lacked_memory) override;
  void wait() override {}
  void begin_frame() override;
  void end_frame(Frame& frame) override;
  MemoryBudget& memory() override;
  std::uint64_t scratch_bytes() const override;

  /// How many threads draw.
  std::size_t threads() const;
  /// The widest instruction set that it uses on this processor, such as "AVX2".
  static std::string_view instruction_set();
  /// Milliseconds since begin_frame().
  const StageTimes& stage_times_ms() const;
  /// Until this is called with null, frames add their work in each tile of their surface to `loads`, which
  /// has an entry for each, row by row.
  void survey_into(std::vector<TileLoad>* loads);

 private:
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace druse::cpu
