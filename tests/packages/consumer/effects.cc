// Inverts a red pixel, with druse::effects alone.
#include <druse/effects.h>

#include <cstdio>

int main() {
  auto graph = druse::effects::Graph::create(druse::Device::create().value(), 1, 1).value();
  const auto red = graph.add_image({1, 1, {255, 0, 0, 255}});
  graph.set_output(graph.add(druse::fe::ColorMatrix::invert(1), {red})).value();
  graph.render().value();
  const auto pixel = graph.read().value().pixels;
  std::printf("%d %d %d %d\n", pixel[0], pixel[1], pixel[2], pixel[3]);
}
