#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "druse/result.h"
#include "gpu/handle.h"
#include "render/tile/layout.h"

namespace druse::render::tile {

/// In the order that they run.
enum class Stage : std::uint8_t {
  kPlace,
  kCull,
  kFlatten,
  kFlattenWide,
  kCut,
  kCount,
  kBackdrop,
  kBin,
  kReserve,
  kAdmit,
  kRank,
  kMerge,
  kScatter,
  kShade,
};
inline constexpr std::size_t kStageCount = 14;

struct CompiledStage {
  std::string_view label;
  std::vector<Resource> resources;  ///< Those that its shader declares.
  gpu::BindGroupLayout layout;
  gpu::ComputePipeline pipeline;
};

/// The pipeline's shaders, each compiled when it is first needed. A device has one set.
class Stages {
 public:
  explicit Stages(gpu::Context& context);

  /// Compiles those that every frame needs, side by side.
  Status prepare();
  Result<const CompiledStage*> get(Stage stage);
  /// patch.wgsl, with a layout of its own.
  const gpu::ComputePipeline& patch() const { return patch_; }
  /// Group 1 of the shade stage: the texture that it writes.
  gpu::BindGroup bind_output(const gpu::TextureView& view);
  /// Stands in for the images or results of a scene that has none.
  const gpu::TextureView& no_pictures() const { return no_pictures_; }

 private:
  Status compile(Stage stage);

  gpu::Context& context_;  ///< Kept alive by the layout.
  gpu::BindGroupLayout output_layout_;
  gpu::TextureView no_pictures_;
  gpu::ComputePipeline patch_;
  std::array<CompiledStage, kStageCount> stages_;
};

}  // namespace druse::render::tile
