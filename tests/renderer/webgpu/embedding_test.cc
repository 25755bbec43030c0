
#include "allocation_counter.h"
#include "gpu/encoder.h"
#include "gpu/read_texture.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

constexpr std::uint32_t kHostSize = 64;

gpu::Context& context() { return device().context(); }

/// A host's texture.
struct Canvas {
  explicit Canvas(WGPUTextureFormat format, WGPUTextureUsage usage = WGPUTextureUsage_RenderAttachment)
      : texture(context().create_texture("host",
                                         {kHostSize, kHostSize, format, usage | WGPUTextureUsage_CopySrc})),
        view(context().create_view(texture)) {}

  HostTexture host() const { return {view.get(), texture.spec().format, kHostSize, kHostSize}; }

  void clear(gpu::Encoder& encoder, WGPUColor color) const {
    const gpu::RenderPass pass = encoder.begin_render_pass("host", {view.get(), color});
  }

  /// Its bytes as they lie, whatever they mean.
  Image bytes() const {
    return {kHostSize, kHostSize, read_texture(context(), texture, {0, 0, kHostSize, kHostSize})};
  }

  gpu::Texture texture;
  gpu::TextureView view;
};

class Embedding : public RenderTest {
 protected:
  void submit(gpu::Encoder& encoder) {
    ASSERT_TRUE(context().submit(encoder));
    renderer_.submitted();
  }

  /// Draws the scene over a canvas of this colour.
  Image blitted(WGPUTextureFormat format, const BlitOptions& options, WGPUColor backdrop = {0, 1, 0, 1}) {
    const Canvas canvas(format);
    gpu::Encoder encoder(context());
    canvas.clear(encoder, backdrop);
    EXPECT_TRUE(renderer_.record(scene_, {}, target_, encoder.get()));
    EXPECT_TRUE(target_.blit(encoder.get(), canvas.host(), options));
    submit(encoder);
    return canvas.bytes();
  }

  Target target_ = *Target::create(device(), kHostSize, kHostSize);
};

TEST_F(Embedding, EveryFormatShowsTheSameOpaqueColour) {
  fill(Path::rect({0, 0, 8, 8}), Color::rgb(0xc06020));
  for (const auto format : {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA8UnormSrgb}) {
    EXPECT_TRUE(is_near(pixel(blitted(format, {}), 4, 4), {0xc0, 0x60, 0x20, 255}));
  }
  for (const auto format : {WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_BGRA8UnormSrgb}) {
    EXPECT_TRUE(is_near(pixel(blitted(format, {}), 4, 4), {0x20, 0x60, 0xc0, 255}));
  }
}

TEST_F(Embedding, AlphaFollowsTheModeInTheFormatsOwnColourSpace) {
  fill(Path::rect({0, 0, 8, 8}), Color{1, 0, 0, 0.5F});
  const auto drawn = [&](WGPUTextureFormat format, BlitMode mode) {
    return pixel(blitted(format, {.mode = mode}), 4, 4);
  };
  EXPECT_TRUE(is_near(drawn(WGPUTextureFormat_RGBA8Unorm, BlitMode::kReplace), {128, 0, 0, 128}));
  EXPECT_TRUE(is_near(drawn(WGPUTextureFormat_RGBA8Unorm, BlitMode::kReplaceStraight), {255, 0, 0, 128}));
  EXPECT_TRUE(is_near(drawn(WGPUTextureFormat_RGBA8Unorm, BlitMode::kOver), {128, 127, 0, 255}));
  // Half of linear light is 188 in sRGB.
  EXPECT_TRUE(is_near(drawn(WGPUTextureFormat_RGBA8UnormSrgb, BlitMode::kReplace), {188, 0, 0, 128}));
  EXPECT_TRUE(is_near(drawn(WGPUTextureFormat_RGBA8UnormSrgb, BlitMode::kOver), {188, 187, 0, 255}));
}

TEST_F(Embedding, BlitIsCutToTheHostsTextureAndKeepsItsOtherPixels) {
  fill(Path::rect({10, 10, 1, 1}), kRed);
  const Image image = blitted(WGPUTextureFormat_RGBA8Unorm, {.x_px = -7, .y_px = 20});
  EXPECT_EQ(pixel(image, 3, 30), (Rgba{255, 0, 0, 255}));
  EXPECT_EQ(pixel(image, 56, 20), (Rgba{0, 0, 0, 0}));
  EXPECT_EQ(pixel(image, 57, 20), (Rgba{0, 255, 0, 255}));
  EXPECT_EQ(pixel(image, 56, 19), (Rgba{0, 255, 0, 255}));
  EXPECT_EQ(ink(blitted(WGPUTextureFormat_RGBA8Unorm, {.x_px = INT32_MAX, .y_px = INT32_MIN})),
            kHostSize * kHostSize);
}

TEST_F(Embedding, SteadyFramesSubmitCreateAndAllocateNothing) {
  const Node square = fill(Path::rect({0, 0, 8, 8}), kRed);
  const Canvas canvas(WGPUTextureFormat_BGRA8UnormSrgb);
  for (int frame = 0; frame < 30; ++frame) {
    scene_.set_transform(square, Transform::translate(frame, 0)).value();
    gpu::Encoder encoder(context());
    const Counters before = device().counters();
    const std::uint64_t allocations = heap_allocations();
    const bool recorded =
        renderer_.record(scene_, {}, target_, encoder.get()) && target_.blit(encoder.get(), canvas.host());
    const std::uint64_t allocated = heap_allocations() - allocations;
    const Counters work = device().counters() - before;
    ASSERT_TRUE(recorded);
    submit(encoder);
    if (frame < 2) continue;
    EXPECT_EQ(work.submits + work.creates() + allocated, 0U) << frame;
  }
  EXPECT_EQ(pixel(canvas.bytes(), 36, 4), (Rgba{0, 0, 255, 255}));
  EXPECT_EQ(ink(canvas.bytes()), 64);
}

TEST_F(Embedding, ScenesAndViewsShareOneEncoderEvenWhenAViewIsNew) {
  const Node square = fill(Path::rect({0, 0, 8, 8}), kRed);
  Scene other;
  other.add_shape(other.root(), Path::rect({0, 0, 3, 3}));
  Target zoomed = *Target::create(device(), kHostSize, kHostSize);
  Target of_other = *Target::create(device(), kHostSize, kHostSize);
  ASSERT_TRUE(renderer_.render_and_wait(scene_, {}, target_));
  for (const Color color : {kGreen, kBlue}) {
    scene_.set_fill_color(square, color).value();
    gpu::Encoder encoder(context());
    ASSERT_TRUE(renderer_.record(scene_, {}, target_, encoder.get()));
    ASSERT_TRUE(renderer_.record(other, {}, of_other, encoder.get()));
    ASSERT_TRUE(renderer_.record(scene_, {Transform::scale(4)}, zoomed, encoder.get()));
    submit(encoder);
    EXPECT_EQ(*target_.read(), draw_afresh());
    EXPECT_EQ(*zoomed.read(), draw_afresh({Transform::scale(4)}));
    EXPECT_EQ(ink(*of_other.read()), 9);
  }
}

TEST_F(Embedding, NothingOvertakesARecordedFrameAndADiscardedOneIsDrawnAgain) {
  const Node square = fill(Path::rect({0, 0, 8, 8}), kRed);
  ASSERT_TRUE(renderer_.render_and_wait(scene_, {}, target_));
  scene_.set_fill_color(square, kBlue).value();
  {
    gpu::Encoder dropped(context());
    ASSERT_TRUE(renderer_.record(scene_, {}, target_, dropped.get()));
    EXPECT_FALSE(renderer_.record(scene_, {Transform::scale(2)}, target_, dropped.get()));
    EXPECT_FALSE(renderer_.snapshot(scene_, {}, 8, 8));
    renderer_.discarded();
  }
  ASSERT_TRUE(renderer_.render(scene_, {}, target_));
  EXPECT_EQ(pixel(*target_.read(), 4, 4), (Rgba{0, 0, 255, 255}));
}

TEST_F(Embedding, SceneAndTargetMayGoBeforeTheHostSubmits) {
  const Node square = fill(Path::rect({0, 0, 8, 8}), kRed);
  ASSERT_TRUE(renderer_.render_and_wait(scene_, {}, target_));
  scene_.set_fill_color(square, kBlue).value();
  const Canvas canvas(WGPUTextureFormat_RGBA8Unorm);
  gpu::Encoder encoder(context());
  ASSERT_TRUE(renderer_.record(scene_, {}, target_, encoder.get()));
  ASSERT_TRUE(target_.blit(encoder.get(), canvas.host()));
  scene_ = Scene();
  target_ = *Target::create(device(), 1, 1);
  submit(encoder);
  EXPECT_EQ(pixel(canvas.bytes(), 4, 4), (Rgba{0, 0, 255, 255}));
}

TEST_F(Embedding, StorageTextureIsDrawnIntoDirectlyAndOthersAreRefused) {
  fill(Path::rect({0, 0, 8, 8}), kRed);
  const Canvas canvas(WGPUTextureFormat_RGBA8Unorm, WGPUTextureUsage_StorageBinding);
  Target adopted = *Target::adopt(device(), canvas.texture.get());
  ASSERT_TRUE(renderer_.render(scene_, {}, adopted));
  EXPECT_EQ(canvas.bytes(), draw_afresh());
  EXPECT_EQ(adopted.read().error().code, ErrorCode::kInvalidArgument);

  const Canvas plain(WGPUTextureFormat_RGBA8Unorm);
  EXPECT_EQ(Target::adopt(device(), plain.texture.get()).error().code, ErrorCode::kUnsupported);
  gpu::Encoder encoder(context());
  EXPECT_EQ(target_.blit(encoder.get(), Canvas(WGPUTextureFormat_R8Unorm).host()).error().code,
            ErrorCode::kUnsupported);
}

}  // namespace
}  // namespace druse::test
