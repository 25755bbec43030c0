// The input is path data, and a list of points.

#include "svg/syntax/path_data.h"

#include <algorithm>

#include "checks.h"
#include "encoding/bands.h"
#include "encoding/encoding.h"
#include "geometry/measure.h"
#include "targets.h"

namespace druse::fuzz {

void path_data(std::string_view input) {
  for (const auto parse : {svg::parse_path_data, svg::parse_points}) {
    const svg::ParsedPath parsed = parse(input, SIZE_MAX);
    const Path& path = parsed.path;
    require(input.ends_with(parsed.error), "the invalid part is the end of the text");
    require(path.empty() || path.begin()->verb == Verb::kMove, "a path starts with a move");
    require(std::ranges::is_sorted(parsed.inner_steps), "the steps inside arcs ascend");
    require(parsed.inner_steps.empty() || parsed.inner_steps.back() + 1 < path.size(),
            "an arc ends with a vertex");
    // An arc after a close adds a move and four curves at once.
    require(parse(input, 3).path.size() <= 3 + 5, "parsing stops at the limit");

    path.bounds();
    const geometry::PathMeasure measure(path);
    measure.position_at(measure.length() / 3);
    encoding::encode(path);
    encoding::encode_measured(path, {});
    encoding::encode_bands(path);
  }
}

}  // namespace druse::fuzz
