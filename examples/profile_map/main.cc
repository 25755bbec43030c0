// Profiles a WebGPU program that does not use Druse's renderer, with a bottleneck of your choice planted in
// it.
#include <webgpu.h>

#include <cstdio>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "../host.h"
#include "druse/profile/report.h"
#include "map_painter.h"

namespace {

namespace profile = druse::profile;

const std::map<std::string_view, MapContent> kPlants = {
    {"none", {}},
    {"overdraw", {.labels = 600, .label_size = 0.6}},
    {"fill", {.terrain_octaves = 400}},
    {"draw-calls", {.roads = 5'000, .roads_per_draw_call = 1}},
    {"3000-draws", {.roads = 3'000, .roads_per_draw_call = 1}},
};

/// All that the profiler is told of the program.
profile::Subject subject_of(MapPainter& painter, profile::PassTimers& timers) {
  profile::Subject subject = {
      .frame =
          [&] {
            painter.paint();
            return druse::Status();
          },
      .read_pixel =
          [&] {
            return painter.read_pixel() ? druse::Status()
                                        : druse::fail(druse::ErrorCode::kGpu, "cannot read a pixel");
          },
      .timers = &timers,
      .set_scale = [&](double scale) { painter.set_scale(scale); },
      .set_density = [&](double density) { painter.set_density(density); },
      .set_draw_factor = [&](std::uint32_t factor) { painter.set_draw_factor(factor); },
  };
  for (profile::Stage& stage : painter.stages()) {
    subject.stages.push_back(
        {.label = std::string(stage.label), .set = [&](bool on) { stage.enabled = on; }});
  }
  return subject;
}

druse::Result<profile::Report> profile_map(const MapContent& content) {
  const Host host;
  if (!host.device) return druse::fail(druse::ErrorCode::kNoAdapter, "no WebGPU device");
  const auto device = druse::Device::adopt(host.device.get(), host.adapter.get());
  if (!device) return std::unexpected(device.error());
  const bool software = device->adapter().kind == druse::AdapterKind::kSoftware;
  const std::uint32_t size_px = software ? 256 : 1024;

  // A ring deep enough for a whole loop, since nothing here waits for a display.
  auto timers = profile::PassTimers::create(
      *device, {.ring_frames = 48, .timeline = {.max_sample_ms = software ? 10'000.0 : 200.0}});
  if (!timers) return std::unexpected(timers.error());
  MapPainter painter(host.device.get(), *timers, content, size_px);
  profile::Meter meter(subject_of(painter, *timers));
  return profile::run_profile(
      meter, {.name = "map", .adapter = device->adapter().name, .width_px = size_px, .height_px = size_px},
      {.budget_ms = software ? 20'000.0 : 4'000.0});
}

}  // namespace

int main(int argc, char** argv) {
  const bool json = argc == 3 && std::string_view(argv[2]) == "--json";
  const auto plant = argc == 2 || json ? kPlants.find(argv[1]) : kPlants.end();
  if (plant == kPlants.end()) {
    std::fputs("usage: profile_map none|overdraw|fill|draw-calls|3000-draws [--json]\n", stderr);
    return 2;
  }
  const auto report = profile_map(plant->second);
  if (!report) {
    std::fprintf(stderr, "profile_map: %s\n", druse::to_string(report.error()).c_str());
    return 1;
  }
  std::fputs((json ? profile::to_json(*report) : profile::to_text(*report)).c_str(), stdout);
  return 0;
}
