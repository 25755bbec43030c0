// A moving shape leaves a trail in a feedback target, and a shader of your own bends the result:
//
//     own_shader ripple.wgsl out.png
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <utility>

#include "druse/effects.h"
#include "druse/scene_node.h"

namespace {

namespace fe = druse::fe;
using druse::effects::Graph;
using druse::effects::NodeId;
using druse::effects::SceneNode;

constexpr std::uint32_t kSide = 320;
constexpr int kFrames = 60;

template <typename T>
T or_exit(druse::Result<T> result) {
  if (!result) {
    std::fprintf(stderr, "%s\n", druse::to_string(result.error()).c_str());
    std::exit(1);
  }
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace

int main(int argc, char** argv) {
  std::ostringstream wgsl;
  if (argc != 3 || !(wgsl << std::ifstream(argv[1]).rdbuf())) {
    std::fputs("usage: own_shader SHADER.wgsl OUT.png\n", stderr);
    return 2;
  }
  const druse::Device device = or_exit(druse::Device::create());
  Graph graph = or_exit(Graph::create(device, kSide, kSide));

  druse::Scene scene;
  const druse::Node bar = scene.add_shape(scene.root(), druse::Path::rect({50, -8, 80, 16}));
  or_exit(scene.set_fill_color(bar, druse::Color::rgb(0xFFB000)));
  const druse::View view = {druse::Transform::translate(kSide / 2.0, kSide / 2.0)};
  const NodeId drawing = or_exit(SceneNode::add(graph, scene, view, kSide, kSide)).id();

  // The trail is the frame before, faded and turned in hue, with the drawing on top. The three fuse.
  const NodeId before = graph.add_feedback();
  const NodeId faded = graph.add(fe::ColorMatrix::opacity(0.97F), {before});
  const NodeId turned = graph.add(fe::ColorMatrix::hue_rotate(-4), {faded});
  const NodeId trail = graph.add(fe::Merge{}, {turned, drawing});
  or_exit(graph.connect(before, 0, trail));

  const NodeId shader = graph.add_shader({argv[1], wgsl.str()}, {trail});
  const NodeId night = graph.add(fe::Flood{druse::Color::rgb(0x101428)});
  or_exit(graph.set_output(graph.add(fe::Merge{}, {night, shader})));
  const auto height = graph.parameter(shader, "height");

  druse::effects::FrameReport report;
  for (int frame = 0; frame < kFrames; ++frame) {
    or_exit(scene.set_transform(bar, druse::Transform::rotate(5.0 * frame)));
    if (height) or_exit(graph.set(*height, {frame / 10.0}));
    report = or_exit(graph.render({.time_seconds = frame / 60.0}));
  }
  or_exit(druse::save_png(or_exit(graph.read()), argv[2]));
  std::printf("last frame: %u passes, %lu submit, %lu GPU objects created\n", report.passes,
              report.counters.submits, report.counters.creates());
}
