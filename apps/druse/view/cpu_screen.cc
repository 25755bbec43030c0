#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>
#include <utility>

#include "druse/profile/frame_timers.h"
#include "view/pixel_window.h"
#include "view/screen.h"

namespace druse::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// Porter and Duff's source-over, on a row of premultiplied pixels.
void composite_over(std::span<std::uint8_t> row, const std::uint8_t* source) {
  for (std::size_t pixel = 0; pixel < row.size(); pixel += 4) {
    const unsigned kept = 255U - source[pixel + 3];
    if (kept == 255) continue;
    for (std::size_t at = pixel; at < pixel + 4; ++at)
      row[at] = static_cast<std::uint8_t>(source[at] + (row[at] * kept + 127) / 255);
  }
}

/// Draws the layers into ordinary memory, and sends the X server the rectangle that has changed.
class CpuScreen final : public Screen {
 public:
  CpuScreen(Renderer renderer, std::unique_ptr<PixelWindow> window, double frames_per_second)
      : Screen(std::move(renderer)),
        window_(std::move(window)),
        period_(std::chrono::duration_cast<Clock::duration>(
            std::chrono::duration<double>(1 / frames_per_second))) {}

  Status start_timing() { return renderer_.start_profiling({.timeline = kTimeline}); }
  Result<bool> show(const Layers& layers) override;
  Status settle(const Layers& /*layers*/) override { return {}; }
  void expose() override { is_exposed_ = true; }
  const profile::Timeline& timeline() const override { return renderer_.timers()->timeline(); }

 private:
  /// Gives the layer's damage.
  Result<Rect> draw(const Layers& layers, std::size_t index);
  void compose_row(std::uint32_t x, std::uint32_t y, std::span<std::uint8_t> row) const;

  std::unique_ptr<PixelWindow> window_;
  Clock::duration period_;
  Clock::time_point last_shown_;
  bool is_exposed_ = true;
};

Result<Rect> CpuScreen::draw(const Layers& layers, std::size_t index) {
  const Layer& layer = layers[index];
  if (layer.scene == nullptr) {
    if (std::exchange(targets_[index], std::nullopt)) is_exposed_ = true;
    return Rect();
  }
  renderer_.timers()->set_mode(index == 0 ? profile::TimingMode::kPerPass : profile::TimingMode::kOff);
  return target_for(layers, index)
      .and_then([&](Target* target) { return renderer_.render(*layer.scene, layer.view, *target); })
      .transform([&](const Frame& frame) {
        if (index == 0 && frame.drawn) last_frame_ = frame;
        return frame.damage;
      });
}

void CpuScreen::compose_row(std::uint32_t x, std::uint32_t y, std::span<std::uint8_t> row) const {
  for (const std::optional<Target>& target : targets_) {
    if (!target || x >= target->width() || y >= target->height()) continue;
    const std::uint8_t* source = &target->pixels()[y * target->row_bytes() + std::size_t{x} * 4];
    const auto covered = row.first(std::min(row.size(), std::size_t{target->width() - x} * 4));
    if (&target == &targets_.front()) {
      std::memcpy(covered.data(), source, covered.size());
    } else {
      composite_over(covered, source);
    }
  }
}

Result<bool> CpuScreen::show(const Layers& layers) {
  const Rect whole = {0, 0, layers.picture.size_px.width, layers.picture.size_px.height};
  if (whole.empty()) return false;
  // Nothing else keeps an animation to the display's rate.
  std::this_thread::sleep_until(last_shown_ + period_);
  last_shown_ = std::max(last_shown_ + period_, Clock::now() - period_);

  Rect changed;
  for (std::size_t index = 0; index < Layers::kCount; ++index) {
    const Result<Rect> damage = draw(layers, index);
    if (!damage) {
      is_exposed_ = true;
      return std::unexpected(damage.error());
    }
    if (!damage->empty()) changed = changed.empty() ? *damage : changed.united(*damage);
  }
  changed = std::exchange(is_exposed_, false) ? whole : changed.intersected(whole);
  if (changed.empty()) return true;
  return window_->put(changed, std::bind_front(&CpuScreen::compose_row, this)).transform([] { return true; });
}

}  // namespace

Result<std::unique_ptr<Screen>> create_cpu_screen(const BackEnd& back_end, const Window& window) {
  Result<std::unique_ptr<PixelWindow>> pixels = PixelWindow::open(window.x11_id());
  if (!pixels) return std::unexpected(pixels.error());
  auto screen =
      std::make_unique<CpuScreen>(back_end.create_renderer(), std::move(*pixels), Window::refresh_rate());
  return screen->start_timing().transform([&] { return std::unique_ptr<Screen>(std::move(screen)); });
}

}  // namespace druse::cli
