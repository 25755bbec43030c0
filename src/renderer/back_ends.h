#pragma once

#include <memory>

#include "render/engine.h"
#include "resident/device_back_end.h"

namespace druse::renderer {

/// An engine with the back end that the options name.
std::shared_ptr<render::Engine> create_engine(const Device& device, const RendererOptions& options);

/// That of an engine from create_engine().
inline resident::DeviceBackEnd& back_end_of(const render::Engine& engine) {
  return static_cast<resident::DeviceBackEnd&>(engine.back_end());
}

}  // namespace druse::renderer
