#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "gpu/pool.h"
#include "profile/staged_pass.h"
#include "slug/pipelines.h"
#include "slug/work.h"

namespace druse::slug {

/// Records a stretch of the plan's instances as one draw call.
void draw_instances(gpu::RenderPass& pass, const Plan& plan, std::uint32_t first, std::uint32_t end);

/// A pool of textures for layers, one for each level of nesting, which all the layers of that level use in
/// turn. They share one grid of pixels, so a layer is never resampled and the view decides no allocation.
class LayerStack {
 public:
  /// What the passes of a frame have in common.
  struct Recording {
    gpu::Encoder& encoder;
    profile::PassTimers* timers = nullptr;
    std::string_view label;
    const Plan& plan;
    const gpu::BindGroup& scene;
    std::uint32_t uniform_offset = 0;
  };

  LayerStack(gpu::Context& context, Pipelines& pipelines) : context_(context), pipelines_(pipelines) {}

  /// Makes room for a base and `levels` above it. With `base` that is the caller's, and has this size.
  [[nodiscard]] Status fit(const Plan& plan, std::uint32_t width, std::uint32_t height, std::uint32_t levels,
                           const gpu::Buffer& uniforms, const gpu::Buffer& records,
                           const gpu::ViewedTexture* base = nullptr);
  std::uint64_t bytes() const;
  /// For the programs that read the base.
  const gpu::BindGroup& base_group() const { return levels_.front().group; }

  /// Then come any number of calls to paint(), and end().
  void begin(const Recording& recording, bool clears_base);
  void paint(const Content& content, const WorkMeter& meter, const filter::PixelRect& box);
  void end();

 private:
  struct Level {
    gpu::ViewedTexture pixels;
    gpu::BindGroup group;  ///< It, and the level above as a backdrop.
    /// If the plan has seamless fills, passes draw into this, and resolve it into `pixels`.
    gpu::ViewedTexture samples;
  };

  const gpu::ViewedTexture& pixels(std::uint32_t level) const {
    return level == 0 && base_ != nullptr ? *base_ : levels_[level].pixels;
  }
  [[nodiscard]] Status find_programs(const Plan& plan, bool has_layers);
  gpu::ViewedTexture create_layer(const gpu::TextureSpec& spec);
  void add_work(double work);
  void open_pass(std::uint32_t level, bool clear);
  gpu::RenderPass& pass_for(Program program, std::uint32_t level, const filter::PixelRect& box);
  void paint(const Content& content, const WorkMeter& meter, const filter::PixelRect& box,
             std::uint32_t level, Program paths);
  void composite(const Layer& layer, const filter::PixelRect& box, std::uint32_t level, bool is_in_clip);
  Program colored_paths() const { return sample_count_ > 1 ? Program::kSampledPaths : Program::kPaths; }

  gpu::Context& context_;
  Pipelines& pipelines_;
  std::array<const gpu::RenderPipeline*, kProgramCount> programs_ = {};
  std::vector<Level> levels_;
  const gpu::ViewedTexture* base_ = nullptr;
  gpu::TextureSpec spec_;
  std::uint32_t sample_count_ = 1;
  std::array<std::uint64_t, 2> bound_ids_ = {};

  const Recording* recording_ = nullptr;
  std::optional<gpu::RenderPass> pass_;
  std::uint32_t pass_level_ = 0;
};

}  // namespace druse::slug
