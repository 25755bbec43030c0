#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "dive.h"
#include "druse/framing.h"
#include "druse/renderer.h"
#include "json.h"
#include "workload_run.h"

namespace druse::cli {

struct WorkloadResult {
  WorkloadKind kind = WorkloadKind::kIdle;
  double ms = 0;
  double p90_ms = 0;
  FrameCost worst;
  std::optional<double> gpu_ms = {};
  std::vector<profile::PassStatistics> stages = {};  ///< Costliest first.
};

struct SceneResult {
  Size document_size;
  Framing framing;
  double parse_ms = 0;
  double first_frame_ms = 0;
  double snapshot_ms = 0;
  MemoryUse memory = {};  ///< After the first frame.
  bool on_cpu = false;
  std::optional<DiveResult> dive = {};
  std::vector<WorkloadResult> workloads = {};

  /// The most that the renderer held in the first frame or in a workload's, and the target.
  std::uint64_t peak_gpu_bytes() const {
    std::uint64_t peak = memory.resident_bytes + memory.scratch_bytes;
    for (const WorkloadResult& result : workloads) peak = std::max(peak, result.worst.memory_bytes);
    return peak + std::uint64_t{4} * framing.width_px * framing.height_px;
  }
};

Json to_json(const std::string& file, const SceneResult& scene);
std::string to_text(const std::string& file, const SceneResult& scene);

}  // namespace druse::cli
