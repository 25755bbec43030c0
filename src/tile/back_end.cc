#include "tile/back_end.h"

#include <algorithm>
#include <utility>

#include "tile/recorder.h"
#include "tile/survey.h"

namespace druse::tile {
namespace {

/// With less, strips cost more than they can save.
constexpr std::uint64_t kLeastFallbackScratchBytes = 1U << 20U;

class RetainedScene final : public resident::DeviceScene {
 public:
  RetainedScene(BackEnd& back_end, display::DisplayList& list, scene::Store& store)
      : DeviceScene(back_end.context(), list, store, render::OutlineForm::kCenterline), back_end_(back_end) {}

  std::unique_ptr<render::Painter> create_painter() override {
    return std::make_unique<resident::FrameDriver>(back_end_, residence(),
                                                   std::make_unique<Recorder>(back_end_, residence()));
  }

 private:
  BackEnd& back_end_;
};

}  // namespace

BackEnd::BackEnd(const Device& device, const RendererOptions& options)
    : DeviceBackEnd(device, options), stages_(context().shared<Stages>()) {
  renew_scratch(usual_cap());
}

std::unique_ptr<render::RetainedScene> BackEnd::retain(display::DisplayList& list, scene::Store& store) {
  return std::make_unique<RetainedScene>(*this, list, store);
}

Status BackEnd::compile_shaders(bool deep_zoom) {
  return stages_->prepare(deep_zoom ? StageSet().set() : usual_stages());
}

Result<std::optional<std::vector<TileLoad>>> BackEnd::survey(std::uint32_t width_px,
                                                             std::uint32_t height_px) {
  // Only the last strip's tiles are left to count.
  if (last_used_strips_) return std::nullopt;
  return tile::survey(context(), *scratch_, tiles_for(width_px) * tiles_for(height_px));
}

void BackEnd::remove(Pipeline& pipeline) { std::erase(pipelines_, &pipeline); }

void BackEnd::note_use(const Pipeline& pipeline) {
  last_used_strips_ = pipeline.uses_strips();
  if (std::exchange(noted_generation_, scratch_->generation()) == scratch_->generation()) return;
  for (Pipeline* other : pipelines_) {
    if (other != &pipeline) other->unbind();
  }
}

void BackEnd::scene_destroyed() {
  if (cap_bytes_ != usual_cap()) renew_scratch(usual_cap());
}

bool BackEnd::shrink() {
  // Less working memory means more strips.
  const std::uint64_t held = std::min(cap_bytes_, scratch_->bytes());
  const bool can_shrink = held > kLeastFallbackScratchBytes;
  renew_scratch(can_shrink ? held / 4 : usual_cap());
  return can_shrink;
}

std::uint64_t BackEnd::usual_cap() const {
  return std::min(options().max_scratch_bytes, context().memory().limit_bytes() / 4);
}

void BackEnd::renew_scratch(std::uint64_t cap_bytes) {
  for (Pipeline* pipeline : pipelines_) pipeline->unbind();
  cap_bytes_ = cap_bytes;
  scratch_.emplace(context(), options().reserved_scratch_bytes, cap_bytes);
}

}  // namespace druse::tile
