#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "druse/geometry.h"
#include "druse/paint.h"
#include "druse/renderer.h"
#include "druse/result.h"
#include "druse/scene.h"

namespace druse {

/// What changes from one frame to the next.
enum class WorkloadKind : std::uint8_t {
  kIdle,     ///< Nothing.
  kRedraw,   ///< Nothing, but every cached pixel is discarded.
  kPan,      ///< The view moves 0.37 px in x and 0.23 px in y.
  kZoom,     ///< The view scales about its centre, from 1x to 8x and back, geometrically.
  kDrag,     ///< One shape from the middle of the paint order moves 3 px.
  kAnimate,  ///< Every tenth shape gets a new transform and colour.
};

inline constexpr std::array kWorkloadKinds = {WorkloadKind::kIdle, WorkloadKind::kRedraw,
                                              WorkloadKind::kPan,  WorkloadKind::kZoom,
                                              WorkloadKind::kDrag, WorkloadKind::kAnimate};

/// A lower-case name, such as "pan".
std::string_view to_string(WorkloadKind kind);
std::optional<WorkloadKind> workload_kind(std::string_view name);

/// Moves a scene or its view in a repeatable way, for measuring frames. The state is a function of the
/// frame's number alone, and frame 0 is the state that the workload was given. Only the constructor and
/// the destructor allocate.
class Workload {
 public:
  /// Motion repeats after this many frames. The zoom is deepest halfway; the others jump back.
  static constexpr std::uint32_t kPeriodFrames = 40;

  /// `scene` must outlive the workload, and keep its nodes meanwhile.
  Workload(WorkloadKind kind, Scene& scene, const View& view, Size target_size_px);
  /// Leaves the scene as it was.
  ~Workload();
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;

  /// Puts the scene and view() in the state of that frame.
  void seek(std::uint32_t frame);
  void advance(std::uint32_t frames = 1) { seek(frame_ + frames); }
  /// Advances, discards the target's pixels if this is a redraw, and renders without waiting.
  [[nodiscard]] Result<Frame> render(Renderer& renderer, Target& target, std::uint32_t frames = 1);

  WorkloadKind kind() const { return kind_; }
  const View& view() const { return view_; }
  /// The number of shapes that each frame edits.
  std::size_t edited_shapes() const { return shapes_.size(); }

 private:
  struct EditedShape {
    Node node;
    Transform transform;
    Point step;  ///< One pixel to the right on the target, in the space of the shape's parent.
    std::optional<Color> color;  ///< Of its fill, or else its stroke, where that is a plain colour.
    bool colors_fill = false;
  };

  void edit(Node shape);
  void place(const EditedShape& shape, double distance_px, float tint);

  WorkloadKind kind_;
  Scene& scene_;
  View start_;
  View view_;
  Point center_px_;
  std::uint32_t frame_ = 0;
  std::vector<EditedShape> shapes_;
};

}  // namespace druse
