#include "frame_drawer.h"

#include "console.h"

namespace druse::cli {

Result<Image> FrameDrawer::draw(const Scene& scene, const View& view, const Framing& size,
                                const Deadline& deadline, std::uint64_t frames_left) {
  const auto draw_on = [&](Candidate& candidate) {
    const Stopwatch stopwatch;
    Result<Image> image = candidate.renderer.snapshot(scene, view, size.width_px, size.height_px, deadline);
    trial_.add_frame(stopwatch.elapsed_ms(), frames_left);
    return image;
  };
  if (trial_.wants_gpu()) {
    if (!gpu_) {
      gpu_ = first_.back_end.real_gpu().transform(
          [](const BackEnd& gpu) { return Candidate{gpu, gpu.create_renderer()}; });
    }
    if (gpu_) {
      if (Result<Image> image = draw_on(*gpu_)) return image;
    }
    trial_.give_up();
  }
  gpu_.reset();
  return draw_on(first_);
}

}  // namespace druse::cli
