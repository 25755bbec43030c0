#pragma once

#include <cstdint>
#include <vector>

#include "renderer/rig.h"

namespace druse::test {

/// A seeded scene of all that can be drawn, in a square of this many units.
struct RandomScene {
  static constexpr double kSide = 96;

  explicit RandomScene(std::uint32_t seed);

  /// Changes one node in any way that keeps the pictures of filters and patterns on their grids.
  void edit();

  Scene scene;
  View view;
  std::vector<Node> nodes;  ///< Its groups and shapes, but for those of clips, masks and patterns.

 private:
  void add_children(Node parent, int depth);
  void add_group(Node parent, int depth);
  Node add_shape(Node parent, bool may_have_pattern);
  Path path();
  StrokeStyle stroke_style();
  Paint paint(bool may_be_pattern);

  Random random_;
  std::vector<Node> covers_;  ///< The clips and masks that edits have added.
};

/// How two pictures differ, by the largest difference of each pixel's premultiplied channels.
struct Disagreement {
  Disagreement(const Image& a, const Image& b);

  double mean = 0;
  double share_past_8 = 0;
  double share_past_64 = 0;
};

}  // namespace druse::test
