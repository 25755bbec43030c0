#include <algorithm>

#include "objects.h"
#include "values.h"

using namespace druse;
using namespace druse::c;

namespace {

constexpr Handles<druse_target, Target> kTargets("target");

Backend to_backend(druse_backend backend) {
  switch (backend) {
    case DRUSE_BACKEND_TILE: return Backend::kTile;
    case DRUSE_BACKEND_SLUG: return Backend::kSlug;
  }
  throw Misuse{"there is no back end " + std::to_string(backend)};
}

BlitMode to_blit_mode(druse_blit_mode mode) {
  switch (mode) {
    case DRUSE_BLIT_REPLACE: return BlitMode::kReplace;
    case DRUSE_BLIT_REPLACE_STRAIGHT: return BlitMode::kReplaceStraight;
    case DRUSE_BLIT_OVER: return BlitMode::kOver;
  }
  throw Misuse{"there is no blit mode " + std::to_string(mode)};
}

/// The arguments that every way to draw a frame takes, checked before anything is drawn.
struct FrameCall {
  FrameCall(druse_renderer by, druse_document of, const druse_view* seen, druse_target into,
            druse_frame* frame)
      : held(kRenderers.get(by)),
        open(kDocuments.get(of)),
        target(kTargets.get(into)),
        view(to_view(seen, fit(open->document.size(), target->width(), target->height()))),
        result(frame) {
    if (result != nullptr) stated_size(result, "frame");
  }

  void finish(Result<Frame> drawn) const {
    const Frame frame = take(std::move(drawn));
    if (result == nullptr) return;
    write({.drawn = frame.drawn,
           .incomplete_frames = static_cast<std::uint32_t>(frame.counters.incomplete_frames),
           .damage = from_rect(frame.damage),
           .resident_bytes = frame.memory.resident_bytes,
           .scratch_bytes = frame.memory.scratch_bytes},
          result, "frame");
  }

  std::shared_ptr<HeldRenderer> held;
  std::shared_ptr<OpenDocument> open;
  std::shared_ptr<Target> target;
  View view;
  druse_frame* result;
};

}  // namespace

View c::to_view(const druse_view* view, const Transform& fitted) {
  const druse_view given = read(view, "view");
  View chosen = {given.transform != nullptr ? to_transform(*given.transform) : fitted,
                 to_color(given.background)};
  assign(chosen.pixel_ratio, given.pixel_ratio, "pixel_ratio");
  return chosen;
}

druse_status druse_renderer_create(druse_device device, const druse_renderer_options* options,
                                   druse_renderer* renderer) {
  return guarded(__func__, [&] {
    druse_renderer& result = output(renderer, "renderer");
    const druse_renderer_options given = read(options, "options");
    RendererOptions chosen = {.backend = to_backend(given.backend)};
    if (given.max_part_side_px != 0) chosen.max_part_side_px = given.max_part_side_px;
    assign(chosen.reserved_scratch_bytes, given.reserved_scratch_bytes);
    assign(chosen.max_scratch_bytes, given.max_scratch_bytes);
    assign(chosen.max_cache_bytes, given.max_cache_bytes);
    assign(chosen.max_pixels, given.max_pixels);
    assign(chosen.max_drawing_work, given.max_drawing_work);
    assign(chosen.max_filter_work, given.max_filter_work);
    const auto open = kDevices.get(device);
    result = kRenderers.add({*open, Renderer(*open, chosen)});
  });
}

void druse_renderer_release(druse_renderer renderer) { kRenderers.release(renderer); }

druse_status druse_target_create(druse_device device, uint32_t width_px, uint32_t height_px,
                                 druse_target* target) {
  return guarded(__func__, [&] {
    druse_target& result = output(target, "target");
    result = kTargets.add(take(Target::create(*kDevices.get(device), width_px, height_px)));
  });
}

druse_status druse_target_adopt(druse_device device, WGPUTexture texture, druse_target* target) {
  return guarded(__func__, [&] {
    druse_target& result = output(target, "target");
    result = kTargets.add(take(Target::adopt(*kDevices.get(device), required(texture, "texture"))));
  });
}

void druse_target_release(druse_target target) { kTargets.release(target); }

druse_status druse_target_get_texture(druse_target target, WGPUTexture* texture) {
  return guarded(__func__, [&] {
    WGPUTexture& result = output(texture, "texture");
    result = kTargets.get(target)->texture();
  });
}

druse_status druse_target_invalidate(druse_target target) {
  return guarded(__func__, [&] { kTargets.get(target)->invalidate(); });
}

druse_status druse_target_read(druse_target target, uint8_t* pixels, size_t size) {
  return guarded(__func__, [&] {
    const auto held = kTargets.get(target);
    check_pixels(pixels, size, held->width(), held->height());
    std::ranges::copy(take(held->read()).pixels, pixels);
  });
}

druse_status druse_target_blit(druse_target target, WGPUCommandEncoder encoder,
                               const druse_destination* destination) {
  return guarded(__func__, [&] {
    const druse_destination given = read(required(destination, "destination"), "destination");
    take(kTargets.get(target)->blit(
        required(encoder, "encoder"),
        {required(given.view, "destination->view"), given.format, given.width_px, given.height_px},
        {given.x_px, given.y_px, to_blit_mode(given.mode)}));
  });
}

druse_status druse_renderer_render(druse_renderer renderer, druse_document document, const druse_view* view,
                                   druse_target target, druse_frame* frame) {
  return guarded(__func__, [&] {
    const FrameCall call(renderer, document, view, target, frame);
    call.finish(call.held->renderer.render(call.open->document.scene(), call.view, *call.target));
  });
}

druse_status druse_renderer_render_and_wait(druse_renderer renderer, druse_document document,
                                            const druse_view* view, druse_target target,
                                            druse_deadline deadline, druse_frame* frame) {
  return guarded(__func__, [&] {
    const FrameCall call(renderer, document, view, target, frame);
    call.finish(call.held->renderer.render_and_wait(call.open->document.scene(), call.view, *call.target,
                                                    to_deadline(deadline)));
  });
}

druse_status druse_renderer_record(druse_renderer renderer, druse_document document, const druse_view* view,
                                   druse_target target, WGPUCommandEncoder encoder, druse_timers timers,
                                   druse_frame* frame) {
  return guarded(__func__, [&] {
    const FrameCall call(renderer, document, view, target, frame);
    const auto timing = timers_on(call.held->device, timers);
    call.finish(call.held->renderer.record(call.open->document.scene(), call.view, *call.target,
                                           required(encoder, "encoder"), timing.get()));
  });
}

druse_status druse_renderer_submitted(druse_renderer renderer) {
  return guarded(__func__, [&] { kRenderers.get(renderer)->renderer.submitted(); });
}

druse_status druse_renderer_discarded(druse_renderer renderer) {
  return guarded(__func__, [&] { kRenderers.get(renderer)->renderer.discarded(); });
}
