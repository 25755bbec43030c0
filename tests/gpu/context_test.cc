#include "gpu/context.h"

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <thread>

#include "allocation_counter.h"
#include "druse/device.h"
#include "gpu/adopted_device.h"
#include "gpu/encoder.h"
#include "gpu/pool.h"
#include "gpu/read_texture.h"
#include "gpu/readback.h"
#include "gpu/submission.h"

namespace druse::gpu {
namespace {

constexpr WGPUBufferUsage kStorage =
    WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;

constexpr std::string_view kAddStep = R"(
@group(0) @binding(0) var<uniform> step: u32;
@group(0) @binding(1) var<storage, read_write> total: u32;
@compute @workgroup_size(1) fn main() { total += step; }
)";

std::uint32_t first_word(const void* bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Runs on our own device and on an adopted one, which catch errors in different ways.
/// Waits for it, if there is one.
std::optional<ReadbackRing::Readback> oldest_of(ReadbackRing& ring) {
  ring.wait();
  ring.poll();
  return ring.take();
}

class ContextTest : public testing::TestWithParam<bool> {
 protected:
  static Context& context() {
    static const std::array kDevices = {Device::create().value(), test::adopted_device()};
    return kDevices[GetParam() ? 1 : 0].context();
  }

  /// Adds 5 to a total on the GPU in each of two dispatches a frame.
  struct Adder {
    Buffer steps = context().create_buffer("steps", 512, WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst);
    Buffer total = context().create_buffer("total", 4, kStorage);
    BindGroupLayout layout =
        context().create_bind_group_layout("add", {slot::dynamic_uniform(0), slot::storage(1)});
    ComputePipeline pipeline =
        context().create_compute_pipeline("add", kAddStep, {.layouts = {layout.get()}}).value();
    BindGroup group = context().create_bind_group("add", layout, {{0, steps, 0, 4}, {1, total}});

    /// False when the ring had no room for the total.
    bool frame(ReadbackRing& ring, std::uint64_t tag) const {
      constexpr std::array<std::uint32_t, 1> kStep = {5};
      context().write_buffer(steps, 256, std::as_bytes(std::span(kStep)));
      Encoder encoder(context());
      {
        ComputePass pass = encoder.begin_compute_pass("add");
        for (int i = 0; i < 2; ++i) {
          pass.set_pipeline(pipeline);
          pass.set_bind_group(0, group, {256});
          pass.dispatch(1);
        }
      }
      const Buffer* slot = ring.acquire();
      if (slot != nullptr) encoder.copy_buffer(total, 0, *slot, 0, 4);
      const SubmissionIndex submission = context().submit(encoder).value();
      if (slot != nullptr) ring.map(submission, tag);
      return slot != nullptr;
    }
  };
};

INSTANTIATE_TEST_SUITE_P(Device, ContextTest, testing::Bool(),
                         [](const auto& each) { return each.param ? "Adopted" : "Created"; });

TEST_P(ContextTest, SteadyFrameIsCountedAndAllocatesNothing) {
  const Adder adder;
  ReadbackRing ring(context(), "total", 4, 2);
  const Counters before = context().counters();
  const auto allocations = heap_allocations();
  adder.frame(ring, 7);
  const auto readback = oldest_of(ring);
  EXPECT_EQ(heap_allocations(), allocations);
  EXPECT_EQ(context().counters() - before, (Counters{.submits = 1,
                                                     .buffer_writes = 1,
                                                     .buffer_write_bytes = 4,
                                                     .dispatches = 2,
                                                     .pipeline_switches = 1}));
  EXPECT_EQ(readback.value().tag, 7U);
  EXPECT_EQ(first_word(readback.value().bytes.data()), 10U);
}

TEST_P(ContextTest, FullRingRefusesASlotAndThenDeliversInOrder) {
  const Adder adder;
  ReadbackRing ring(context(), "total", 4, 2);
  EXPECT_TRUE(adder.frame(ring, 1));
  EXPECT_TRUE(adder.frame(ring, 2));
  EXPECT_FALSE(adder.frame(ring, 3));
  context().wait();
  EXPECT_EQ(first_word(oldest_of(ring).value().bytes.data()), 10U);
  EXPECT_TRUE(adder.frame(ring, 4));
  EXPECT_EQ(first_word(oldest_of(ring).value().bytes.data()), 20U);
  EXPECT_EQ(first_word(oldest_of(ring).value().bytes.data()), 40U);
  EXPECT_FALSE(oldest_of(ring));
  EXPECT_TRUE(adder.frame(ring, 5));  // Left in flight for the destructor.
}

TEST_P(ContextTest, FailedMapGivesNoBytes) {
  ReadbackRing ring(context(), "doomed", 4, 1);
  wgpuBufferDestroy(ring.acquire()->get());
  ring.map(0, 3);
  EXPECT_TRUE(oldest_of(ring).value().bytes.empty());
  EXPECT_FALSE(context().take_error());
}

TEST_P(ContextTest, EncoderMistakeIsAnErrorAndTheDeviceGoesOn) {
  const Buffer small = context().create_buffer("small", 4, kStorage);
  const Buffer large = context().create_buffer("large", 64, kStorage);
  Encoder encoder(context());
  encoder.copy_buffer(large, 0, small, 0, 64);
  const auto submission = context().submit(encoder);
  ASSERT_FALSE(submission);
  EXPECT_EQ(submission.error().code, ErrorCode::kGpu);
  EXPECT_EQ(read_buffer(context(), small, 0, 4).value(), std::vector<std::uint8_t>(4));
}

TEST_P(ContextTest, DispatchWithoutAPipelineIsAnError) {
  Encoder encoder(context());
  encoder.begin_compute_pass("empty").dispatch(1);
  EXPECT_FALSE(context().submit(encoder));
}

TEST_P(ContextTest, SubmitReportsTheFirstFailedCreate) {
  const Buffer huge = context().create_buffer("huge", std::uint64_t{1} << 40U, kStorage);
  Encoder encoder(context());
  encoder.clear_buffer(huge);
  const auto submission = context().submit(encoder);
  ASSERT_FALSE(submission);
  EXPECT_TRUE(submission.error().message.contains("CreateBuffer")) << submission.error().message;
  EXPECT_TRUE(context().take_error());
}

TEST_P(ContextTest, ShaderErrorHasItsPlaceAndStaysOnItsThread) {
  Error error;
  std::thread compiler([&] {
    error = context().create_compute_pipeline("bad.wgsl", "\nfn main() { let a = missing; }").error();
  });
  for (int i = 0; i < 20; ++i) {
    Encoder encoder(context());
    EXPECT_TRUE(context().submit(encoder));
  }
  compiler.join();
  EXPECT_EQ(error.code, ErrorCode::kParse);
  EXPECT_TRUE(to_string(error).starts_with("bad.wgsl:2:21: ")) << to_string(error);
  EXPECT_TRUE(error.message.contains("missing"));
  EXPECT_FALSE(context().create_compute_pipeline("empty.wgsl", ""));
}

TEST_P(ContextTest, DrawSamplesAWrittenArrayLayer) {
  const auto pipeline = context().create_render_pipeline("copy", R"(
    @group(0) @binding(0) var source: texture_2d_array<f32>;
    @group(0) @binding(1) var nearest: sampler;
    @vertex fn vertex_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
    }
    @fragment fn fragment_main() -> @location(0) vec4f { return textureSample(source, nearest, vec2f(0.5), 1); })");
  ASSERT_TRUE(pipeline) << to_string(pipeline.error());
  const Texture source =
      context().create_texture("source", {.width = 1,
                                          .height = 1,
                                          .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
                                          .layers = 2});
  constexpr std::array<std::uint8_t, 4> kTexel = {1, 2, 3, 4};
  context().write_texture(source, {.width = 1, .height = 1, .layer = 1}, std::as_bytes(std::span(kTexel)));
  const Texture target = context().create_texture(
      "target",
      {.width = 2, .height = 2, .usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc});
  const TextureView view = context().create_view(target);
  const BindGroup group = context().create_bind_group(
      "copy", context().layout_of(*pipeline),
      {{0, context().create_view(source)}, {1, context().create_sampler(WGPUFilterMode_Nearest)}});
  Encoder encoder(context());
  {
    RenderPass pass = encoder.begin_render_pass("copy", {.view = view.get(), .clear = WGPUColor{}});
    pass.set_pipeline(*pipeline);
    pass.set_bind_group(0, group);
    pass.set_scissor({.y = 1, .width = 2, .height = 1});
    pass.draw(3);
  }
  ASSERT_TRUE(context().submit(encoder));
  EXPECT_EQ(test::read_texture(context(), target, {.width = 1, .height = 2}),
            (std::vector<std::uint8_t>{0, 0, 0, 0, 1, 2, 3, 4}));
}

TEST_P(ContextTest, PoolReusesATextureWithoutAllocating) {
  TexturePool pool(context(), 1U << 20U);
  const std::uint64_t id = pool.acquire({.width = 100, .height = 70})->texture.id();
  const auto allocations = heap_allocations();
  const auto again = pool.acquire({.width = 100, .height = 70});
  EXPECT_EQ(heap_allocations(), allocations);
  EXPECT_EQ(again->texture.id(), id);
  EXPECT_NE(pool.acquire({.width = 100, .height = 70})->texture.id(), id);
  EXPECT_EQ(pool.bytes(), 2U * 100 * 70 * 4);
}

TEST_P(ContextTest, PoolAtItsCapEvictsAndThenOverflows) {
  const auto handles = context().live_handles();
  const Counters before = context().counters();
  {
    TexturePool pool(context(), 2048);
    pool.acquire({128, 1});
    const std::uint64_t recent = pool.acquire({192, 1})->texture.id();
    const auto held = pool.acquire({256, 1});
    EXPECT_EQ(pool.bytes(), 768U + 1024);
    EXPECT_EQ(pool.acquire({512, 1})->texture.width(), 512U);
    EXPECT_EQ(pool.acquire({192, 1})->texture.id(), recent);
  }
  EXPECT_EQ(context().counters() - before,
            (Counters{.texture_creates = 4, .other_creates = 4, .pool_overflows = 1}));
  EXPECT_EQ(context().live_handles(), handles);
}

TEST_P(ContextTest, WorkPastASubmitsShareGoesInAnother) {
  Encoder encoder(context(), 100);
  const std::uint64_t before = context().counters().submits;
  encoder.add_work(60);
  encoder.add_work(40);
  EXPECT_FALSE(encoder.has_pieces());
  encoder.add_work(1);
  ASSERT_TRUE(context().submit(encoder));
  EXPECT_EQ(context().counters().submits, before + 2);
}

TEST_P(ContextTest, WorkThatIsCancelledWhileItIsRecordedIsNotSubmitted) {
  const Deadline deadline = Deadline::cancellable();
  Encoder encoder(context(), 100, deadline);
  const std::uint64_t before = context().counters().submits;
  for (int i = 0; i < 2; ++i) encoder.add_work(100);
  deadline.cancel();
  for (int i = 0; i < 5; ++i) encoder.add_work(100);
  EXPECT_EQ(context().submit(encoder).error().code, ErrorCode::kCancelled);
  EXPECT_EQ(context().counters().submits, before);
}

TEST_P(ContextTest, PacedPiecesAreSubmittedOneAtATimeUntilTheDeadline) {
  Encoder encoder(context(), 100);
  for (int i = 0; i < 5; ++i) encoder.add_work(100);
  const Deadline deadline = Deadline::cancellable();
  const std::uint64_t before = context().counters().submits;
  PacedSubmission paced(context(), encoder.take_pieces());
  EXPECT_EQ(context().counters().submits, before + 1);
  context().wait();
  EXPECT_FALSE(paced.advance(deadline).value());
  EXPECT_EQ(context().counters().submits, before + 2);
  deadline.cancel();
  context().wait();
  EXPECT_EQ(paced.advance(deadline).error().code, ErrorCode::kCancelled);
  EXPECT_EQ(context().counters().submits, before + 2);
}

TEST_P(ContextTest, NothingOvertakesPacedPieces) {
  Encoder encoder(context(), 100);
  for (int i = 0; i < 5; ++i) encoder.add_work(100);
  const std::uint64_t before = context().counters().submits;
  PacedSubmission paced(context(), encoder.take_pieces());
  const Encoder later(context());
  EXPECT_EQ(context().counters().submits, before + 4);
  EXPECT_TRUE(paced.advance({}).value());
}

TEST(Device, ObjectsOutliveTheDeviceThatMadeThem) {
  Context* context = nullptr;
  Buffer buffer;
  {
    const Device device = Device::create().value();
    context = &device.context();
    buffer = context->create_buffer("survivor", 3, kStorage);
  }
  EXPECT_EQ(context->live_handles(), 1);
  EXPECT_EQ(read_buffer(*context, buffer, 0, buffer.size()).value().size(), 4U);
}

TEST(Device, DefaultIsTheFirstListedAdapter) {
  EXPECT_EQ(Device::create().value().adapter().name, list_adapters().at(0).name);
  EXPECT_EQ(Device::create({.adapter = "no such card"}).error().code, ErrorCode::kNoAdapter);
  EXPECT_EQ(Device::adopt(nullptr).error().code, ErrorCode::kInvalidArgument);
}

}  // namespace
}  // namespace druse::gpu
