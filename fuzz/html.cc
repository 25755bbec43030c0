// The input is the content of an HTML label, which may hold MathML.

#include "checks.h"
#include "targets.h"

namespace druse::fuzz {

void html(std::string_view input) {
  const Result<Document> document = Document::parse(
      "<svg width='99' height='99'><foreignObject width='99' height='99'>"
      "<div xmlns='http://www.w3.org/1999/xhtml'>" +
          std::string(input) + "</div></foreignObject></svg>",
      small_options());
  if (document) document->scene().painted_bounds(document->scene().root());
}

}  // namespace druse::fuzz
