#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "profile/staged_pass.h"
#include "resident/upload.h"

namespace druse::resident {

/// Runs patch.wgsl, which carries the patches of an Upload to the arenas.
class Patcher {
 public:
  explicit Patcher(gpu::Context& context);

  /// Call after Upload::send(). It creates nothing unless a buffer has been replaced.
  [[nodiscard]] Status bind(const Upload& upload, const Arenas& arenas);
  void record(profile::StagedPass& staged, const Upload::Patches& patches) const;

  /// Whoever holds one keeps the device's pipeline compiled.
  struct Shader {
    explicit Shader(gpu::Context& context);

    gpu::BindGroupLayout layout;
    Result<gpu::ComputePipeline> pipeline;
  };

 private:
  gpu::Context& context_;
  std::shared_ptr<Shader> shader_;
  std::array<std::uint64_t, 5> bound_ids_ = {};
  gpu::BindGroup group_;
};

}  // namespace druse::resident
