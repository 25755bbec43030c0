#include <utility>

#include "base/format.h"
#include "base/sizes.h"
#include "cpu/pixel_surface.h"
#include "druse/renderer.h"
#include "renderer/target_read.h"

namespace druse {
namespace {

using cpu::PixelSurface;

const PixelSurface* in_memory(const render::Surface& surface) {
  return dynamic_cast<const PixelSurface*>(&surface);
}

class ImageRead final : public renderer::TargetRead<Image, PixelSurface> {
 public:
  using TargetRead::TargetRead;

 private:
  Result<bool> receive(Image& image) override {
    image.width = surface().width_px;
    image.height = surface().height_px;
    image.pixels.resize(rgba8_bytes(image.width, image.height));
    surface().read(image);
    return true;
  }
};

class PixelRead final : public renderer::TargetRead<Color, PixelSurface> {
 public:
  PixelRead(const std::shared_ptr<render::Surface>& surface, std::uint32_t x, std::uint32_t y)
      : TargetRead(surface), x_(x), y_(y) {}

 private:
  Result<bool> receive(Color& color) override {
    color = surface().read_pixel(x_, y_);
    return true;
  }

  std::uint32_t x_;
  std::uint32_t y_;
};

}  // namespace

Result<Target> Target::create(std::uint32_t width_px, std::uint32_t height_px) {
  return PixelSurface::create(width_px, height_px).transform([](auto surface) {
    return Target(std::move(surface));
  });
}

Result<Target> Target::adopt(std::span<std::uint8_t> pixels, std::uint32_t width_px, std::uint32_t height_px,
                             std::size_t row_bytes) {
  return PixelSurface::adopt(pixels, width_px, height_px, row_bytes).transform([](auto surface) {
    return Target(std::move(surface));
  });
}

Target::Target(std::shared_ptr<render::Surface> surface) : surface_(std::move(surface)) {}
Target::~Target() = default;
Target::Target(Target&& other) noexcept = default;
Target& Target::operator=(Target&& other) noexcept = default;

std::uint32_t Target::width() const { return surface_->width_px; }
std::uint32_t Target::height() const { return surface_->height_px; }
void Target::invalidate() { ++surface_->generation; }

std::span<std::uint8_t> Target::pixels() const {
  const PixelSurface* surface = in_memory(*surface_);
  if (surface == nullptr) return {};
  return {surface->pixels().data, surface->pixels().at(width(), height() - 1)};
}

std::size_t Target::row_bytes() const {
  const PixelSurface* surface = in_memory(*surface_);
  return surface != nullptr ? surface->pixels().row_bytes : 0;
}

Pending<Image> Target::start_read() const {
  if (in_memory(*surface_) == nullptr) return renderer::start_texture_read(surface_);
  return Pending<Image>(std::make_unique<ImageRead>(surface_));
}

Result<Image> Target::read() const { return start_read().get(); }

Result<Color> Target::read_pixel(std::uint32_t x, std::uint32_t y) const {
  if (x >= width() || y >= height())
    return fail(ErrorCode::kInvalidArgument, formatted("the pixel ({}, {}) is outside the target", x, y));
  if (in_memory(*surface_) == nullptr) return renderer::read_texture_pixel(surface_, x, y);
  PixelRead read(surface_, x, y);
  return detail::finish(read);
}

}  // namespace druse
