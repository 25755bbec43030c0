#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "druse/renderer.h"
#include "render/read_guard.h"
#include "resident/texture_surface.h"

namespace druse {
namespace {

using resident::TextureSurface;

Status require_usage(const TextureSurface& surface, WGPUTextureUsage usage, std::string_view name) {
  if (surface.has_usage(usage)) return {};
  return fail(ErrorCode::kInvalidArgument, formatted("the target's texture needs {} usage for this", name));
}

/// Copies something from a target as often as it takes for the copy to show the picture last asked for.
template <typename T>
class TargetRead : public detail::Task<T> {
 public:
  explicit TargetRead(const std::shared_ptr<TextureSurface>& surface) : surface_(*surface), guard_(surface) {}

  Result<std::optional<T>> advance() final {
    using Verdict = render::ReadGuard::Verdict;
    DRUSE_TRY(check());
    while (true) {
      if (is_copying_) {
        Result<bool> has_arrived = receive(value_);
        DRUSE_TRY(has_arrived);
        if (!*has_arrived) return std::nullopt;
        is_copying_ = false;
      }
      Result<Verdict> verdict = guard_.advance();
      DRUSE_TRY(verdict);
      if (*verdict == Verdict::kUnknown) return std::nullopt;
      if (*verdict == Verdict::kFresh) return std::move(value_);
      DRUSE_TRY(submit_copy());
      is_copying_ = true;
    }
  }

  void wait() final { is_copying_ ? wait_for_copy() : guard_.wait(); }

 protected:
  TextureSurface& surface() const { return surface_; }

 private:
  virtual Status check() const = 0;
  virtual Status submit_copy() = 0;
  /// False while the copy is on its way.
  virtual Result<bool> receive(T& value) = 0;
  virtual void wait_for_copy() = 0;

  TextureSurface& surface_;  ///< Kept alive by the guard.
  render::ReadGuard guard_;
  bool is_copying_ = false;
  T value_ = {};
};

class ImageRead final : public TargetRead<Image> {
 public:
  using TargetRead::TargetRead;

 private:
  Status check() const override {
    return require_usage(surface(), WGPUTextureUsage_TextureBinding, "TextureBinding");
  }

  Status submit_copy() override {
    gpu::Context& context = surface().context;
    if (!reader_) reader_.emplace(context, surface().pixels);
    gpu::Encoder encoder(context);
    DRUSE_TRY(reader_->record(encoder));
    DRUSE_TRY(context.take_creation_error());
    DRUSE_TRY(context.submit(encoder));
    return {};
  }

  Result<bool> receive(Image& image) override {
    image.width = surface().width_px;
    image.height = surface().height_px;
    image.pixels.resize(std::size_t{image.width} * image.height * 4);
    return reader_->read(image);
  }

  void wait_for_copy() override { reader_->wait(); }

  std::optional<resident::PictureReader> reader_;
};

class PixelRead final : public TargetRead<Color> {
 public:
  PixelRead(const std::shared_ptr<TextureSurface>& surface, std::uint32_t x, std::uint32_t y)
      : TargetRead(surface), x_(x), y_(y) {}

 private:
  Status check() const override {
    DRUSE_TRY(require_usage(surface(), WGPUTextureUsage_CopySrc, "CopySrc"));
    if (x_ < surface().width_px && y_ < surface().height_px) return {};
    return fail(ErrorCode::kInvalidArgument, formatted("the pixel ({}, {}) is outside the target", x_, y_));
  }

  Status submit_copy() override {
    gpu::Context& context = surface().context;
    std::optional<gpu::ReadbackRing>& ring = surface().one_pixel;
    if (!ring) ring.emplace(context, "pixel", 4, 1);
    gpu::Encoder encoder(context);
    encoder.copy_texture_to_buffer(surface().pixels.texture, {x_, y_, 1, 1}, *ring->acquire(),
                                   gpu::padded_row_bytes(4));
    return context.submit(encoder).transform([&](gpu::SubmissionIndex submission) { ring->map(submission); });
  }

  Result<bool> receive(Color& color) override {
    auto bytes = surface().one_pixel->try_read();
    DRUSE_TRY(bytes);
    if (!*bytes) return false;
    const auto channel = [&](std::size_t index) { return static_cast<float>((**bytes)[index]); };
    const float alpha = std::max(channel(3), 1.0F);
    color = {channel(0) / alpha, channel(1) / alpha, channel(2) / alpha, channel(3) / 255};
    return true;
  }

  void wait_for_copy() override { surface().one_pixel->wait(); }

  std::uint32_t x_;
  std::uint32_t y_;
};

}  // namespace

Result<Target> Target::create(const Device& device, std::uint32_t width_px, std::uint32_t height_px) {
  return TextureSurface::create(device.context(), width_px, height_px).transform([](auto surface) {
    return Target(std::move(surface));
  });
}

Result<Target> Target::adopt(const Device& device, WGPUTexture texture) {
  return TextureSurface::adopt(device.context(), texture).transform([](auto surface) {
    return Target(std::move(surface));
  });
}

Target::Target(std::shared_ptr<TextureSurface> surface) : surface_(std::move(surface)) {}
Target::~Target() = default;
Target::Target(Target&& other) noexcept = default;
Target& Target::operator=(Target&& other) noexcept = default;

std::uint32_t Target::width() const { return surface_->width_px; }
std::uint32_t Target::height() const { return surface_->height_px; }
WGPUTexture Target::texture() const { return surface_->pixels.texture.get(); }
void Target::invalidate() { ++surface_->generation; }

Status Target::blit(WGPUCommandEncoder encoder, const HostTexture& destination,
                    const BlitOptions& options) const {
  DRUSE_TRY(require_usage(*surface_, WGPUTextureUsage_TextureBinding, "TextureBinding"));
  if (!surface_->blitter) surface_->blitter.emplace(surface_->context, surface_->pixels);
  return surface_->blitter->record(encoder, destination, options);
}

Pending<Image> Target::start_read() const { return Pending<Image>(std::make_unique<ImageRead>(surface_)); }

Result<Image> Target::read() const { return start_read().get(); }

Result<Color> Target::read_pixel(std::uint32_t x, std::uint32_t y) const {
  PixelRead read(surface_, x, y);
  return detail::finish(read);
}

}  // namespace druse
