#include "interposer/replay/layers.h"

#include <map>
#include <numeric>

#include "base/try.h"
#include "interposer/replay/encode.h"
#include "interposer/replay/picture.h"
#include "interposer/replay/variation.h"

namespace druse::interposer {
namespace {

constexpr std::size_t kMostCounted = 16;

WGPUStringView view_of(const std::string& text) {
  return {text.empty() ? nullptr : text.data(), text.empty() ? WGPU_STRLEN : text.size()};
}

std::vector<WGPUConstantEntry> constants_of(const ShaderStage& stage) {
  std::vector<WGPUConstantEntry> constants;
  constants.reserve(stage.constants.size());
  for (const auto& [key, value] : stage.constants) constants.push_back({nullptr, view_of(key), value});
  return constants;
}

/// It keeps the fragment stage, without its targets, so that an automatic layout has the same bindings.
std::shared_ptr<Pipeline> counting_copy(const Gpu& gpu, const RenderState& state) {
  std::vector<ChainedArray<WGPUVertexAttribute>> attributes(state.buffers.size());
  ChainedArray<WGPUVertexBufferLayout> buffers;
  for (std::size_t index = 0; index < state.buffers.size(); ++index) {
    for (const WGPUVertexAttribute& attribute : state.buffers[index].attributes)
      attributes[index].add(attribute);
    WGPUVertexBufferLayout layout = state.buffers[index].layout;
    layout.attributes = attributes[index].pointer();
    buffers.add(layout);
  }
  const std::vector<WGPUConstantEntry> vertex_constants = constants_of(state.vertex);
  const std::vector<WGPUConstantEntry> fragment_constants = constants_of(state.fragment);
  const WGPUFragmentState fragment = {nullptr, state.fragment.module.get(),
                                      view_of(state.fragment.entry_point), fragment_constants.size(),
                                      fragment_constants.data()};
  const WGPUStencilFaceState increment = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                          WGPUStencilOperation_Keep, WGPUStencilOperation_IncrementClamp};
  const WGPUDepthStencilState stencil = {.format = abi.depth24_plus_stencil8,
                                         .depthWriteEnabled = WGPUOptionalBool_False,
                                         .depthCompare = WGPUCompareFunction_Always,
                                         .stencilFront = increment,
                                         .stencilBack = increment,
                                         .stencilReadMask = 0xFF,
                                         .stencilWriteMask = 0xFF};
  const WGPURenderPipelineDescriptor descriptor = {
      .layout = state.layout.get(),
      .vertex = {nullptr, state.vertex.module.get(), view_of(state.vertex.entry_point),
                 vertex_constants.size(), vertex_constants.data(), state.buffers.size(), buffers.pointer()},
      .primitive = state.primitive,
      .depthStencil = &stencil,
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = state.fragment.module ? &fragment : nullptr};
  auto copy = std::make_shared<Pipeline>();
  copy->render = own(wgpu.DeviceCreateRenderPipeline(gpu.device(), &descriptor), wgpu.RenderPipelineRelease);
  return copy;
}

/// An automatic layout fits only its own pipeline's bind groups. Those that the copy has no place for, or
/// that were left by another pipeline, are dropped.
void bind_again(Gpu& gpu, const Pipeline& copy, Commands& commands) {
  std::map<std::pair<std::uint32_t, std::shared_ptr<BindGroup>>, std::shared_ptr<BindGroup>> remade;
  for (Command& command : commands) {
    auto* set = std::get_if<SetBindGroup>(&command);
    if (set == nullptr || !set->group) continue;
    const auto [known, is_new] = remade.try_emplace({set->index, set->group});
    if (is_new) {
      const auto layout = own(wgpu.RenderPipelineGetBindGroupLayout(copy.render.get(), set->index),
                              wgpu.BindGroupLayoutRelease);
      auto group = std::make_shared<BindGroup>();
      group->reference = bind_replayed(gpu, *set->group, layout.get());
      if (!gpu.discard_error()) known->second = std::move(group);
    }
    set->group = known->second;
  }
  std::erase_if(commands, [](const Command& command) {
    const auto* set = std::get_if<SetBindGroup>(&command);
    return set != nullptr && !set->group;
  });
}

std::shared_ptr<View> create_stencil(const Gpu& gpu, const View& like) {
  auto view = std::make_shared<View>();
  Texture& texture = *view->texture;
  texture.descriptor = {.usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc,
                        .dimension = WGPUTextureDimension_2D,
                        .size = {like.width_px(), like.height_px(), 1},
                        .format = abi.depth24_plus_stencil8,
                        .mipLevelCount = 1,
                        .sampleCount = 1};
  texture.reference = own(wgpu.DeviceCreateTexture(gpu.device(), &texture.descriptor), wgpu.TextureRelease);
  view->reference = own(wgpu.TextureCreateView(texture.reference.get(), nullptr), wgpu.TextureViewRelease);
  return view;
}

Result<double> layers_of(Gpu& gpu, const Pass& pass, const Pipeline& pipeline) {
  const std::shared_ptr<Pipeline> copy = counting_copy(gpu, pipeline.render_state);
  DRUSE_TRY(gpu.check());
  Commands commands = draws_with(pipeline, pass);
  if (!pipeline.render_state.layout) bind_again(gpu, *copy, commands);
  commands.insert(commands.begin(), SetPipeline{copy});
  const Pass counting = {.depth_attachment = {.depthLoadOp = WGPULoadOp_Clear,
                                              .depthStoreOp = WGPUStoreOp_Store,
                                              .stencilLoadOp = WGPULoadOp_Clear,
                                              .stencilStoreOp = WGPUStoreOp_Store},
                         .depth_view = create_stencil(gpu, *pass.target())};
  DRUSE_TRY(
      gpu.run([&](WGPUCommandEncoder encoder) { encode_pass(encoder, counting, commands, std::nullopt); }));
  return read_texels(gpu, *counting.depth_view, WGPUTextureAspect_StencilOnly, 1)
      .transform([](const Bytes& counts) {
        const auto covered = std::ranges::count_if(counts, [](std::uint8_t count) { return count != 0; });
        return covered != 0
                   ? std::accumulate(counts.begin(), counts.end(), 0.0) / static_cast<double>(covered)
                   : 0;
      });
}

/// The vertices of each of a pass's elements that a lower density thins.
std::map<const Pipeline*, double> thinned_vertices(const FramePass& pass, const IndirectDraws& indirect) {
  std::map<const Pipeline*, double> vertices;
  std::map<const Pipeline*, bool> is_thinned;
  for (const FramePass::Element& element : pass.elements)
    is_thinned[element.pipeline] = element.draws >= kLeastItems;
  const Pipeline* pipeline = nullptr;
  for_each_command(pass.pass->commands, [&](const Command& command) {
    if (const auto* set = std::get_if<SetPipeline>(&command)) pipeline = set->pipeline.get();
    if (!is_work(command)) return;
    const auto* direct = std::get_if<Draw>(&command);
    const Draw draw = direct != nullptr ? *direct : indirect.arguments_of(std::get<DrawIndirect>(command));
    vertices[pipeline] += 1.0 * draw.count * draw.instances;
    is_thinned[pipeline] |= !thinned(draw, pipeline->topology(), 1, 1).empty();
  });
  std::erase_if(vertices, [&](const auto& entry) { return !is_thinned[entry.first]; });
  return vertices;
}

}  // namespace

void count_layers(profile::Survey& survey, const std::vector<FramePass>& passes, Gpu& gpu,
                  const IndirectDraws& indirect) {
  struct Candidate {
    double vertices = 0;
    const Pass* pass = nullptr;
    FramePass::Element element;
  };
  std::vector<Candidate> candidates;
  for (const FramePass& pass : passes) {
    if (pass.pass->is_compute) continue;
    const std::map<const Pipeline*, double> vertices = thinned_vertices(pass, indirect);
    for (const FramePass::Element& element : pass.elements) {
      if (vertices.contains(element.pipeline))
        candidates.push_back({vertices.at(element.pipeline), pass.pass, element});
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::vertices);
  candidates.resize(std::min(candidates.size(), kMostCounted));
  for (const auto& [vertices, pass, element] : candidates) {
    survey.elements[element.index].layers_per_pixel = layers_of(gpu, *pass, *element.pipeline).value_or(0);
    // A pipeline that cannot be copied only goes uncounted.
    gpu.discard_error();
  }
}

}  // namespace druse::interposer
