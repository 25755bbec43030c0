#include "slug/layer_stack.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "slug/layer.wgsl.h"

namespace druse::slug {
namespace {

using filter::PixelRect;

constexpr std::uint32_t kMostLevels = 1024;
constexpr std::uint64_t kMostBytes = 2U << 30U;

gpu::TextureRegion region_of(const PixelRect& box) {
  return {static_cast<std::uint32_t>(box.left), static_cast<std::uint32_t>(box.top),
          static_cast<std::uint32_t>(box.width()), static_cast<std::uint32_t>(box.height())};
}

}  // namespace

void draw_instances(gpu::RenderPass& pass, const Plan& plan, std::uint32_t first, std::uint32_t end) {
  pass.draw(kHullVertices, end - first, 0, plan.instance_offset() + first);
}

Status LayerStack::fit(std::uint32_t width, std::uint32_t height, std::uint32_t levels,
                       const gpu::Buffer& uniforms, const gpu::Buffer& records,
                       const gpu::ViewedTexture* base) {
  const gpu::TextureSpec spec = {.width = width,
                                 .height = height,
                                 .usage = WGPUTextureUsage_TextureBinding |
                                          WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc |
                                          WGPUTextureUsage_CopyDst};
  const std::uint64_t most = std::min<std::uint64_t>(kMostLevels, kMostBytes / gpu::size_in_bytes(spec) - 1);
  if (levels > most) {
    return fail(ErrorCode::kLimit,
                formatted("isolated groups nest {} deep, past the slug back end's limit of {} "
                          "at this size; the default back end needs no layers",
                          levels, most));
  }
  for (const Program program : {Program::kPaths, Program::kComposite, Program::kMask}) {
    if (program != Program::kPaths && levels == 0) break;
    const auto pipeline = pipelines_.get(program);
    DRUSE_TRY(pipeline);
    programs_[std::to_underlying(program)] = *pipeline;
  }

  base_ = base;
  if (std::exchange(spec_, spec) != spec) levels_.clear();
  const std::array ids = {uniforms.id(), records.id()};
  if (std::exchange(bound_ids_, ids) == ids && levels < levels_.size()) return {};
  levels_.resize(std::max<std::size_t>(levels_.size(), levels + 1));
  for (std::size_t level = levels_.size(); level-- > (base != nullptr ? 1 : 0);) {
    auto& [own, group] = levels_[level];
    if (!own.texture) {
      own.texture = context_.create_texture("layer", spec);
      own.view = context_.create_view(own.texture);
    }
    using Bindings = wgsl::LayerBindings;
    group = context_.create_bind_group(
        "layer", pipelines_.layer_layout(),
        {{Bindings::kConfig, uniforms, 0, sizeof(PassUniform)},
         {Bindings::kRecords, records},
         {Bindings::kLayer, own.view},
         {Bindings::kBackdrop, levels_[std::min(level + 1, levels_.size() - 1)].pixels.view}});
  }
  return {};
}

std::uint64_t LayerStack::bytes() const {
  return levels_.empty() ? 0 : (levels_.size() - (base_ != nullptr ? 1 : 0)) * gpu::size_in_bytes(spec_);
}

void LayerStack::begin(const Recording& recording, bool clears_base) {
  recording_ = &recording;
  open_pass(0, clears_base);
}

void LayerStack::end() {
  pass_.reset();
  recording_ = nullptr;
}

void LayerStack::open_pass(std::uint32_t level, bool clear) {
  pass_.reset();
  pass_.emplace(recording_->encoder.begin_render_pass(
      recording_->label, {pixels(level).view.get(), clear ? std::optional(WGPUColor{}) : std::nullopt},
      profile::timestamps_for(recording_->timers, recording_->label)));
  pass_level_ = level;
}

gpu::RenderPass& LayerStack::pass_for(Program program, std::uint32_t level, const PixelRect& box) {
  if (!pass_ || pass_level_ != level) open_pass(level, false);
  pass_->set_pipeline(*programs_[std::to_underlying(program)]);
  pass_->set_bind_group(0, program == Program::kPaths ? recording_->scene : levels_[level + 1].group,
                        {recording_->uniform_offset});
  pass_->set_scissor(region_of(box));
  return *pass_;
}

void LayerStack::add_work(double work) {
  if (recording_->encoder.must_split_for(static_cast<std::uint64_t>(work))) pass_.reset();
  recording_->encoder.add_work(static_cast<std::uint64_t>(work));
}

void LayerStack::paint(const Content& content, const WorkMeter& meter, const PixelRect& box) {
  paint(content, meter, box, 0);
}

void LayerStack::paint(const Content& content, const WorkMeter& meter, const PixelRect& box,
                       std::uint32_t level) {
  std::uint32_t next = content.first_instance;
  const auto draw_until = [&](std::uint32_t end) {
    while (next < end) {
      const WorkMeter::Run run = meter.next_run(next, end);
      add_work(run.work);
      draw_instances(pass_for(Program::kPaths, level, box), recording_->plan, std::exchange(next, run.end),
                     run.end);
    }
  };
  for (std::uint32_t index = content.first_layer; index < content.end_layer;) {
    const Layer& layer = recording_->plan.layers()[index++];
    if (layer.kind == Layer::Kind::kUnneeded) continue;
    // Layers nest, and are listed in the order in which they open.
    assert(next <= layer.content.first_instance && layer.content.end_instance <= content.end_instance);
    draw_until(layer.content.first_instance);
    next = layer.content.end_instance;
    index = layer.content.end_layer;
    const PixelRect inner = meter.pixels_of(layer, box);
    if (inner.empty()) continue;
    add_work(WorkMeter::layer_work(inner, 1.0 * spec_.width * spec_.height));
    open_pass(level + 1, true);
    paint(layer.content, meter, inner, level + 1);
    composite(layer, inner, level);
  }
  draw_until(content.end_instance);
}

void LayerStack::composite(const Layer& layer, const PixelRect& box, std::uint32_t level) {
  if (layer.kind == Layer::Kind::kBlend) {
    pass_.reset();
    recording_->encoder.copy_texture(pixels(level).texture, region_of(box), pixels(level + 2).texture,
                                     region_of(box));
  }
  // The instance's index carries the node's address.
  pass_for(layer.kind == Layer::Kind::kMask ? Program::kMask : Program::kComposite, level, box)
      .draw(4, 1, 0, layer.node_record);
}

}  // namespace druse::slug
