#include <utility>

#include "base/try.h"
#include "druse/slug.h"
#include "render/slug/painter.h"

namespace druse {

class SlugRenderer::State final : public scene::Follower, public std::enable_shared_from_this<State> {
 public:
  State(Device device, const PassFormat& format, const RendererOptions& options)
      : device_(std::move(device)),
        format_(format),
        options_(options),
        pipelines_(device_.context().shared<render::slug::Pipelines>()) {}

  Result<Frame> prepare(scene::Store& store, const Camera& camera, WGPUCommandEncoder host_encoder,
                        profile::PassTimers* timers) {
    gpu::Context& context = device_.context();
    prepared_ = false;
    if (host_encoder == nullptr) return fail(ErrorCode::kInvalidArgument, "the command encoder is null");
    const auto projection = render::slug::Projection::of(camera, context.limits().maxTextureDimension2D);
    DRUSE_TRY(projection);
    DRUSE_TRY(context.take_error());
    const Counters before = context.counters();
    if (std::exchange(serial_, store.serial()) != serial_) {
      store.add_follower(weak_from_this());
      shown_.reset();
    }
    if (!shown_ || !shown_->residence.can_update()) shown_.emplace(context, store, format_, options_);

    const std::uint64_t encodes_before = store.encode_count();
    shown_->residence.update(projection->stroke_metric());
    context.counters().path_encodes += store.encode_count() - encodes_before;
    gpu::Encoder encoder(context, host_encoder);
    Status recorded = shown_->residence.arenas().check_size().and_then(
        [&] { return shown_->painter.prepare(*projection, encoder, timers); });
    if (Status pending = context.take_error(); recorded) recorded = std::move(pending);
    // The frame's edits may never reach the GPU, so the next one starts afresh.
    if (!recorded) shown_.reset();
    DRUSE_TRY(recorded);
    shown_->offscreens.finish();
    prepared_ = true;
    const MemoryUse memory = {
        shown_->residence.bytes() + shown_->offscreens.bytes() + shown_->painter.bytes(),
        shown_->filter_runner->scratch_bytes()};
    return Frame{context.counters() - before, memory, true};
  }

  void draw(WGPURenderPassEncoder host_pass) {
    if (!prepared_ || !shown_ || host_pass == nullptr) return;
    gpu::RenderPass pass(device_.context(), host_pass);
    shown_->painter.draw(pass);
  }

  void scene_destroyed(std::uint64_t scene_serial) override {
    if (scene_serial == serial_) shown_.reset();
  }

 private:
  struct Shown {
    Shown(gpu::Context& context, scene::Store& store, const PassFormat& format,
          const RendererOptions& options)
        : filter_runner(context.shared<effects::FilterRunner>()),
          residence(store, Backend::kSlug, context.limits().maxStorageBufferBindingSize),
          offscreens(context, residence, options),
          painter(context, residence, offscreens, *filter_runner, options.max_drawing_work, format) {}
    /// The runner's bind groups would keep the atlases alive.
    ~Shown() {
      if (offscreens.bytes() != 0) filter_runner->trim();
    }

    std::shared_ptr<effects::FilterRunner> filter_runner;
    render::Residence residence;
    render::OffscreenFrame offscreens;
    render::slug::Painter painter;
  };

  Device device_;
  PassFormat format_;
  RendererOptions options_;
  std::shared_ptr<render::slug::Pipelines> pipelines_;  ///< Kept compiled from one scene to the next.
  std::uint64_t serial_ = 0;
  std::optional<Shown> shown_;
  bool prepared_ = false;
};

SlugRenderer::SlugRenderer(const Device& device, const PassFormat& format, const RendererOptions& options)
    : state_(std::make_shared<State>(device, format, options)) {}
SlugRenderer::~SlugRenderer() = default;
SlugRenderer::SlugRenderer(SlugRenderer&& other) noexcept = default;
SlugRenderer& SlugRenderer::operator=(SlugRenderer&& other) noexcept = default;

Result<Frame> SlugRenderer::prepare(const Scene& scene, const Camera& camera, WGPUCommandEncoder encoder,
                                    profile::PassTimers* timers) {
  return state_->prepare(scene.store(), camera, encoder, timers);
}

void SlugRenderer::draw(WGPURenderPassEncoder pass) const { state_->draw(pass); }

}  // namespace druse
