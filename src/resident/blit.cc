#include "resident/blit.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/try.h"
#include "gpu/encoder.h"
#include "resident/blit.layout.h"
#include "resident/blit.wgsl.h"

namespace druse::resident {
namespace {

const gpu::ShaderSource& blit_shader(bool linear, bool straight) {
  if (linear) return straight ? wgsl::kBlitLinearStraight : wgsl::kBlitLinearPremultiplied;
  return straight ? wgsl::kBlitSrgbStraight : wgsl::kBlitSrgbPremultiplied;
}

/// Nothing for a format that is not supported.
std::optional<bool> takes_linear_color(WGPUTextureFormat format) {
  switch (format) {
    case WGPUTextureFormat_RGBA8Unorm:
    case WGPUTextureFormat_BGRA8Unorm:
    case WGPUTextureFormat_RGB10A2Unorm: return false;
    case WGPUTextureFormat_RGBA8UnormSrgb:
    case WGPUTextureFormat_BGRA8UnormSrgb:
    case WGPUTextureFormat_RGBA16Float: return true;
    default: return std::nullopt;
  }
}

/// The first pixel and the number of pixels that a side covers of one that starts at 0.
std::pair<std::uint32_t, std::uint32_t> overlap(std::int64_t start, std::int64_t length, std::int64_t limit) {
  const std::int64_t first = std::clamp<std::int64_t>(start, 0, limit);
  return {static_cast<std::uint32_t>(first),
          static_cast<std::uint32_t>(std::clamp(start + length, first, limit) - first)};
}

}  // namespace

struct Blitter::Pipelines {
  explicit Pipelines(gpu::Context& device)
      : context(device),
        layout(device.create_bind_group_layout("blit", wgsl::kBlitSrgbPremultiplied.groups[0],
                                               WGPUShaderStage_Fragment)) {}

  Result<const gpu::RenderPipeline*> get(WGPUTextureFormat format, BlitMode mode) {
    if (const auto found = compiled.find({format, mode}); found != compiled.end()) return &found->second;
    const std::optional<bool> linear = takes_linear_color(format);
    if (!linear) {
      return fail(ErrorCode::kUnsupported,
                  "a host's texture must be RGBA8 or BGRA8, sRGB or not, RGB10A2Unorm or RGBA16Float");
    }
    const std::string_view text = blit_shader(*linear, mode == BlitMode::kReplaceStraight).text;
    auto pipeline = context.create_render_pipeline(
        "blit", text, {.layouts = {layout.get()}, .format = format, .blend = mode == BlitMode::kOver});
    DRUSE_TRY(pipeline);
    return &(compiled[{format, mode}] = std::move(*pipeline));
  }

  gpu::Context& context;  ///< Kept alive by the layout.
  gpu::BindGroupLayout layout;
  std::map<std::pair<WGPUTextureFormat, BlitMode>, gpu::RenderPipeline> compiled;
};

Blitter::Blitter(gpu::Context& context, const gpu::ViewedTexture& source)
    : context_(context),
      source_(source.texture),
      pipelines_(context.shared<Pipelines>()),
      group_(context.create_bind_group("blit", pipelines_->layout,
                                       {{wgsl::BlitBindings::kPicture, source.view}})) {}

Status Blitter::record(WGPUCommandEncoder encoder, const HostTexture& destination,
                       const BlitOptions& options) {
  if (encoder == nullptr || destination.view == nullptr || destination.width_px == 0 ||
      destination.height_px == 0) {
    return fail(ErrorCode::kInvalidArgument, "a blit needs an encoder, and a texture's view and size");
  }
  const auto pipeline = pipelines_->get(destination.format, options.mode);
  DRUSE_TRY(pipeline);
  DRUSE_TRY(context_.take_error());
  const auto [x, width] = overlap(options.x_px, source_.width(), destination.width_px);
  const auto [y, height] = overlap(options.y_px, source_.height(), destination.height_px);
  if (width == 0 || height == 0) return {};

  gpu::ColorAttachment attachment = {destination.view};
  // Pixels that will all be replaced need not be loaded.
  if (options.mode != BlitMode::kOver && width == destination.width_px && height == destination.height_px) {
    attachment.clear = WGPUColor{};
  }
  gpu::Encoder commands(context_, encoder);
  gpu::RenderPass pass = commands.begin_render_pass("blit", attachment);
  pass.set_pipeline(**pipeline);
  pass.set_bind_group(0, group_);
  pass.set_scissor({x, y, width, height});
  pass.draw(3, 1, 3 * static_cast<std::uint32_t>(options.x_px + kBlitOriginBias),
            static_cast<std::uint32_t>(options.y_px + kBlitOriginBias));
  return {};
}

}  // namespace druse::resident
