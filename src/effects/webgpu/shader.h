#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "effects/graph/program.h"
#include "effects/graph/shaders/clock.layout.h"
#include "effects/webgpu/surface.h"
#include "gpu/encoder.h"

namespace druse::effects::graph {

/// Uniforms start at multiples of this in the arena.
inline constexpr std::uint32_t kUniformAlignment = 256;

struct ShaderResources {
  const gpu::Buffer& arena;
  std::uint32_t uniform_offset = 0;  ///< Of the resolution. The parameters take the next aligned place.
  const gpu::Sampler& clamp_sampler;
  const gpu::Sampler& repeat_sampler;
  std::span<const gpu::TextureView* const> inputs;  ///< One for each input that the shader names.
  const gpu::TextureView& output;
};

/// A shader with its pipelines.
class DeviceShader final : public Shader {
 public:
  DeviceShader(ShaderCode code, ShaderInterface interface)
      : Shader(std::move(interface)), code_(std::move(code)) {}

  /// What a pass takes of the arena.
  std::uint32_t uniform_bytes() const;

  /// Does nothing the second time. Another thread may be using the other format meanwhile.
  [[nodiscard]] Status compile(gpu::Context& context, Format format);
  /// Why it did not compile after all, if WebGPU said so late. The format is then not compiled. Call it once
  /// the errors of compile() are answered.
  std::optional<Error> take_late_error(Format format);

  // These need the format compiled.
  gpu::BindGroup bind(gpu::Context& context, Format format, const ShaderResources& resources) const;
  void dispatch(gpu::ComputePass& pass, const gpu::BindGroup& group, const Shape& shape) const;
  void draw(gpu::RenderPass& pass, const gpu::BindGroup& group, Format format) const;

 private:
  struct Compiled {
    gpu::BindGroupLayout layout;
    gpu::ComputePipeline compute;
    gpu::RenderPipeline render;
    std::shared_ptr<std::optional<Error>> late_error;
  };

  Error located(Error error) const;

  ShaderCode code_;
  std::array<Compiled, 2> compiled_;  ///< By format.
};

inline DeviceShader& shader_of(const Pass& pass) { return static_cast<DeviceShader&>(*pass.shader); }

}  // namespace druse::effects::graph
