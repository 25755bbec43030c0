#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>

#include "back_end.h"
#include "render/job.h"

namespace druse::cli {

/// How many pixels the pictures of a batch may have between them while they are drawn and written.
inline constexpr std::uint64_t kMostPixelsAtOnce = 1U << 26U;

/// Gives each job of a batch a renderer. The batch's workers call it at once.
///
/// On the CPU each worker draws with its own renderer and its share of the threads. They take turns with one
/// that has all the threads for pictures too large to be drawn side by side, and with a GPU's.
class Renderers {
 public:
  Renderers(const BackEnd& back_end, std::size_t workers, std::size_t threads);

  /// `own` is the calling worker's, and is made when it is first needed.
  void draw(RenderJob& job, Spool* spool, std::optional<Renderer>& own);
  /// Opens a real GPU if there is one. From then on it draws a job whenever it is free.
  void add_gpu();
  /// Once the workers are done: the GPU if it drew any job.
  const BackEnd& back_end() const { return added_gpu_has_drawn_ ? *added_gpu_ : back_end_; }

 private:
  struct Shared {
    std::mutex mutex;
    std::optional<Renderer> renderer;
  };

  bool draw_on_added_gpu(RenderJob& job, Spool* spool);

  BackEnd back_end_;
  std::size_t workers_;
  std::size_t threads_;
  Shared shared_;
  std::optional<BackEnd> added_gpu_;
  Shared added_;
  bool added_gpu_has_drawn_ = false;
};

}  // namespace druse::cli
