// The CPU's share of loading and drawing: cpu_bench SIZE_PX FILE [WORKLOAD...]
// Times are processor time of the calling thread, so they leave out the GPU, the threads of a software driver
// and those that help to encode paths, and other programs disturb them little.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <span>

#include "druse/document.h"
#include "druse/workload.h"

namespace {

using druse::Result;
using druse::Status;

constexpr double kBytesPerMib = 1 << 20;

double thread_ms() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
}

double mib(const druse::MemoryUse& memory) {
  return static_cast<double>(memory.resident_bytes + memory.scratch_bytes) / kBytesPerMib;
}

/// Each frame starts with the GPU idle, so that none has to wait for it.
Status report(druse::Workload& workload, druse::Renderer& renderer, druse::Target& target) {
  std::array<double, druse::Workload::kPeriodFrames> times_ms = {};
  std::uint64_t incomplete = 0;
  for (double& elapsed_ms : times_ms) {
    if (const auto pixel = target.read_pixel(0, 0); !pixel) return std::unexpected(pixel.error());
    const double start_ms = thread_ms();
    const Result<druse::Frame> frame = workload.render(renderer, target);
    elapsed_ms = thread_ms() - start_ms;
    if (!frame) return std::unexpected(frame.error());
    incomplete += frame->counters.incomplete_frames;
  }
  std::ranges::sort(times_ms);
  std::printf("  %s: median %.3f ms, least %.3f ms, %.0f incomplete, %.1f MiB on the GPU\n",
              std::string(to_string(workload.kind())).c_str(), times_ms[times_ms.size() / 2],
              times_ms.front(), static_cast<double>(incomplete), mib(renderer.memory()));
  return {};
}

Status run(double size_px, const char* file, std::span<char*> workloads) {
  const Result<druse::Device> device = druse::Device::create();
  if (!device) return std::unexpected(device.error());
  druse::Renderer renderer(*device);
  if (Status compiled = renderer.compile_shaders(); !compiled) return compiled;

  const double start_ms = thread_ms();
  Result<druse::Document> document = druse::Document::load(file);
  if (!document) return std::unexpected(document.error());
  const double loaded_ms = thread_ms();
  const druse::Size page = document->size();
  const double scale = size_px / std::max(page.width, page.height);
  const druse::Size size = {std::ceil(page.width * scale), std::ceil(page.height * scale)};
  const druse::View view = {druse::Transform::scale(scale)};
  Result<druse::Target> target = druse::Target::create(*device, static_cast<std::uint32_t>(size.width),
                                                       static_cast<std::uint32_t>(size.height));
  if (!target) return std::unexpected(target.error());
  const Result<druse::Frame> first = renderer.render_and_wait(document->scene(), view, *target);
  if (!first) return std::unexpected(first.error());
  std::printf("%s: load %.1f ms, first frame %.1f ms in %.0f submits, %.1f MiB on the GPU\n", file,
              loaded_ms - start_ms, thread_ms() - loaded_ms, static_cast<double>(first->counters.submits),
              mib(first->memory));

  for (const char* name : workloads) {
    const std::optional<druse::WorkloadKind> kind = druse::workload_kind(name);
    if (!kind)
      return druse::fail(druse::ErrorCode::kInvalidArgument, std::string("no workload is called ") + name);
    druse::Workload workload(*kind, document->scene(), view, size);
    if (Status done = report(workload, renderer, *target); !done) return done;
  }
  return {};
}

}  // namespace

int main(int count, char** arguments) {
  const double size_px = count < 3 ? 0 : std::strtod(arguments[1], nullptr);
  if (!(size_px >= 1 && size_px <= 8192)) {
    std::fputs("usage: cpu_bench SIZE_PX FILE [WORKLOAD...]\n", stderr);
    return 2;
  }
  const Status done = run(size_px, arguments[2], std::span(arguments, count).subspan(3));
  if (!done) std::fputs((to_string(done.error()) + "\n").c_str(), stderr);
  return done ? 0 : 1;
}
