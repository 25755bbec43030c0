// The objects' lifetimes.
#include "gpu/wasm/objects.h"

#include <tuple>

namespace druse::gpu::js {

void Counted::release() {
  if (--references == 0) delete this;
}

Value Child::hold(Counted* used) {
  if (used != nullptr && (held.empty() || held.back().get() != used)) held.emplace_back(used);
  return js_of(used);
}

val Child::call(const char* method, WGPUDeviceImpl::Arguments arguments) const {
  return device->call(js, method, arguments);
}

Allocation::~Allocation() {
  if (!is_the_pages) std::ignore = try_call(js, "destroy");
}

Recorder::~Recorder() {
  // The page may be about to submit.
  if (is_the_pages && !held.empty()) after_this_script([used = std::move(held)](const Outcome&) {});
}

}  // namespace druse::gpu::js

#define DRUSE_ADD_REF(name) \
  void wgpu##name##AddRef(WGPU##name object) { ++object->references; }
#define DRUSE_RELEASE(name) \
  void wgpu##name##Release(WGPU##name object) { object->release(); }

DRUSE_ADD_REF(CommandEncoder)
DRUSE_ADD_REF(Device)
DRUSE_ADD_REF(Instance)
DRUSE_ADD_REF(Texture)

DRUSE_RELEASE(Adapter)
DRUSE_RELEASE(BindGroup)
DRUSE_RELEASE(BindGroupLayout)
DRUSE_RELEASE(Buffer)
DRUSE_RELEASE(CommandBuffer)
DRUSE_RELEASE(CommandEncoder)
DRUSE_RELEASE(ComputePassEncoder)
DRUSE_RELEASE(ComputePipeline)
DRUSE_RELEASE(Device)
DRUSE_RELEASE(Instance)
DRUSE_RELEASE(PipelineLayout)
DRUSE_RELEASE(QuerySet)
DRUSE_RELEASE(Queue)
DRUSE_RELEASE(RenderPassEncoder)
DRUSE_RELEASE(RenderPipeline)
DRUSE_RELEASE(Sampler)
DRUSE_RELEASE(ShaderModule)
DRUSE_RELEASE(Texture)
DRUSE_RELEASE(TextureView)

#undef DRUSE_ADD_REF
#undef DRUSE_RELEASE
