// Devices in a build with no WebGPU. A program links as it does to any other, and is told when it asks for
// one.
#include <utility>

#include "druse/runtime_directory.h"
#include "renderer/scene_source.h"
#include "renderer/services.h"
#include "renderer/target_read.h"

namespace druse {
namespace {

std::unexpected<Error> no_webgpu() {
  return fail(ErrorCode::kNoAdapter, "this build of Druse has no WebGPU, and draws only on the CPU");
}

}  // namespace

class Device::Request final : public detail::Task<Device> {
 public:
  Result<std::optional<Device>> advance() override { return no_webgpu(); }
  void wait() override {}
};

bool may_have_gpu() { return false; }
std::vector<AdapterInfo> list_adapters() { return {}; }
ScopedRuntimeDirectory::ScopedRuntimeDirectory() = default;
// NOLINTNEXTLINE(modernize-use-equals-default): with WebGPU it is not trivial.
ScopedRuntimeDirectory::~ScopedRuntimeDirectory() {}

Result<Device> Device::create(const DeviceOptions& /*options*/) { return no_webgpu(); }
Result<Device> Device::adopt(WGPUDevice /*device*/, WGPUAdapter /*adapter*/) { return no_webgpu(); }
Pending<Device> Device::request(const DeviceOptions& /*options*/) {
  return Pending<Device>(std::make_unique<Request>());
}

WGPUTexture Target::texture() const { return nullptr; }
Status Target::blit(WGPUCommandEncoder /*encoder*/, const HostTexture& /*destination*/,
                    const BlitOptions& /*options*/) const {
  return no_webgpu();
}

// The rest need a Device or a texture, and none can exist.

std::string_view to_string(AdapterKind /*kind*/) { return "unknown"; }
const AdapterInfo& Device::adapter() const { std::unreachable(); }
Counters Device::counters() const { std::unreachable(); }
bool Device::is_lost() const { std::unreachable(); }
WGPUDevice Device::handle() const { std::unreachable(); }
WGPUQueue Device::queue() const { std::unreachable(); }

Result<Target> Target::create(const Device& /*device*/, std::uint32_t /*width_px*/,
                              std::uint32_t /*height_px*/) {
  return no_webgpu();
}
Result<Target> Target::adopt(const Device& /*device*/, WGPUTexture /*texture*/) { return no_webgpu(); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): with WebGPU the engine is kept.
std::shared_ptr<render::SceneSource> render::create_texture_scene_source(std::shared_ptr<Engine> /*engine*/,
                                                                         scene::Store& /*store*/,
                                                                         Target /*target*/) {
  std::unreachable();
}

namespace renderer {

std::unique_ptr<Services> create_device_services(const Device& /*device*/,
                                                 const RendererOptions& /*options*/) {
  std::unreachable();
}
Pending<Image> start_texture_read(const std::shared_ptr<render::Surface>& /*surface*/) { std::unreachable(); }
Result<Color> read_texture_pixel(const std::shared_ptr<render::Surface>& /*surface*/, std::uint32_t /*x*/,
                                 std::uint32_t /*y*/) {
  std::unreachable();
}

}  // namespace renderer
}  // namespace druse
