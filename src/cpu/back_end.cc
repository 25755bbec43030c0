#include "cpu/back_end.h"

#include <utility>

#include "cpu/painter.h"

namespace druse::cpu {
namespace {

/// It has no pixels but those of the band.
class PixelPart final : public render::SnapshotPart {
 public:
  PixelPart(std::uint32_t width_px, std::uint32_t height_px)
      : surface_(std::make_shared<PixelSurface>(Pixels{nullptr, width_px, height_px}, nullptr)) {}

  const std::shared_ptr<render::Surface>& surface() const override { return surface_; }
  void aim_at(Image& image, std::uint32_t x) override {
    static_cast<PixelSurface&>(*surface_).aim_at(image, x);
  }
  Result<bool> read(Image& /*image*/, std::uint32_t /*x*/) override { return true; }
  void wait() override {}

 private:
  std::shared_ptr<render::Surface> surface_;
};

}  // namespace

BackEnd::BackEnd(const RendererOptions& options) : workspace_(std::make_unique<Workspace>(options)) {}
BackEnd::~BackEnd() = default;

Status BackEnd::check(const render::Surface& surface) const {
  if (dynamic_cast<const PixelSurface*>(&surface) != nullptr) return {};
  return fail(ErrorCode::kInvalidArgument,
              "the CPU back end cannot draw into a texture; make the target without a device");
}

Result<std::unique_ptr<render::SnapshotPart>> BackEnd::create_snapshot_part(std::uint32_t width_px,
                                                                            std::uint32_t height_px) {
  return std::make_unique<PixelPart>(width_px, height_px);
}

std::unique_ptr<render::RetainedScene> BackEnd::retain(display::DisplayList& list, scene::Store& store) {
  return std::make_unique<Scene>(*workspace_, list, store);
}

Status BackEnd::recover(Error error, bool lacked_memory) {
  if (lacked_memory) workspace_->filters.trim();
  return std::unexpected(std::move(error));
}

void BackEnd::begin_frame() {
  workspace_->counters = {};
  workspace_->stage_times_ms = {};
  workspace_->stage_start = std::chrono::steady_clock::now();
}

void BackEnd::end_frame(Frame& frame) { frame.counters = workspace_->counters; }

MemoryBudget& BackEnd::memory() { return workspace_->memory.budget(); }

std::uint64_t BackEnd::scratch_bytes() const {
  return workspace_->filters.scratch_bytes() +
         (workspace_->held_scratch ? workspace_->held_scratch->bytes() : 0);
}

std::size_t BackEnd::threads() const { return workspace_->pool.size(); }
std::string_view BackEnd::instruction_set() { return simd_target_name(); }
const StageTimes& BackEnd::stage_times_ms() const { return workspace_->stage_times_ms; }
void BackEnd::survey_into(std::vector<TileLoad>* loads) { workspace_->loads = loads; }

}  // namespace druse::cpu
