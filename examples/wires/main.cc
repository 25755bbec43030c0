// A node editor's picture, drawn whole in every frame: 1,000 Bezier wires between moving boxes, with the
// one under the pointer picked out.
//
//     wires OUT.png [FRAMES]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "druse/canvas.h"
#include "druse/hit_tester.h"
#include "druse/renderer.h"

namespace {

using druse::Color;
using druse::Path;
using druse::Point;

constexpr std::uint32_t kWidth = 1280;
constexpr std::uint32_t kHeight = 720;
constexpr int kColumns = 6;
constexpr int kRows = 10;
constexpr int kWires = 1000;
constexpr Point kBox = {72, 44};
constexpr Point kPointer = {640, 330};

Point corner_of(int column, int row, double seconds) {
  return {40 + 225.0 * column + 25 * std::sin(seconds + row * 1.7 + column),
          16 + 70.0 * row + 9 * std::cos(1.3 * seconds + column * 2.1 + row)};
}

Path wire(int number, double seconds) {
  const int column = number % (kColumns - 1);
  const int row = number / (kColumns - 1) % kRows;
  const int strand = number / ((kColumns - 1) * kRows);
  const double port = 3 + 2.0 * strand;
  const Point from = corner_of(column, row, seconds) + Point{kBox.x, port};
  const Point to =
      corner_of(column + 1, std::clamp(row + strand / 5 - 2 + column % 2, 0, kRows - 1), seconds) +
      Point{0, port};
  const Point slack = {(to.x - from.x) / 2, 0};
  return Path().move_to(from).cubic_to(from + slack, to - slack, to);
}

/// `wires` holds each wire's shape, from the frame before until this one replaces it.
void draw(druse::Canvas& canvas, double seconds, druse::Node picked, std::vector<druse::Node>& wires) {
  const auto lit = std::ranges::find(wires, picked) - wires.begin();
  canvas.begin_frame();
  for (int i = 0; i < kWires; ++i) {
    const Color color = {0.3F + 0.1F * (i % 5), 0.45F + 0.04F * (i / 5 % kRows), 0.95F, 0.5F};
    wires[i] = canvas.stroke(wire(i, seconds), {color});
  }
  for (int box = 0; box < kColumns * kRows; ++box) {
    const Point corner = corner_of(box / kRows, box % kRows, seconds);
    canvas.save();
    canvas.transform(druse::Transform::translate(corner.x, corner.y));
    canvas.fill_and_stroke(Path::rounded_rect({0, 0, kBox.x, kBox.y}, 6, 6), {Color::rgb(0x2A3048)},
                           {Color::rgb(0x8891B5)});
    canvas.restore();
  }
  if (picked && lit < kWires)
    canvas.stroke(wire(static_cast<int>(lit), seconds), {Color::rgb(0xFFB000), 1, {.width = 3}});
  canvas.end_frame();
}

int failed(const druse::Error& error) {
  std::fprintf(stderr, "%s\n", druse::to_string(error).c_str());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  const long frames = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 120;
  if (argc < 2 || frames < 2) {
    std::fputs("usage: wires OUT.png [FRAMES]\n", stderr);
    return 2;
  }
  const auto device = druse::Device::create();
  if (!device) return failed(device.error());
  auto target = druse::Target::create(*device, kWidth, kHeight);
  if (!target) return failed(target.error());
  druse::Renderer renderer(*device);
  druse::Scene scene;
  druse::Canvas canvas(scene, scene.root());
  druse::HitTester tester(scene);
  std::vector<druse::Node> wires(kWires);
  std::vector<druse::Node> near;

  auto start = std::chrono::steady_clock::now();
  druse::Counters work;
  for (long frame = 0; frame < frames; ++frame) {
    tester.all_at(kPointer, near, {.tolerance = 8});
    const auto picked = std::ranges::find_first_of(near, wires);
    draw(canvas, static_cast<double>(frame) / 60, picked != near.end() ? *picked : druse::Node(), wires);
    const auto drawn = renderer.render(scene, {.background = Color::rgb(0x12141F)}, *target);
    if (!drawn) return failed(drawn.error());
    work = drawn->counters;
    // The first frame compiles shaders.
    if (frame == 0) start = std::chrono::steady_clock::now();
  }
  const auto image = target->read();
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
  const druse::Status saved =
      image.and_then([&](const druse::Image& pixels) { return save_png(pixels, argv[1]); });
  if (!saved) return failed(saved.error());
  std::printf("%.2f ms a frame; the last uploaded %lu bytes and created %lu GPU objects\n",
              elapsed.count() / static_cast<double>(frames - 1), work.buffer_write_bytes, work.creates());
}
