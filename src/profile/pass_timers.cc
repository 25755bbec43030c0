#include "druse/profile/pass_timers.h"

#include <algorithm>
#include <ranges>

#include "base/format.h"
#include "base/try.h"
#include "gpu/context.h"
#include "gpu/encoder.h"
#include "gpu/readback.h"
#include "profile/staged_pass.h"

namespace druse::profile {
namespace {

constexpr std::uint32_t kMaxQueries = 4096;
constexpr std::uint32_t kMaxRingFrames = 1024;

class QuerySource final : public TimerSource {
 public:
  QuerySource(gpu::Context& context, std::uint32_t queries, std::uint32_t ring_frames)
      : period_ns_(context.timestamp_period_ns()),
        queries_(context.create_timestamp_queries("pass timers", queries)),
        resolved_(context.create_buffer("resolved timestamps", queries * sizeof(std::uint64_t),
                                        WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc)),
        ring_(context, "timestamp readback", resolved_.size(), ring_frames) {}

  WGPUQuerySet queries() const { return queries_.get(); }

  void resolve(gpu::Encoder& encoder, std::uint32_t count) {
    encoder.resolve_queries(queries_, count, resolved_);
    encoder.copy_buffer(resolved_, 0, *acquired_, 0, count * sizeof(std::uint64_t));
    resolved_this_frame_ = true;
  }

  double period_ns() const override { return period_ns_; }

  bool acquire() override {
    resolved_this_frame_ = false;
    acquired_ = ring_.acquire();
    return acquired_ != nullptr;
  }

  void read() override { ring_.map(0, resolved_this_frame_ ? 1 : 0); }

  std::optional<std::span<const std::uint64_t>> collect(bool wait) override {
    ring_.poll();
    std::optional readback = ring_.take();
    for (; wait && !readback && ring_.in_flight() != 0; readback = ring_.take()) {
      ring_.wait();
      ring_.poll();
    }
    if (!readback) return std::nullopt;
    // A frame whose host did not resolve it would read an older frame's ticks.
    const std::size_t count = readback->tag != 0 ? readback->bytes.size() / sizeof(std::uint64_t) : 0;
    return std::span(reinterpret_cast<const std::uint64_t*>(readback->bytes.data()), count);
  }

 private:
  double period_ns_;
  gpu::QuerySet queries_;
  gpu::Buffer resolved_;
  gpu::ReadbackRing ring_;
  const gpu::Buffer* acquired_ = nullptr;
  bool resolved_this_frame_ = false;
};

bool reads(const Stage& stage, WGPUTextureView view) {
  return std::ranges::find(stage.reads, view) != stage.reads.end();
}

/// The last of `stages` to draw into `view`, if nothing has read or resolved it since.
const Stage* unread_drawing(std::span<const Stage> stages, WGPUTextureView view) {
  for (const Stage& stage : std::views::reverse(stages)) {
    if (!stage.enabled) continue;
    if (reads(stage, view)) return nullptr;
    for (const WGPURenderPassColorAttachment& color : stage.colors) {
      if (color.resolveTarget == view) return &stage;
      if (color.view == view) return color.resolveTarget == nullptr ? &stage : nullptr;
    }
  }
  return nullptr;
}

}  // namespace

PassTimers::PassTimers(Device device, std::unique_ptr<TimerSource> source, const TimerOptions& options)
    : FrameTimers(std::move(source), options), device_(std::move(device)) {}

Result<PassTimers> PassTimers::create(const Device& device, const TimerOptions& options) {
  const std::uint32_t passes = options.timeline.max_passes;
  if (passes == 0 || passes > kMaxQueries / 2 || options.ring_frames == 0 ||
      options.ring_frames > kMaxRingFrames) {
    return fail(ErrorCode::kInvalidArgument,
                formatted("pass timers need max_passes from 1 to {}, and ring_frames from 1 to {}",
                          kMaxQueries / 2, kMaxRingFrames));
  }
  std::unique_ptr<TimerSource> source;
  if (device.adapter().has_timestamps)
    source = std::make_unique<QuerySource>(device.context(), 2 * passes, options.ring_frames);
  DRUSE_TRY(device.context().take_error());
  return PassTimers(device, std::move(source), options);
}

WGPUQuerySet PassTimers::queries() const {
  return supported() ? static_cast<QuerySource*>(source())->queries() : nullptr;
}

void PassTimers::record(WGPUCommandEncoder encoder, std::span<const Stage> stages) {
  gpu::Encoder commands(device_.context(), encoder);
  expect_passes(static_cast<std::uint32_t>(std::ranges::count(stages, true, &Stage::enabled)));
  check_stages(stages);
  for (const Stage& stage : stages) {
    if (!stage.enabled) continue;
    begin_cpu_span(stage.label);
    const gpu::TimestampWrites timestamps = timestamps_for(this, stage.label);
    if (stage.colors.empty() && stage.depth_stencil == nullptr) {
      const gpu::ComputePass pass = commands.begin_compute_pass(stage.label, timestamps);
      if (stage.compute) stage.compute(pass.get());
    } else {
      const gpu::RenderPass pass =
          commands.begin_render_pass(stage.label, stage.colors, stage.depth_stencil, timestamps);
      if (stage.render) stage.render(pass.get());
    }
  }
}

void PassTimers::resolve(WGPUCommandEncoder encoder) {
  begin_cpu_span("submit");
  if (queries_used() == 0) return;
  gpu::Encoder commands(device_.context(), encoder);
  static_cast<QuerySource*>(source())->resolve(commands, queries_used());
}

void PassTimers::check_stages(std::span<const Stage> stages) {
  if (mode() == TimingMode::kOff) return;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    if (stages[i].enabled) warn_of_lost_drawing(stages.first(i), stages[i]);
  }
}

void PassTimers::warn_of_lost_drawing(std::span<const Stage> earlier, const Stage& stage) {
  for (const WGPURenderPassColorAttachment& color : stage.colors) {
    if (color.loadOp != WGPULoadOp_Clear || color.view == nullptr) continue;
    const Stage* drawn = unread_drawing(earlier, color.view);
    if (drawn == nullptr) continue;
    const std::pair labels(timeline().intern(drawn->label), timeline().intern(stage.label));
    if (std::ranges::find(warned_, labels) != warned_.end()) continue;
    warned_.push_back(labels);
    warnings_.push_back(
        {.message = formatted("stage \"{}\" clears a target that \"{}\" drew and nothing has read: "
                              "load it instead, or drop the earlier stage",
                              stage.label, drawn->label)});
  }
}

}  // namespace druse::profile
