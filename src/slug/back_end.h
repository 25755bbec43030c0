#pragma once

#include <memory>

#include "resident/device_back_end.h"
#include "slug/pipelines.h"
#include "slug/plan.h"

namespace druse::slug {

/// A display list in bands, with the plan that all its views share.
class BandedScene : public resident::DeviceScene {
 public:
  BandedScene(resident::DeviceBackEnd& back_end, display::DisplayList& list, scene::Store& store)
      : DeviceScene(back_end.context(), list, store, render::OutlineForm::kBands), back_end_(back_end) {}

  Status update(const display::Changes& changes, const View& view) override;
  std::unique_ptr<render::Painter> create_painter() override;
  const Plan& plan() const { return plan_; }

 private:
  resident::DeviceBackEnd& back_end_;
  Plan plan_{residence()};
};

/// The slug back end of one renderer. It has no working memory, and no frame of it is incomplete.
class BackEnd final : public resident::DeviceBackEnd {
 public:
  BackEnd(const Device& device, const RendererOptions& options)
      : DeviceBackEnd(device, options), pipelines_(context().shared<Pipelines>()) {}

  Status check(const render::Surface& surface) const override;
  Status compile_shaders(bool deep_zoom) override;
  std::unique_ptr<render::RetainedScene> retain(display::DisplayList& list, scene::Store& store) override {
    return std::make_unique<BandedScene>(*this, list, store);
  }

 private:
  std::shared_ptr<Pipelines> pipelines_;  ///< Kept compiled from one scene to the next.
};

}  // namespace druse::slug
