#include "resident/patcher.h"

#include <algorithm>
#include <utility>

#include "base/try.h"
#include "resident/patch.layout.h"
#include "resident/patch.wgsl.h"

namespace druse::resident {
namespace {

/// Enough to fill any GPU. The shader loops over what is left.
constexpr std::uint32_t kMostWorkgroups = 8192;

}  // namespace

Patcher::Shader::Shader(gpu::Context& context)
    : layout(context.create_bind_group_layout("patch", wgsl::kPatch.groups[0])),
      pipeline(context.create_compute_pipeline("patch", wgsl::kPatch.text, {.layouts = {layout.get()}})) {}

Patcher::Patcher(gpu::Context& context) : context_(context), shader_(context.shared<Shader>()) {}

Status Patcher::bind(const Upload& upload, const Arenas& arenas) {
  DRUSE_TRY(shader_->pipeline);
  const std::array ids = {upload.buffer().id(), arenas.records.buffer().id(), arenas.draws.buffer().id(),
                          arenas.geometry.buffer().id(), arenas.jobs.buffer().id()};
  if (std::exchange(bound_ids_, ids) == ids) return {};
  const std::uint64_t readable =
      std::min(upload.buffer().size(), context_.limits().maxStorageBufferBindingSize);
  using Bindings = wgsl::PatchBindings;
  group_ = context_.create_bind_group("patch", shader_->layout,
                                      {{Bindings::kUpload, upload.buffer(), 0, readable},
                                       {Bindings::kRecords, arenas.records.buffer()},
                                       {Bindings::kDraws, arenas.draws.buffer()},
                                       {Bindings::kGeometry, arenas.geometry.buffer()},
                                       {Bindings::kJobs, arenas.jobs.buffer()},
                                       {Bindings::kTable, upload.buffer(), 0, sizeof(PatchTable)}});
  return {};
}

void Patcher::record(profile::StagedPass& staged, const Upload::Patches& patches) const {
  if (patches.count == 0) return;
  gpu::ComputePass& pass = staged.stage("patch");
  pass.set_pipeline(*shader_->pipeline);
  pass.set_bind_group(0, group_, {patches.table_offset});
  pass.dispatch(std::min(wgsl::kPatch.workgroups_for(patches.count), kMostWorkgroups));
}

}  // namespace druse::resident
