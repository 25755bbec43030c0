#include "render/outcome.h"

#include <cmath>
#include <utility>

#include "back_end.h"
#include "console.h"

namespace druse::cli {
namespace {

std::string line_of(const Rect& box) {
  const auto rounded = [](double value) { return shortest(std::round(value * 1000) / 1000 + 0.0); };
  return rounded(box.x) + "," + rounded(box.y) + "," + rounded(box.width) + "," + rounded(box.height) + "\n";
}

}  // namespace

Json to_json(const Outcome& outcome) {
  Json warnings = Json::array();
  for (const Warning& warning : outcome.warnings) warnings.push_back(warning);
  Json json = Json::object({{"file", outcome.file},
                            {"status", outcome.error ? "failed" : "ok"},
                            {"error", outcome.error},
                            {"warnings", std::move(warnings)},
                            {"output", outcome.output},
                            {"backend", outcome.backend.transform(name_of)},
                            {"width", outcome.framing.width_px},
                            {"height", outcome.framing.height_px},
                            {"parse_ms", outcome.parse_ms},
                            {"render_ms", outcome.render_ms},
                            {"write_ms", outcome.write_ms}});
  if (const std::optional<Rect>& box = outcome.bounds) {
    json.set("bounds",
             Json::object({{"x", box->x}, {"y", box->y}, {"width", box->width}, {"height", box->height}}));
  }
  if (!outcome.elements) return json;
  Json elements = Json::array();
  for (const auto& [id, box] : *outcome.elements) {
    elements.push_back(
        Json::object({{"id", id}, {"x", box.x}, {"y", box.y}, {"width", box.width}, {"height", box.height}}));
  }
  json.set("elements", elements);
  return json;
}

void print_bounds(const Outcome& outcome) {
  if (outcome.bounds) print(line_of(*outcome.bounds));
  if (!outcome.elements) return;
  for (const auto& [id, box] : *outcome.elements) print(id + "," + line_of(box));
}

std::string times_text(const Outcome& outcome) {
  std::string text = "SVG Parsing: " + fixed(outcome.parse_ms, 2) + "ms";
  if (outcome.elements || outcome.bounds) return text;
  return text + "\nRendering: " + fixed(outcome.render_ms, 2) + "ms\nSaving: " + fixed(outcome.write_ms, 2) +
         "ms";
}

}  // namespace druse::cli
