// The one place that chooses a back end.
#include "renderer/back_ends.h"

#include <utility>

#include "slug/back_end.h"
#include "tile/back_end.h"

namespace druse::renderer {
namespace {

std::shared_ptr<render::BackEnd> create_back_end(const Device& device, const RendererOptions& options) {
  switch (options.backend) {
    case Backend::kSlug: return std::make_shared<slug::BackEnd>(device, options);
    case Backend::kCpu:
    case Backend::kTile: break;
  }
  return std::make_shared<tile::BackEnd>(device, options);
}

}  // namespace

std::shared_ptr<render::Engine> create_engine(const Device& device, const RendererOptions& options) {
  return std::make_shared<render::Engine>(create_back_end(device, options), options);
}

}  // namespace druse::renderer
