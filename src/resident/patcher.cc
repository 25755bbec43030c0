#include "resident/patcher.h"

#include <algorithm>
#include <utility>

#include "base/try.h"
#include "resident/patch.wgsl.h"

namespace druse::resident {
namespace {

/// Enough to fill any GPU. The shader loops over what is left.
constexpr std::uint32_t kMostWorkgroups = 8192;

}  // namespace

Patcher::Shader::Shader(gpu::Context& context)
    : pipeline(context.create_compute_pipeline("patch", wgsl::kPatch.text)) {}

Patcher::Patcher(gpu::Context& context) : context_(context), shader_(context.shared<Shader>()) {}

Status Patcher::bind(const Upload& upload, const Arenas& arenas) {
  DRUSE_TRY(shader_->pipeline);
  const std::array ids = {upload.buffer().id(), arenas.records.buffer().id(), arenas.draws.buffer().id(),
                          arenas.geometry.buffer().id(), arenas.jobs.buffer().id()};
  if (std::exchange(bound_ids_, ids) == ids) return {};
  const std::uint64_t readable =
      std::min(upload.buffer().size(), context_.limits().maxStorageBufferBindingSize);
  using Bindings = wgsl::PatchBindings;
  group_ = context_.create_bind_group("patch", context_.layout_of(*shader_->pipeline),
                                      {{Bindings::kUpload, upload.buffer(), 0, readable},
                                       {Bindings::kRecords, arenas.records.buffer()},
                                       {Bindings::kDraws, arenas.draws.buffer()},
                                       {Bindings::kGeometry, arenas.geometry.buffer()},
                                       {Bindings::kJobs, arenas.jobs.buffer()}});
  return {};
}

void Patcher::record(profile::StagedPass& staged, std::uint32_t patches) const {
  if (patches == 0) return;
  gpu::ComputePass& pass = staged.stage("patch");
  pass.set_pipeline(*shader_->pipeline);
  pass.set_bind_group(0, group_);
  pass.dispatch(std::min(wgsl::kPatch.workgroups_for(patches), kMostWorkgroups));
}

}  // namespace druse::resident
