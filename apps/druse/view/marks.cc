// The scene is private and its handles are live, so no edit to it can fail.
#include "view/marks.h"

#include <memory>
#include <tuple>
#include <utility>

namespace druse::cli {

void Marks::set_heat(const HeatMap& map, HeatFigure figure, const Transform& to_map) {
  clear_heat();
  heat_ = scene_.add_shape(scene_.root(), Path::rect({0, 0, 1.0 * map.columns, 1.0 * map.rows}), selection_);
  std::ignore = scene_.set_transform(
      heat_, to_map.inverse().value_or(Transform()) * Transform::scale(TileLoad::kSidePx));
  const ImagePaint paint = {.image = std::make_shared<Image>(map.image(figure)),
                            .sampling = ImageSampling::kNearest};
  std::ignore = scene_.set_fill(heat_, Fill{paint, 0.8F});
}

void Marks::clear_heat() {
  if (heat_) std::ignore = scene_.remove(std::exchange(heat_, {}));
}

void Marks::set_selection(const std::optional<Rect>& box) {
  if (selection_) std::ignore = scene_.remove(std::exchange(selection_, {}));
  if (!box) return;
  selection_ = scene_.add_shape(scene_.root(), Path::rect(*box));
  std::ignore = scene_.set_fill(selection_, std::nullopt);
  std::ignore = scene_.set_stroke(
      selection_, Stroke{.paint = Color::rgb(0x00b0ff), .style = {.width = 2, .non_scaling = true}});
}

}  // namespace druse::cli
