// Graph's lifetime and its frames.
#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "effects/graph/compilation.h"
#include "effects/graph/shaders/resample.wgsl.h"
#include "effects/graph/shaders/to_premultiplied.wgsl.h"
#include "effects/graph/state.h"
#include "profile/staged_pass.h"

namespace druse::effects {
namespace {

using graph::State;

std::shared_ptr<graph::Shader> conversion(std::string name, std::string_view text) {
  ShaderCode code = {std::move(name), std::string(text)};
  graph::ShaderInterface interface = *graph::read_interface(code);
  return std::make_shared<graph::Shader>(std::move(code), std::move(interface));
}

Result<const gpu::ComputePipeline*> reader_pipeline(State& state, Format format) {
  gpu::ComputePipeline& kept = state.reader_pipelines[std::to_underlying(format)];
  if (kept) return &kept;
  return graph::compile_reader(state.context, format).transform([&](gpu::ComputePipeline pipeline) {
    return &(kept = std::move(pipeline));
  });
}

std::size_t uncollected_of(const State& state) { return state.reader ? state.reader->in_flight() : 0; }

Status check_uncollected(const State& state, bool deep = false) {
  if (deep != state.options.deep_read_back)
    return fail(ErrorCode::kInvalidArgument,
                "collect_deep() goes with GraphOptions::deep_read_back, and only that");
  if (uncollected_of(state) != 0) return {};
  return fail(ErrorCode::kInvalidArgument, "no frame was rendered with read_back");
}

Result<const graph::Surface*> pinned_surface(const State& state, NodeId node) {
  for (const auto& [id, resource] : state.player.program().pins) {
    if (id == node) return &state.player.surface(resource);
  }
  return fail(ErrorCode::kInvalidArgument,
              formatted("node {} is not pinned, or its pin is not compiled yet", node.index));
}

/// Calls `use` with each running node that has a Source, until one call fails.
template <typename Use>
Status for_each_source(State& state, const Use& use) {
  for (const graph::Resource& resource : state.player.program().resources) {
    if (resource.holder && resource.holder->source) DRUSE_TRY(use(*resource.holder));
  }
  return {};
}

/// Tells the sources that drew in a frame what became of it.
void settle_sources(State& state, std::optional<gpu::SubmissionIndex> submission) {
  for (const graph::Resource& resource : state.player.program().resources) {
    if (!resource.holder || !std::exchange(resource.holder->recorded, false)) continue;
    submission ? resource.holder->source->submitted(*submission) : resource.holder->source->abandoned();
  }
}

/// Records the passes that are out of date behind what the encoder holds, and submits unless there is no
/// work.
Result<std::uint32_t> run_passes(State& state, gpu::Encoder& encoder, const graph::Clock& clock,
                                 const FrameOptions& options, bool has_work) {
  profile::StagedPass passes(encoder, options.timers);
  auto count = state.player.record(encoder, passes, clock, options.timers);
  DRUSE_TRY(count);
  if (options.read_back) state.reader->record(encoder, passes);
  passes.end();

  if (has_work || state.uploaded || options.read_back || *count != 0) {
    if (options.timers != nullptr) options.timers->resolve(encoder.get());
    auto submission = state.context.submit(encoder);
    DRUSE_TRY(submission);
    if (options.read_back) state.reader->submitted(*submission);
    settle_sources(state, *submission);
  }
  state.player.settle();
  state.uploaded = state.is_stale = false;
  state.failure.reset();
  return count;
}

/// Records and submits a frame.
Status play(State& state, const FrameOptions& options, FrameReport& report) {
  gpu::Encoder encoder(state.context);
  bool has_work = false;
  DRUSE_TRY(for_each_source(state, [&](graph::Node& node) {
    // What has been read back cannot be drawn again.
    return node.source->record(encoder, options.timers, options.read_back)
        .transform([&](Source::Update update) {
          node.recorded = update.has_changed;
          node.changed |= update.has_changed;
          has_work |= update.has_changed;
          report.is_pending |= update.is_pending;
        });
  }));
  if (options.read_back && report.is_pending) return {};

  const double delta_seconds = options.time_seconds - state.last_time_seconds.value_or(options.time_seconds);
  const graph::Clock clock = {static_cast<float>(options.time_seconds), static_cast<float>(delta_seconds),
                              state.frames};
  Result<std::uint32_t> count = run_passes(state, encoder, clock, options, has_work);
  DRUSE_TRY(count);
  report.passes = *count;
  state.last_time_seconds = options.time_seconds;
  state.last_clock = clock;
  ++state.frames;
  return {};
}

/// Runs the last frame again if a source turns out to have been incomplete in it.
Status finish_last_frame(State& state) {
  const bool is_repeatable = !state.player.has_changes();
  DRUSE_TRY(for_each_source(state, [&](graph::Node& node) {
    return node.source->finish().transform([&](bool has_changed) {
      node.changed |= has_changed;
      state.is_stale |= has_changed;
    });
  }));
  if (!state.is_stale) return {};
  if (!is_repeatable) {
    return fail(
        ErrorCode::kLimit,
        "a scene outgrew its working memory in the graph's last frame, which feedback or newer values "
        "keep from being run again; render another, or use FrameOptions::read_back");
  }
  gpu::Encoder encoder(state.context);
  DRUSE_TRY(run_passes(state, encoder, state.last_clock, {}, false));
  return {};
}

Result<FrameReport> render_frame(State& state, const FrameOptions& options) {
  if (const std::uint64_t late = state.context.errors().late_count();
      std::exchange(state.late_errors, late) != late)
    state.player.unload();
  DRUSE_TRY(state.context.take_error());
  const Counters before = state.context.counters();
  if (options.read_back && uncollected_of(state) == Graph::kMaxUncollected) {
    return fail(ErrorCode::kLimit,
                formatted("{} frames wait to be read back: collect() one first", uncollected_of(state)));
  }
  if (options.read_back && !state.reader) {
    const Format format = state.options.deep_read_back ? Format::kRgba16Float : Format::kRgba8;
    const auto pipeline = reader_pipeline(state, format);
    DRUSE_TRY(pipeline);
    state.reader.emplace(state.context, **pipeline, state.player.output(), format, Graph::kMaxUncollected);
    Status made = state.context.take_creation_error();
    if (!made) state.reader.reset();
    DRUSE_TRY(made);
  }
  FrameReport report;
  if (state.player.program().passes.empty()) {
    DRUSE_TRY(graph::compile_edits(state, !state.options.never_wait));
    if (state.player.program().passes.empty()) return FrameReport{.is_pending = true};
  } else if (Status advanced = graph::advance_compilation(state); !advanced) {
    // A program that could not be loaded leaves none to run on with.
    if (state.player.program().passes.empty()) DRUSE_TRY(advanced);
    report.rejected = std::move(advanced.error());
  }

  if (options.timers != nullptr) options.timers->begin_frame();
  const std::uint64_t failures = state.context.memory().failures();
  if (Status played = play(state, options, report); !played) {
    settle_sources(state, std::nullopt);
    if (state.context.memory().failures() != failures) {
      state.player.unload();
      state.context.errors().discard();
    }
    return std::unexpected(played.error());
  }
  report.counters = state.context.counters() - before;
  if (options.timers != nullptr) options.timers->end_frame(report.counters);
  return report;
}

Result<Image> read_surface(State& state, const graph::Surface& surface) {
  if (state.failure) return std::unexpected(*state.failure);
  DRUSE_TRY(finish_last_frame(state));
  const auto pipeline = reader_pipeline(state, Format::kRgba8);
  DRUSE_TRY(pipeline);
  graph::Reader reader(state.context, **pipeline, surface, Format::kRgba8, 1);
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

const GraphOptions& Graph::options() const { return state_->options; }

Status Graph::compile() { return graph::compile_edits(*state_, true); }

bool Graph::compiling() const { return graph::is_compiling(*state_); }

Result<FrameReport> Graph::render(const FrameOptions& options) {
  const std::uint32_t frames = state_->frames;
  Result<FrameReport> report = render_frame(*state_, options);
  if (!report) {
    state_->failure = report.error();
  } else if (state_->frames == frames) {
    state_->failure = {
        ErrorCode::kInvalidArgument,
        "the graph's last frame has not run yet; render until FrameReport::is_pending is false"};
  }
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

std::size_t Graph::uncollected() const { return uncollected_of(*state_); }

Status Graph::collect(Image& image) {
  return check_uncollected(*state_).and_then([&] { return state_->reader->collect(image); });
}

Result<bool> Graph::try_collect(Image& image) {
  return check_uncollected(*state_).and_then([&] { return state_->reader->try_collect(image); });
}

Status Graph::collect_deep(std::vector<std::uint16_t>& pixels) {
  return check_uncollected(*state_, true).and_then([&] { return state_->reader->collect_deep(pixels); });
}

std::uint64_t Graph::texture_bytes() const { return state_->player.texture_bytes(); }

}  // namespace druse::effects
