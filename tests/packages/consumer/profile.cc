// Times a pass of plain WebGPU, with druse::profile alone.
#include <druse/profile/pass_timers.h>

#include <cstdio>

int main() {
  const auto device = druse::Device::create().value();
  auto timers = druse::profile::PassTimers::create(device, {.timeline = {.max_sample_ms = 1e6}}).value();
  const druse::profile::Stage stages[] = {{.label = "empty"}};
  for (int frame = 0; frame < 3; ++frame) {
    timers.begin_frame();
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device.handle(), nullptr);
    timers.record(encoder, stages);
    timers.resolve(encoder);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuQueueSubmit(device.queue(), 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    timers.end_frame();
  }
  timers.flush();
  for (const auto& pass : timers.timeline().report()) {
    std::printf("%d samples of %s\n", static_cast<int>(pass.summary.count), pass.label.c_str());
  }
}
