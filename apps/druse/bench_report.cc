#include "bench_report.h"

#include "console.h"

namespace druse::cli {
namespace {

Json to_json(const WorkloadResult& result) {
  Json counters = Json::object();
  for (const CounterField& field : kCounterFields)
    counters.set(field.name, result.worst.counters.*field.member);
  counters.set("heap_allocations", result.worst.heap_allocations);
  counters.set("damaged_pixels", result.worst.damaged_pixels);
  Json stages = Json::object();
  for (const profile::PassStatistics& stage : result.stages) stages.set(stage.label, stage.summary.median_ms);
  return Json::object({{"ms", result.ms},
                       {"p90_ms", result.p90_ms},
                       {"gpu_ms", result.gpu_ms},
                       {"stages", std::move(stages)},
                       {"counters", std::move(counters)}});
}

Json to_json(const DiveResult& dive) {
  return Json::object({{"frames", dive.frames.count},
                       {"median_ms", dive.frames.median_ms},
                       {"p99_ms", dive.frames.p99_ms},
                       {"worst_ms", dive.frames.max_ms},
                       {"worst_zoom", dive.worst_zoom},
                       {"aim_x", dive.aim_px.x},
                       {"aim_y", dive.aim_px.y},
                       {"incomplete_frames", dive.incomplete_frames}});
}

std::string table_row(std::string_view name, std::initializer_list<std::string> cells) {
  constexpr std::size_t kColumnWidth = 9;
  const auto padding = [&](std::string_view text) {
    return std::string(kColumnWidth - std::min(text.size(), kColumnWidth - 1), ' ');
  };
  std::string row = "  " + std::string(name) + padding(name);
  for (const std::string& cell : cells) row += padding(cell) + cell;
  return row;
}

std::string to_text(const DiveResult& dive) {
  return "  dive to " + fixed(kDiveZoom, 0) + "x in " + std::to_string(dive.frames.count) +
         " frames: median " + fixed(dive.frames.median_ms, 3) + " ms, worst " + fixed(dive.frames.max_ms, 3) +
         " ms at " + fixed(dive.worst_zoom, 1) + "x" +
         (dive.incomplete_frames > 0 ? "  void: frames were incomplete\n" : "\n");
}

/// A frame that draws nothing has no rate worth the name.
std::string rate_text(const WorkloadResult& result) {
  return result.worst.damaged_pixels == 0 ? "-" : fixed(1000 / result.ms, result.ms > 100 ? 1 : 0);
}

std::string cpu_table(std::span<const WorkloadResult> results) {
  using std::to_string;
  std::string text = table_row("workload", {"ms", "p90 ms", "fps", "pixels", "encodes", "heap"}) + "\n";
  for (const WorkloadResult& result : results) {
    text += table_row(druse::to_string(result.kind),
                      {fixed(result.ms, 3), fixed(result.p90_ms, 3), rate_text(result),
                       to_string(result.worst.damaged_pixels), to_string(result.worst.counters.path_encodes),
                       to_string(result.worst.heap_allocations)}) +
            "\n";
  }
  return text;
}

}  // namespace

Json to_json(const std::string& file, const SceneResult& scene) {
  Json workloads = Json::object();
  for (const WorkloadResult& result : scene.workloads) workloads.set(to_string(result.kind), to_json(result));
  return Json::object({{"file", file},
                       {"width", scene.framing.width_px},
                       {"height", scene.framing.height_px},
                       {"document_width", scene.document_size.width},
                       {"document_height", scene.document_size.height},
                       {"scale", scene.framing.transform.a},
                       {"parse_ms", scene.parse_ms},
                       {"first_frame_ms", scene.first_frame_ms},
                       {"load_ms", scene.parse_ms + scene.first_frame_ms},
                       {"snapshot_ms", scene.snapshot_ms},
                       {"resident_bytes", scene.memory.resident_bytes},
                       {"scratch_bytes", scene.memory.scratch_bytes},
                       {"peak_gpu_bytes", scene.peak_gpu_bytes()},
                       {"dive", scene.dive ? to_json(*scene.dive) : Json()},
                       {"workloads", std::move(workloads)}});
}

std::string to_text(const std::string& file, const SceneResult& scene) {
  using std::to_string;
  std::string text = "\n" + file + " at " + to_string(scene.framing.width_px) + " x " +
                     to_string(scene.framing.height_px) + " px: parse " + fixed(scene.parse_ms, 1) +
                     " ms, first frame " + fixed(scene.first_frame_ms, 1) + " ms, snapshot " +
                     fixed(scene.snapshot_ms, 1) + " ms, " + to_string(scene.memory.resident_bytes / 1024) +
                     " KiB resident, " + to_string(scene.peak_gpu_bytes() / 1024) +
                     (scene.on_cpu ? " KiB in all\n" : " KiB on the GPU in all\n");
  if (scene.dive) text += to_text(*scene.dive);
  if (scene.workloads.empty()) return text;
  if (scene.on_cpu) return text + cpu_table(scene.workloads);
  text += table_row("workload", {"ms", "p90 ms", "fps", "gpu ms", "submits", "creates", "encodes", "writes",
                                 "bytes", "commands", "heap"}) +
          "\n";
  for (const WorkloadResult& result : scene.workloads) {
    const Counters& counters = result.worst.counters;
    text += table_row(
        druse::to_string(result.kind),
        {fixed(result.ms, 3), fixed(result.p90_ms, 3), rate_text(result),
         result.gpu_ms ? fixed(*result.gpu_ms, 3) : "-", to_string(counters.submits),
         to_string(counters.creates()), to_string(counters.path_encodes), to_string(counters.buffer_writes),
         to_string(counters.buffer_write_bytes), to_string(counters.draw_calls + counters.dispatches),
         to_string(result.worst.heap_allocations)});
    text += counters.incomplete_frames > 0 ? "  void: frames were incomplete\n" : "\n";
  }
  return text;
}

}  // namespace druse::cli
