#include "scene_paths.h"

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "druse/path_data.h"
#include "values.h"

namespace druse::web {
namespace {

/// `Verb` of path.ts.
enum class Step : std::uint8_t { kMove, kLine, kQuad, kConic, kCubic, kClose, kArc, kRect, kEllipse };
constexpr std::array<std::uint8_t, 9> kNumbersOfStep = {2, 2, 4, 5, 6, 0, 7, 6, 4};

void append(Path& path, Step step, const double* n) {
  switch (step) {
    case Step::kMove: path.move_to({n[0], n[1]}); break;
    case Step::kLine: path.line_to({n[0], n[1]}); break;
    case Step::kQuad: path.quad_to({n[0], n[1]}, {n[2], n[3]}); break;
    case Step::kConic: path.conic_to({n[0], n[1]}, {n[2], n[3]}, n[4]); break;
    case Step::kCubic: path.cubic_to({n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}); break;
    case Step::kClose: path.close(); break;
    case Step::kArc: path.arc_to(n[0], n[1], n[2], n[3] != 0, n[4] != 0, {n[5], n[6]}); break;
    case Step::kRect: path.append(Path::rounded_rect({n[0], n[1], n[2], n[3]}, n[4], n[5])); break;
    case Step::kEllipse: path.append(Path::ellipse({n[0], n[1]}, n[2], n[3])); break;
  }
}

void unpack(const val& packed, const std::function<void(Path&&)>& use) {
  const auto steps = numbers_from<std::uint8_t>(packed["verbs"]);
  const auto coordinates = numbers_from<double>(packed["coordinates"]);
  const auto offsets = numbers_from<std::uint32_t>(packed["offsets"]);
  const double* numbers = coordinates.data();
  for (std::size_t index = 0; index + 1 < offsets.size(); ++index) {
    Path path;
    // It is exact for polygons, which a map has millions of points of.
    const std::size_t count = offsets[index + 1] - offsets[index];
    path.reserve(count, count);
    for (std::size_t step = offsets[index]; step < offsets[index + 1]; ++step) {
      append(path, static_cast<Step>(steps[step]), numbers);
      numbers += kNumbersOfStep[steps[step]];
    }
    use(std::move(path));
  }
}

}  // namespace

void for_each_path(const val& sources, const std::function<void(Path&&)>& use) {
  const auto count = sources["length"].as<std::size_t>();
  for (std::size_t index = 0; index < count; ++index) {
    const val source = sources[index];
    if (!source.isString()) {
      unpack(source, use);
      continue;
    }
    Result<Path> path = parse_path(text_from(source));
    if (!path) path.error().location.file = count == 1 ? "path" : "paths[" + std::to_string(index) + "]";
    use(checked(std::move(path)));
  }
}

Path path_from(const val& sources) {
  Path only;
  for_each_path(sources, [&only](Path&& path) { only = std::move(path); });
  return only;
}

}  // namespace druse::web
