#include "render/renderers.h"

#include <algorithm>

namespace druse::cli {

Renderers::Renderers(const BackEnd& back_end, std::size_t workers, std::size_t threads)
    : back_end_(back_end), workers_(workers), threads_(threads) {
  shared_.renderer = back_end_.create_renderer();
}

void Renderers::draw(RenderJob& job, Spool* spool, std::optional<Renderer>& own) {
  if (draw_on_added_gpu(job, spool)) return;
  if (back_end_.device() != nullptr || workers_ == 1 || job.pixels() > kMostPixelsAtOnce / workers_) {
    const std::scoped_lock lock(shared_.mutex);
    job.draw(*shared_.renderer, spool, /*others_wait=*/workers_ > 1);
    job.close_document();
    return;
  }
  if (!own) {
    RendererOptions options = back_end_.options();
    options.threads = static_cast<std::uint32_t>(std::max(threads_ / workers_, 1UZ));
    own.emplace(options);
  }
  job.draw(*own, spool, /*others_wait=*/false);
  job.close_document();
}

bool Renderers::draw_on_added_gpu(RenderJob& job, Spool* spool) {
  const std::unique_lock lock(added_.mutex, std::try_to_lock);
  if (!lock || !added_.renderer) return false;
  job.draw(*added_.renderer, spool, /*others_wait=*/workers_ > 1);
  if (job.forget_failure_of_gpu()) {
    added_.renderer.reset();
    return false;
  }
  job.close_document();
  added_gpu_has_drawn_ = true;
  return true;
}

void Renderers::add_gpu() {
  const std::scoped_lock lock(added_.mutex);
  added_gpu_ = back_end_.real_gpu();
  if (added_gpu_) added_.renderer = added_gpu_->create_renderer();
}

}  // namespace druse::cli
