#pragma once

#include <optional>
#include <vector>

#include "svg/text/painter.h"
#include "svg/text/passage.h"
#include "svg/text/text_path.h"

namespace druse::svg {

/// What the elements around one character say of its place.
struct CharacterPosition {
  std::optional<double> x;
  std::optional<double> y;
  Point shift;
  double rotation_degrees = 0;
  const TextPath* path = nullptr;
};

/// SVG's text layout algorithm. It shapes the passage into `shaped`, which the result points into, and
/// leaves out the clusters that fall off their path. There is a position for each character.
std::vector<PlacedCluster> lay_out_text(const Passage& passage,
                                        const std::vector<CharacterPosition>& positions,
                                        text::ShapedText& shaped);

}  // namespace druse::svg
