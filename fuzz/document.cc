// The input is an SVG file. It is loaded, encoded as for a GPU, drawn on the CPU, hit, animated, edited and
// saved.

#include "checks.h"
#include "druse/hit_tester.h"
#include "druse/renderer.h"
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

/// Draws frames of a document at a small size, within limits so small that any slow one is a fault.
class Thumbnail {
 public:
  explicit Thumbnail(Size page) : view_{Transform::fit({0, 0, page.width, page.height}, {0, 0, 40, 40})} {}

  void draw(const Scene& scene) {
    const Result<Frame> frame = renderer_.render(scene, view_, target_);
    require(frame || frame.error().code == ErrorCode::kLimit || !view_.transform.is_finite(),
            "a document is drawn, or is past a limit");
  }

 private:
  Renderer renderer_{{.max_drawing_work = 2'000'000,
                      .max_filter_work = 2'000'000,
                      .threads = 1,
                      .max_memory_bytes = 256U << 20U}};
  druse::Target target_ = druse::Target::create(40, 40).value();
  View view_;
};

}  // namespace

void document(std::string_view input) {
  const LoadOptions options = small_options();
  Result<Document> document = Document::parse(input, options);
  if (!document) return require(!document.error().location.file.empty(), "an error names its file");

  const Scene& scene = document->scene();
  encode_shapes(scene, scene.root());
  scene.painted_bounds(scene.root());
  Thumbnail thumbnail(document->size());
  thumbnail.draw(scene);
  HitTester tester(scene);
  const Point center = {document->size().width / 2, document->size().height / 2};
  document->element_info(tester.at(center));

  std::ignore = document->seek(3);
  Element first = document->root().first_child();
  std::ignore = first.next_sibling().set_attribute("opacity", "0.5");
  std::ignore = first.remove();
  thumbnail.draw(scene);
  tester.at(center);
  document->to_svg();
}

}  // namespace druse::fuzz
