#include "fx_graph.h"

#include <utility>

#include "console.h"

namespace druse::cli {

Result<FxGraph::Candidate> FxGraph::build(const BackEnd& back_end, const Description& description) {
  const auto& [file, width_px, height_px, deep, chain, links] = description;
  // Eight bits of premultiplied colour would lose the hue of faint pixels.
  const effects::GraphOptions options = {.format = effects::Format::kRgba16Float,
                                         .max_filter_work = back_end.options().max_filter_work,
                                         .deep_read_back = deep,
                                         .threads = back_end.options().threads,
                                         .max_memory_bytes = back_end.options().max_memory_bytes};
  Result<effects::Graph> graph =
      back_end.device() != nullptr ? effects::Graph::create(*back_end.device(), width_px, height_px, options)
                                   : effects::Graph::create(width_px, height_px, options);
  if (!graph) return std::unexpected(in_file(graph.error(), file));
  const effects::NodeId source =
      deep ? graph->add_deep_video(width_px, height_px) : graph->add_video(width_px, height_px);
  if (const Status built = build_chain(*graph, source, width_px, height_px, chain, links); !built)
    return std::unexpected(built.error());
  return Candidate{back_end, std::move(*graph), source};
}

Result<FxGraph> FxGraph::create(const BackEnd& back_end, Description description) {
  Result<Candidate> first = build(back_end, description);
  if (!first) return std::unexpected(first.error());
  description.chain.shows_warnings = false;
  return FxGraph(std::move(*first), std::move(description));
}

bool FxGraph::has_room() const {
  const effects::Graph& graph = (gpu_ ? *gpu_ : first_).graph;
  // Only a device works while this thread reads and writes, and one that has lost the trial is let run dry.
  const bool overlaps = graph.has_device() && (!gpu_ || trial_.wants_gpu());
  return graph.uncollected() < (overlaps ? effects::Graph::kMaxUncollected : 1);
}

void FxGraph::follow_trial() {
  if (!trial_.wants_gpu()) return gpu_.reset();
  if (gpu_) return;
  if (const std::optional<BackEnd> gpu = first_.back_end.real_gpu()) {
    if (Result<Candidate> built = build(*gpu, description_)) gpu_ = std::move(*built);
  }
  if (!gpu_) trial_.give_up();
}

Status FxGraph::start(std::span<const std::uint8_t> pixels, double time_seconds, const Deadline& deadline) {
  follow_trial();
  Candidate& used = gpu_ ? *gpu_ : first_;
  const Stopwatch stopwatch;
  const std::span deep_pixels(reinterpret_cast<const std::uint16_t*>(pixels.data()), pixels.size() / 2);
  const Result<effects::FrameReport> rendered =
      (description_.deep ? used.graph.set_deep_pixels(used.source, deep_pixels)
                         : used.graph.set_pixels(used.source, pixels))
          .and_then([&] {
            return used.graph.render({.time_seconds = time_seconds, .read_back = true, .deadline = deadline});
          });
  busy_ms_ += stopwatch.elapsed_ms();
  if (rendered) return {};
  if (!gpu_ || used.graph.uncollected() != 0) return std::unexpected(rendered.error());
  // The GPU was this program's own choice, and no frame is lost with it.
  trial_.give_up();
  return start(pixels, time_seconds, deadline);
}

Status FxGraph::collect(Image& image, std::vector<std::uint16_t>& deep_pixels, std::uint64_t frames_left) {
  effects::Graph& graph = (gpu_ ? *gpu_ : first_).graph;
  const Stopwatch stopwatch;
  Status collected = description_.deep ? graph.collect_deep(deep_pixels) : graph.collect(image);
  trial_.add_frame(std::exchange(busy_ms_, 0) + stopwatch.elapsed_ms(), frames_left);
  return collected;
}

}  // namespace druse::cli
