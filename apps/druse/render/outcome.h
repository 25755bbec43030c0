#pragma once

#include <optional>
#include <string>
#include <vector>

#include "druse/backend.h"
#include "druse/framing.h"
#include "druse/geometry.h"
#include "druse/result.h"
#include "json.h"

namespace druse::cli {

struct ElementBounds {
  std::string id;
  Rect box;
};

/// What became of one input.
struct Outcome {
  std::string file;
  std::optional<Error> error;
  std::vector<Warning> warnings;
  std::optional<std::string> output;
  Framing framing;
  std::optional<Backend> backend;
  double parse_ms = 0;
  double render_ms = 0;
  double write_ms = 0;
  std::optional<std::vector<ElementBounds>> elements;  ///< With --query-all.
  std::optional<Rect> bounds;                          ///< With --query-bbox.
};

Json to_json(const Outcome& outcome);
/// Prints the bounds that were asked for, as resvg does.
void print_bounds(const Outcome& outcome);
/// A line for each step, with resvg's names for them.
std::string times_text(const Outcome& outcome);

}  // namespace druse::cli
