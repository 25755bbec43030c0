// The input is an SVG file. It is loaded, encoded as for drawing, hit, animated, edited and saved.

#include "checks.h"
#include "druse/hit_tester.h"
#include "encoding/cache.h"
#include "targets.h"

namespace druse::fuzz {
namespace {

void encode_shapes(const Scene& scene, Node node) {
  if (const Geometry geometry = scene.geometry(node)) {
    encoding::Cache(scene.store()).centerline(geometry);
    if (const Stroke* stroke = scene.stroke(node))
      encoding::Cache(scene.store()).stroke_centerline(geometry, stroke->style, {});
  }
  for (Node child = scene.first_child(node); child; child = scene.next_sibling(child))
    encode_shapes(scene, child);
}

}  // namespace

void document(std::string_view input) {
  const LoadOptions options = small_options();
  Result<Document> document = Document::parse(input, options);
  if (!document) return require(!document.error().location.file.empty(), "an error names its file");

  const Scene& scene = document->scene();
  encode_shapes(scene, scene.root());
  scene.painted_bounds(scene.root());
  HitTester tester(scene);
  const Point center = {document->size().width / 2, document->size().height / 2};
  document->element_info(tester.at(center));

  std::ignore = document->seek(3);
  Element first = document->root().first_child();
  std::ignore = first.next_sibling().set_attribute("opacity", "0.5");
  std::ignore = first.remove();
  tester.at(center);
  document->to_svg();
}

}  // namespace druse::fuzz
