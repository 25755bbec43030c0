#include "shared_device.h"

#include "druse/browser.h"
#include "picture.h"
#include "values.h"

namespace druse::web {
namespace {

std::unique_ptr<SharedDevice> adopt_device(const val& gpu_device) {
  return std::make_unique<SharedDevice>(checked(browser::adopt_device(gpu_device)));
}

val adapter_name_of(const SharedDevice& shared) { return to_js(shared.device.adapter().name); }
bool is_software(const SharedDevice& shared) {
  return shared.device.adapter().kind == AdapterKind::kSoftware;
}
void note_loss(SharedDevice& shared) { browser::note_loss(shared.device); }
void when_compiled(SharedDevice& shared, const val& callback) {
  browser::when_compiled(shared.device, callback);
}

}  // namespace

RendererOptions device_options_from(const val& limits, Backend backend) {
  const RendererOptions on_cpu = renderer_options_from(limits);
  return {.backend = backend,
          .max_drawing_work = on_cpu.max_drawing_work,
          .max_filter_work = on_cpu.max_filter_work,
          .never_wait = true};
}

std::shared_ptr<ViewRenderer> SharedDevice::renderer(const RendererOptions& options, bool is_private) {
  auto& [shared, pipeline_keeper] = backends_[options.backend == Backend::kSlug ? 1 : 0];
  if (!pipeline_keeper) pipeline_keeper.emplace(device, options);
  return view_renderer(shared, is_private, device, options);
}

EMSCRIPTEN_BINDINGS(shared_device) {
  emscripten::class_<SharedDevice>("SharedDevice")
      .function("adapterName", guarded<adapter_name_of>)
      .function("isSoftware", guarded<is_software>)
      .function("noteLoss", guarded<note_loss>)
      .function("whenCompiled", guarded<when_compiled>);
  emscripten::function("adoptDevice", guarded<adopt_device>);
}

}  // namespace druse::web
