#include "interposer/replay/thinning.h"

#include <array>
#include <cmath>
#include <cstring>

#include "base/try.h"

namespace druse::interposer {
namespace {

constexpr std::uint32_t kLeastPrimitives = 32;

/// Those of an indexed draw. Any other has no base vertex, and so ends a word sooner.
using IndirectArguments = std::array<std::uint32_t, 5>;
constexpr std::uint64_t kSlotBytes = sizeof(IndirectArguments);

struct PrimitiveLayout {
  std::uint32_t step = 3;    ///< In vertices.
  std::uint32_t shared = 0;  ///< The vertices that a strip needs to begin.
};

PrimitiveLayout layout_of(WGPUPrimitiveTopology topology) {
  switch (topology) {
    case WGPUPrimitiveTopology_PointList: return {1, 0};
    case WGPUPrimitiveTopology_LineList: return {2, 0};
    case WGPUPrimitiveTopology_LineStrip: return {1, 1};
    case WGPUPrimitiveTopology_TriangleStrip: return {1, 2};
    default: return {};
  }
}

std::uint32_t share_of(std::uint32_t items, double density) {
  return static_cast<std::uint32_t>(std::ceil(items * std::clamp(density, 0.0, 1.0)));
}

}  // namespace

std::vector<Draw> thinned(const Draw& draw, WGPUPrimitiveTopology topology, double density,
                          std::uint32_t most_runs) {
  const PrimitiveLayout layout = layout_of(topology);
  const bool by_instance = draw.instances >= kLeastItems;
  const std::uint64_t items =
      by_instance ? draw.instances : (std::max(draw.count, layout.shared) - layout.shared) / layout.step;
  if (!by_instance && items < kLeastPrimitives) return {};

  const std::uint64_t kept = share_of(static_cast<std::uint32_t>(items), density);
  const std::uint64_t run_count = std::clamp<std::uint64_t>(kept, 1, most_runs);
  std::vector<Draw> runs(run_count, draw);
  for (std::uint64_t index = 0; index < run_count; ++index) {
    const auto first = static_cast<std::uint32_t>(items * index / run_count);
    const auto length = static_cast<std::uint32_t>(kept * (index + 1) / run_count - kept * index / run_count);
    Draw& run = runs[index];
    if (by_instance) {
      run.first_instance += first;
      run.instances = length;
    } else {
      // A strip's triangles face the other way from an odd vertex.
      run.first += (layout.shared == 2 ? first & ~1U : first) * layout.step;
      run.count = length * layout.step + layout.shared;
    }
  }
  return runs;
}

Draw token_of(Draw draw) {
  draw.count = std::min(draw.count, 3U);
  draw.instances = std::min(draw.instances, 1U);
  return draw;
}

Status IndirectDraws::read(const Frame& frame) {
  // The first slot is the token's.
  std::uint64_t size = kSlotBytes;
  const auto add = [&](const Command& command) {
    const auto* draw = std::get_if<DrawIndirect>(&command);
    if (draw != nullptr && !draw->multi_draw_count && draws_.try_emplace(draw, size).second)
      size += kSlotBytes;
  };
  for (const auto& submit : frame.submits) {
    for (const Pass* pass : passes_of(*submit)) for_each_command(pass->commands, add);
  }
  arguments_->reference = gpu_.create_buffer(WGPUBufferUsage_Indirect | WGPUBufferUsage_CopyDst, size);
  write(0, {.count = 3, .instances = 1});

  const Result<Bytes> bytes = gpu_.read(size, [&](WGPUCommandEncoder encoder, WGPUBuffer readback) {
    for (const auto& [draw, known] : draws_) {
      if ((draw->buffer->usage & WGPUBufferUsage_MapRead) != 0) continue;
      wgpu.CommandEncoderCopyBufferToBuffer(encoder, draw->buffer->replayed(), draw->offset, readback,
                                            known.offset, draw->indexed ? kSlotBytes : kSlotBytes - 4);
    }
  });
  DRUSE_TRY(bytes);
  for (auto& [draw, known] : draws_) {
    IndirectArguments words;
    std::memcpy(words.data(), bytes->data() + known.offset, kSlotBytes);
    known.arguments = {draw->indexed,
                       words[0],
                       words[1],
                       words[2],
                       static_cast<std::int32_t>(words[3]),
                       words[draw->indexed ? 4 : 3]};
  }
  return {};
}

Draw IndirectDraws::arguments_of(const DrawIndirect& draw) const {
  return draw.multi_draw_count ? Draw{.count = 3, .instances = *draw.multi_draw_count}
                               : draws_.at(&draw).arguments;
}

void IndirectDraws::write(std::uint64_t offset, const Draw& draw) const {
  const IndirectArguments words = {
      draw.count, draw.instances, draw.first,
      draw.indexed ? static_cast<std::uint32_t>(draw.base_vertex) : draw.first_instance, draw.first_instance};
  wgpu.QueueWriteBuffer(gpu_.queue(), arguments_->replayed(), offset, words.data(), kSlotBytes);
}

std::optional<DrawIndirect> IndirectDraws::thinned(const DrawIndirect& draw, WGPUPrimitiveTopology topology,
                                                   double density) const {
  if (draw.multi_draw_count) {
    if (*draw.multi_draw_count < kLeastItems) return std::nullopt;
    DrawIndirect fewer = draw;
    fewer.multi_draw_count = share_of(*draw.multi_draw_count, density);
    return fewer;
  }
  const Known& known = draws_.at(&draw);
  // One run, since a device may not let an indirect draw choose its first instance.
  const std::vector<Draw> runs = interposer::thinned(known.arguments, topology, density, 1);
  if (runs.empty()) return std::nullopt;
  write(known.offset, runs.front());
  return DrawIndirect{draw.indexed, arguments_, known.offset};
}

DrawIndirect IndirectDraws::token_of(const DrawIndirect& draw) const { return {draw.indexed, arguments_, 0}; }

}  // namespace druse::interposer
