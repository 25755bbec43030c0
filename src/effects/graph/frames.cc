// Graph's lifetime, its compilations and its frames.
#include <algorithm>
#include <chrono>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "effects/graph/shaders/resample.wgsl.h"
#include "effects/graph/shaders/to_premultiplied.wgsl.h"
#include "effects/graph/state.h"
#include "effects/graph/wiring.h"
#include "profile/staged_pass.h"

namespace druse::effects {
namespace {

using graph::Failure;
using graph::Pass;
using graph::State;

std::shared_ptr<graph::Shader> conversion(std::string name, std::string_view text) {
  ShaderCode code = {std::move(name), std::string(text)};
  graph::ShaderInterface interface = *graph::read_interface(code);
  return std::make_shared<graph::Shader>(std::move(code), std::move(interface));
}

/// Compiles all that the pass can need, whatever its values become.
Status compile_pass(State& state, const Pass& pass) {
  const Format format = state.next.pictures[pass.writes].shape.format;
  if (pass.shader) return pass.shader->compile(state.context, format);
  FilterKernels& kernels = state.player.kernels(format);
  DRUSE_TRY(kernels.pipeline(Kernel::kProgram));
  for (const fe::Primitive& primitive : pass.filter.primitives) {
    DRUSE_TRY(kernels.pipeline(graph::kernel_of(primitive.operation)));
  }
  return {};
}

Status start_compiling(State& state) {
  state.edited = false;
  auto program = graph::plan_passes(state.nodes, state.output, state.output_shape, state.conversions);
  DRUSE_TRY(program);
  state.next = std::move(*program);
  // Where no thread can be started, the work is deferred to the call that asks for its result.
  state.compilation = std::async(std::launch::async | std::launch::deferred, [&state] {
    graph::assign_slots(state.next, state.options.max_texture_bytes / 2);
    std::vector<Failure> failures;
    for (const Pass& pass : state.next.passes) {
      if (Status compiled = compile_pass(state, pass); !compiled) {
        failures.push_back({pass.shader, std::move(compiled.error())});
      }
    }
    return failures;
  });
  return {};
}

/// After an allocation has failed, so that nothing invalid is kept.
void start_afresh(State& state) {
  state.player.unload();
  state.edited = true;
}

/// Swaps the compiled program in. If a shader failed, its node goes back to the one before, so that the
/// edits made with it still take effect.
Status finish_compiling(State& state) {
  const std::vector<Failure> failures = state.compilation.get();
  graph::Program program = std::exchange(state.next, {});
  bool all_reverted = true;
  for (const Pass& pass : program.passes) {
    const bool failed = std::ranges::contains(failures, pass.shader, &Failure::shader);
    graph::Node* node = pass.shader && !pass.nodes.empty() ? pass.nodes.front().get() : nullptr;
    if (node != nullptr && failures.empty()) node->proven_shader = pass.shader;
    if (!failed) continue;
    if (node == nullptr || !node->proven_shader || node->proven_shader == pass.shader) {
      all_reverted = false;
    } else if (node->shader == pass.shader) {
      node->shader = node->proven_shader;
    }
  }
  if (!failures.empty()) {
    state.edited |= all_reverted;
    return std::unexpected(failures.front().error);
  }
  state.player.load(std::move(program));
  Status loaded = state.context.take_error();
  if (!loaded) start_afresh(state);
  return loaded;
}

/// Moves compilation on without waiting.
Status advance(State& state) {
  if (state.compilation.valid()) {
    if (state.compilation.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) return {};
    DRUSE_TRY(finish_compiling(state));
  }
  return state.edited ? start_compiling(state) : Status();
}

Status prepare_reading(State& state) {
  if (state.reader_pipeline) return {};
  return graph::compile_reader(state.context).transform([&](gpu::ComputePipeline pipeline) {
    state.reader_pipeline = std::move(pipeline);
  });
}

Result<Image> read_surface(State& state, const graph::Surface& surface) {
  DRUSE_TRY(prepare_reading(state));
  graph::Reader reader(state.context, state.reader_pipeline, surface, 1);
  gpu::Encoder encoder(state.context);
  profile::StagedPass passes(encoder, nullptr);
  reader.record(encoder, passes);
  auto submission = state.context.submit(encoder);
  DRUSE_TRY(submission);
  reader.submitted(*submission);
  Image image;
  DRUSE_TRY(reader.collect(image));
  return image;
}

Result<const graph::Surface*> pinned_surface(const State& state, NodeId node) {
  for (const auto& [id, picture] : state.player.program().pins) {
    if (id == node) return &state.player.surface(picture);
  }
  return fail(ErrorCode::kInvalidArgument,
              formatted("node {} is not pinned, or its pin is not compiled yet", node.index));
}

/// Records and submits a frame, and returns how many passes ran.
Result<std::uint32_t> play(State& state, const FrameOptions& options) {
  gpu::Encoder encoder(state.context);
  bool has_work = state.uploaded || options.read_back;
  for (const graph::Picture& picture : state.player.program().pictures) {
    graph::Node* node = picture.holder.get();
    if (node == nullptr || !node->source) continue;
    auto drew = node->source->record(encoder, options.timers);
    DRUSE_TRY(drew);
    node->recorded = *drew;
    node->changed |= *drew;
    has_work |= *drew;
  }

  const double delta_seconds = options.time_seconds - state.last_time_seconds.value_or(options.time_seconds);
  const graph::Clock clock = {static_cast<float>(options.time_seconds), static_cast<float>(delta_seconds),
                              state.frames};
  profile::StagedPass passes(encoder, options.timers);
  auto count = state.player.record(encoder, passes, clock, options.timers);
  DRUSE_TRY(count);
  if (options.read_back) state.reader->record(encoder, passes);
  passes.end();

  if (has_work || *count != 0) {
    if (options.timers != nullptr) options.timers->resolve(encoder.get());
    auto submission = state.context.submit(encoder);
    DRUSE_TRY(submission);
    if (options.read_back) state.reader->submitted(*submission);
    for (const graph::Picture& picture : state.player.program().pictures) {
      graph::Node* node = picture.holder.get();
      if (node != nullptr && std::exchange(node->recorded, false)) node->source->submitted(*submission);
    }
  }
  state.player.settle();
  state.uploaded = false;
  state.last_time_seconds = options.time_seconds;
  ++state.frames;
  return count;
}

}  // namespace

Result<Graph> Graph::create(const Device& device, std::uint32_t width_px, std::uint32_t height_px,
                            const GraphOptions& options) {
  DRUSE_TRY(graph::check_size(device.context(), width_px, height_px));
  auto state =
      std::make_unique<State>(device, graph::Shape{width_px, height_px, options.format}, options,
                              graph::Conversions{conversion("resample", wgsl::kResample.text),
                                                 conversion("premultiply", wgsl::kToPremultiplied.text)});
  DRUSE_TRY(device.context().take_error());
  return Graph(std::move(state));
}

Graph::Graph(std::unique_ptr<State> state) : state_(std::move(state)) {}
Graph::~Graph() = default;
Graph::Graph(Graph&& other) noexcept = default;
Graph& Graph::operator=(Graph&& other) noexcept = default;

const Device& Graph::device() const { return state_->device; }

Status Graph::compile() {
  Status first;
  state_->edited |= state_->player.program().passes.empty() && !state_->compilation.valid();
  while (compiling()) {
    Status step = state_->compilation.valid() ? finish_compiling(*state_) : start_compiling(*state_);
    if (first) first = std::move(step);
  }
  return first;
}

bool Graph::compiling() const { return state_->edited || state_->compilation.valid(); }

Result<FrameReport> Graph::render(const FrameOptions& options) {
  State& state = *state_;
  DRUSE_TRY(state.context.take_error());
  const Counters before = state.context.counters();
  if (options.read_back && uncollected() == kMaxUncollected) {
    return fail(ErrorCode::kLimit,
                formatted("{} frames wait to be read back: collect() one first", uncollected()));
  }
  if (options.read_back && !state.reader) {
    DRUSE_TRY(prepare_reading(state));
    state.reader.emplace(state.context, state.reader_pipeline, state.player.output(), kMaxUncollected);
    Status made = state.context.take_error();
    if (!made) state.reader.reset();
    DRUSE_TRY(made);
  }
  FrameReport report;
  if (state.player.program().passes.empty()) {
    DRUSE_TRY(compile());
  } else if (Status advanced = advance(state); !advanced) {
    report.rejected = std::move(advanced.error());
  }

  if (options.timers != nullptr) options.timers->begin_frame();
  const std::uint64_t failures = state.context.memory().failures();
  const Result<std::uint32_t> count = play(state, options);
  if (!count) {
    for (const graph::Picture& picture : state.player.program().pictures) {
      if (picture.holder && std::exchange(picture.holder->recorded, false))
        picture.holder->source->abandoned();
    }
    if (state.context.memory().failures() != failures) start_afresh(state);
    return std::unexpected(count.error());
  }
  report.passes = *count;
  report.counters = state.context.counters() - before;
  if (options.timers != nullptr) options.timers->end_frame(report.counters);
  return report;
}

WGPUTexture Graph::texture() const { return state_->player.output().texture().get(); }

Result<WGPUTexture> Graph::texture(NodeId pinned) const {
  return pinned_surface(*state_, pinned).transform([](const graph::Surface* surface) {
    return surface->texture().get();
  });
}

Result<Image> Graph::read() { return read_surface(*state_, state_->player.output()); }

Result<Image> Graph::read(NodeId pinned) {
  return pinned_surface(*state_, pinned).and_then([this](const graph::Surface* surface) {
    return read_surface(*state_, *surface);
  });
}

std::size_t Graph::uncollected() const { return state_->reader ? state_->reader->in_flight() : 0; }

Status Graph::collect(Image& image) {
  if (uncollected() == 0) return fail(ErrorCode::kInvalidArgument, "no frame was rendered with read_back");
  return state_->reader->collect(image);
}

std::uint64_t Graph::texture_bytes() const { return state_->player.texture_bytes(); }

}  // namespace druse::effects
