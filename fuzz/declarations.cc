// The input is a list of CSS declarations. It styles a root, a shape with markers, text and an HTML box.

#include <algorithm>
#include <variant>

#include "checks.h"
#include "targets.h"

namespace druse::fuzz {
namespace {

void check_gradients(const Scene& scene, Node node) {
  if (const Fill* fill = scene.fill(node)) {
    std::visit(
        [](const auto& paint) {
          if constexpr (requires { paint.stops; }) {
            require(std::ranges::is_sorted(paint.stops, {}, &GradientStop::offset), "stops are in order");
          }
        },
        fill->paint);
  }
  for (Node child = scene.first_child(node); child; child = scene.next_sibling(child))
    check_gradients(scene, child);
}

}  // namespace

void declarations(std::string_view input) {
  LoadOptions options = small_options();
  options.stylesheet = "svg, path, text, p {" + std::string(input) + "}";
  const Result<Document> document = Document::parse(
      "<svg width='90' height='60' viewBox='0 0 9 6'><marker id='m'><circle r='1'/></marker>"
      "<mask id='k'><circle r='3'/></mask><path id='p' d='M1 1Q5 0 8 5z'/><text y='4'>a b</text>"
      "<foreignObject width='9' height='6'><p "
      "xmlns='http://www.w3.org/1999/xhtml'>c</p></foreignObject></svg>",
      options);
  if (!document) return;
  check_gradients(document->scene(), document->scene().root());
  document->scene().painted_bounds(document->scene().root());
}

}  // namespace druse::fuzz
