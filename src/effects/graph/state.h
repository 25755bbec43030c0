#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "base/threads.h"
#include "effects/graph/player.h"
#include "effects/graph/reader.h"

namespace druse::effects::graph {

/// A pipeline that did not compile.
struct Failure {
  std::shared_ptr<Shader> shader;  ///< Null for a filter's kernel.
  Error error;
};

struct State {
  State(Device shared_device, const Shape& shape, const GraphOptions& graph_options, Conversions shaders)
      : device(std::move(shared_device)),
        output_shape(shape),
        options(graph_options),
        conversions(std::move(shaders)),
        player(context, shape, options) {}

  Device device;
  gpu::Context& context = device.context();
  Shape output_shape;
  GraphOptions options;
  Conversions conversions;

  Nodes nodes = Nodes(1);
  NodeId output;
  bool edited = true;     ///< Since the last program was planned.
  bool uploaded = false;  ///< Pixels wait in the queue for a submit.
  bool is_stale = false;  ///< A source was incomplete in the last frame.
  /// Why the output is not the picture that was last asked for. Reads return it.
  std::optional<Error> failure;

  Player player;
  std::optional<double> last_time_seconds;
  Clock last_clock;
  std::uint32_t frames = 0;
  std::uint64_t late_errors = context.errors().late_count();  ///< When they were last dealt with.
  std::vector<std::uint16_t> deep_upload;                     ///< Kept so that frames allocate nothing.
  std::array<gpu::ComputePipeline, 2> reader_pipelines;       ///< By format.
  std::optional<Reader> reader;

  // What the compilation writes, and nothing else touches meanwhile.
  Program next;
  std::vector<Failure> failures;
  gpu::ErrorLog::Mark compiled_at = 0;
  /// Last, so that it is waited for before what it uses is destroyed.
  std::optional<BackgroundTask> compilation;
};

}  // namespace druse::effects::graph
