#include "slug/back_end.h"

#include "base/format.h"
#include "base/try.h"
#include "encoding/bands.h"
#include "slug/painter.h"

namespace druse::slug {
namespace {

/// Each frame draws all of its target.
class Recorder final : public resident::FrameRecorder {
 public:
  Recorder(resident::DeviceBackEnd& back_end, BandedScene& scene)
      : back_end_(back_end), painter_(scene.residence(), scene.plan(), back_end.options()) {}

  resident::Uploader& uploader() override { return painter_.uploader(); }
  std::uint64_t bytes() const override { return painter_.bytes(); }

  Result<Rect> record(const Input& input) override {
    back_end_.begin_span("record");
    DRUSE_TRY(painter_.paint(input.view, input.surface, input.encoder, input.timers));
    // The report says only that the frame has run.
    input.encoder.clear_buffer(input.report);
    return input.surface.area();
  }

 private:
  resident::DeviceBackEnd& back_end_;
  Painter painter_;
};

}  // namespace

Status BandedScene::update(const display::Changes& changes, const View& view) {
  DRUSE_TRY(DeviceScene::update(changes, view));
  if (residence().outlines().lacks_dashes()) {
    return fail(ErrorCode::kLimit,
                formatted("a stroke has more dashes than the slug back end's limit of {:.0f}; "
                          "the default back end can draw it",
                          encoding::kMostOutlinedDashes));
  }
  plan_.update();
  return {};
}

std::unique_ptr<render::Painter> BandedScene::create_painter() {
  return std::make_unique<resident::FrameDriver>(back_end_, residence(),
                                                 std::make_unique<Recorder>(back_end_, *this));
}

Status BackEnd::compile_shaders(bool /*deep_zoom*/) {
  for (const Program program : {Program::kPaths, Program::kComposite, Program::kMask, Program::kPresent})
    DRUSE_TRY(pipelines_->get(program));
  return {};
}

Status BackEnd::check(const render::Surface& surface) const {
  DRUSE_TRY(DeviceBackEnd::check(surface));
  if (static_cast<const resident::TextureSurface&>(surface).has_usage(WGPUTextureUsage_RenderAttachment))
    return {};
  return fail(ErrorCode::kInvalidArgument, "the slug back end needs a target with RenderAttachment usage");
}

}  // namespace druse::slug
