// What the manual's fragments of C++ take from the program around them. They are compiled, and never linked.
#pragma once

#include <print>

#include "druse/document.h"
#include "druse/profile/pass_timers.h"
#include "druse/profile/report.h"
#include "druse/renderer.h"

extern druse::Device device;
extern druse::Document document;
extern druse::Renderer renderer;
extern druse::Scene scene;
extern druse::Target target;
extern druse::View view;
extern druse::profile::PassTimers timers;
extern std::uint32_t width;
extern std::uint32_t height;
extern double seconds;

// A host's own WebGPU.
extern WGPUAdapter host_adapter;
extern WGPUDevice host_device;
extern WGPUCommandEncoder encoder;
extern WGPUTextureView screen_view;
extern WGPURenderPassDescriptor descriptor;
extern WGPURenderPassColorAttachment map_attachment;
extern std::array<double, 16> clip_from_scene;
extern druse::Rect viewport;
void submit(WGPUCommandEncoder commands);
void draw_opaque_objects(WGPURenderPassEncoder pass);
void draw_lines(WGPURenderPassEncoder pass);
void place_labels(WGPUComputePassEncoder pass);
druse::Status draw();
druse::Status read_pixel();
void resize(double scale);

// An editor, a map and a video player.
struct Wire {
  druse::Point from, a, b, to;
  druse::Color color;
};
extern std::vector<Wire> wires;
extern druse::Point cursor;
extern druse::Rect rubber_band;
extern std::vector<druse::Node> selection;
extern std::vector<std::vector<druse::Point>> rings;
extern druse::Node map_layer;
extern std::string text;
extern std::vector<std::uint8_t> rgba;
