#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "render/back_end.h"

namespace druse::render {

/// It holds the view of the last frame that was drawn whole.
struct FakeSurface final : Surface {
  using Surface::Surface;

  std::optional<View> shown;
};

/// A back end with no device. Its frames end when they are waited for, and its pixel at (x, y) of the scene
/// is red x and green y.
class FakeBackEnd final : public BackEnd {
 public:
  std::vector<Rect> frames;           ///< The damage of each that was started.
  int incomplete_frames = 0;          ///< The next so many are.
  std::optional<Error> next_error;    ///< For the next step.
  std::uint32_t largest_part_px = 0;  ///< Unless 0, a wider part of a snapshot is refused its memory.
  int retained_scenes = 0;            ///< So far.
  int waits = 0;

  Status check(const Surface& /*surface*/) const override { return {}; }
  Result<std::unique_ptr<SnapshotPart>> create_snapshot_part(std::uint32_t width_px,
                                                             std::uint32_t height_px) override {
    if (largest_part_px != 0 && width_px > largest_part_px) return fail(ErrorCode::kOutOfMemory, "too large");
    return std::make_unique<Part>(width_px, height_px);
  }
  std::unique_ptr<RetainedScene> retain(display::DisplayList& /*list*/, scene::Store& /*store*/) override {
    ++retained_scenes;
    return std::make_unique<Retained>(*this);
  }
  Status recover(Error error, bool lacked_memory) override {
    return lacked_memory ? Status() : std::unexpected(std::move(error));
  }
  void wait() override { ++waits; }
  void begin_frame() override {}
  void end_frame(Frame& /*frame*/) override {}
  MemoryBudget& memory() override { return memory_; }
  std::uint64_t scratch_bytes() const override { return 0; }

 private:
  class FakePainter final : public Painter {
   public:
    explicit FakePainter(FakeBackEnd& owner) : owner_(owner) {}

    void draw(const View& view, const Rect& damage_px, bool /*keeps_pictures*/) override {
      view_ = view;
      owed_px_ = damage_px;
    }

    Result<Step> advance(Surface& surface, const StepOptions& options) override {
      if (owner_.next_error) return std::unexpected(*std::exchange(owner_.next_error, std::nullopt));
      if (std::exchange(has_run_, false)) finish(static_cast<FakeSurface&>(surface));
      if (!owed_px_) return Step{tally_.started == tally_.finished ? Progress::kDone : Progress::kSubmitted};
      if (options.purpose == StepOptions::Purpose::kLook) return Step{Progress::kOwed};
      ++tally_.started;
      owner_.frames.push_back(*owed_px_);
      return Step{Progress::kSubmitted, std::exchange(owed_px_, std::nullopt)};
    }

    void wait() override {
      owner_.wait();
      has_run_ = tally_.started != tally_.finished;
    }
    void host_submitted(std::uint64_t /*submission*/) override {}
    FrameTally tally() const override { return tally_; }
    std::uint64_t bytes() const override { return 1; }

   private:
    void finish(FakeSurface& surface) {
      tally_.finished = tally_.started;
      if (owner_.incomplete_frames == 0) {
        surface.shown = view_;
        return;
      }
      --owner_.incomplete_frames;
      ++tally_.incomplete;
      owed_px_ = surface.area();
    }

    FakeBackEnd& owner_;
    View view_;
    std::optional<Rect> owed_px_;
    bool has_run_ = false;
    FrameTally tally_;
  };

  class Retained final : public RetainedScene {
   public:
    explicit Retained(FakeBackEnd& owner) : owner_(owner) {}

    Status update(const display::Changes& /*changes*/, const View& /*view*/) override { return {}; }
    std::unique_ptr<Painter> create_painter() override { return std::make_unique<FakePainter>(owner_); }
    std::uint64_t bytes() const override { return 100; }

   private:
    FakeBackEnd& owner_;
  };

  class Part final : public SnapshotPart {
   public:
    Part(std::uint32_t width_px, std::uint32_t height_px)
        : surface_(std::make_shared<FakeSurface>(width_px, height_px)) {}

    const std::shared_ptr<Surface>& surface() const override { return surface_; }
    Result<bool> read(Image& image, std::uint32_t left) override {
      const Transform& to_part = static_cast<FakeSurface&>(*surface_).shown.value().transform;
      for (std::uint32_t y = 0; y < image.height; ++y) {
        for (std::uint32_t x = 0; x < std::min(surface_->width_px, image.width - left); ++x) {
          std::uint8_t* pixel = &image.pixels[(std::size_t{y} * image.width + left + x) * 4];
          pixel[0] = static_cast<std::uint8_t>(std::lround(x - to_part.e));
          pixel[1] = static_cast<std::uint8_t>(std::lround(y - to_part.f));
        }
      }
      return true;
    }
    void wait() override {}

   private:
    std::shared_ptr<Surface> surface_;
  };

  MemoryBudget memory_;
};

}  // namespace druse::render
