#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "binding.h"
#include "druse/renderer.h"

namespace druse::web {

/// A renderer, and how many views show each scene with it.
struct ViewRenderer {
  Renderer renderer;
  std::map<const Scene*, std::size_t> view_counts = {};
};

/// Views share one renderer, and so its working memory and its copies of scenes, unless they ask for one of
/// their own. `shared` remembers it for as long as one of them lives.
template <typename... Arguments>
std::shared_ptr<ViewRenderer> view_renderer(std::weak_ptr<ViewRenderer>& shared, bool is_private,
                                            const Arguments&... arguments) {
  if (auto held = shared.lock(); held && !is_private) return held;
  auto made = std::make_shared<ViewRenderer>(ViewRenderer{Renderer(arguments...)});
  if (!is_private) shared = made;
  return made;
}

/// From the RenderLimits of src/limits.ts. Those of the module's memory do not apply to a GPU's.
RendererOptions device_options_from(const val& limits, Backend backend);

/// All that Druse keeps for one GPUDevice. It holds next to no GPU memory itself.
class SharedDevice {
 public:
  explicit SharedDevice(Device adopted) : device(std::move(adopted)) {}

  /// As view_renderer().
  std::shared_ptr<ViewRenderer> renderer(const RendererOptions& options, bool is_private);

  Device device;

 private:
  struct ForBackend {
    std::weak_ptr<ViewRenderer> shared;
    /// It never draws. Pipelines stay compiled for as long as a renderer lives.
    std::optional<Renderer> pipeline_keeper;
  };

  std::array<ForBackend, 2> backends_;
};

}  // namespace druse::web
