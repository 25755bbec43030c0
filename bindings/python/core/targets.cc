#include "module.h"

namespace druse::python {
namespace {

using WritablePixels = nb::ndarray<nb::numpy, std::uint8_t, nb::shape<-1, -1, 4>, nb::device::cpu>;

/// A target in an array's memory. It takes turns with its renderer.
class ArrayTarget {
 public:
  ArrayTarget(SharedRenderer& renderer, WritablePixels pixels)
      : renderer_(renderer), pixels_(std::move(pixels)), target_(renderer.parts.shared_resource()) {
    const std::size_t height_px = pixels_.shape(0);
    const std::size_t width_px = pixels_.shape(1);
    const auto row_bytes = height_px > 1 ? pixels_.stride(0) : static_cast<std::int64_t>(4 * width_px);
    if (pixels_.size() == 0 || pixels_.stride(2) != 1 || (width_px > 1 && pixels_.stride(1) != 4) ||
        std::cmp_less(row_bytes, 4 * width_px)) {
      raise({ErrorCode::kInvalidArgument,
             "each row of the pixels must be contiguous, and come after the one before"});
    }
    const auto side = [](std::size_t length) {
      return static_cast<std::uint32_t>(std::min<std::size_t>(length, UINT32_MAX));
    };
    target_.set(unwrap(Target::adopt({pixels_.data(), (height_px - 1) * row_bytes + 4 * width_px},
                                     side(width_px), side(height_px), row_bytes)));
  }

  /// Returns the damage.
  std::optional<std::array<int, 4>> draw(SharedDocument& shared, const Shot& shot, const Deadline& deadline) {
    const Rect damage = run(Pace::kLong, deadline, {shared.document.resource(), target_.resource()}, [&] {
                          return renderer_.parts->renderer.render_and_wait(shared.scene_for(renderer_),
                                                                           shot.view, *target_, deadline);
                        }).damage;
    if (damage.empty()) return std::nullopt;
    return std::array{static_cast<int>(damage.x), static_cast<int>(damage.y), static_cast<int>(damage.width),
                      static_cast<int>(damage.height)};
  }

  void invalidate() {
    run(Pace::kBrief, {}, {target_.resource()}, [&] {
      target_->invalidate();
      return Status();
    });
  }

  PixelsOut read() {
    return to_array(run(Pace::kBrief, {}, {target_.resource()}, [&] { return target_->read(); }));
  }

 private:
  SharedRenderer& renderer_;
  WritablePixels pixels_;  ///< Only draw() and read() touch them, so they may go before the target does.
  Owned<Target> target_;
};

}  // namespace

void bind_targets(nb::module_& module) {
  nb::class_<ArrayTarget>(module, "Target")
      .def(nb::init<SharedRenderer&, WritablePixels>(), nb::arg(), nb::arg().noconvert(),
           nb::keep_alive<1, 2>())
      .def("draw", &ArrayTarget::draw)
      .def("invalidate", &ArrayTarget::invalidate)
      .def("read", &ArrayTarget::read);
}

}  // namespace druse::python
