// The input is a style sheet for a small document, and a list of selectors to find in it.

#include "checks.h"
#include "targets.h"

namespace druse::fuzz {

void css(std::string_view input) {
  constexpr std::string_view kDocument = R"(<svg viewBox="0 0 9 9" xml:lang="en">
    <g id="a" class="a b"><rect class="b" width="1" height="1"/><path id="b" d="M0 0h2v2"/><g/></g>
    <use href="#b" x="1"/></svg>)";
  LoadOptions options = small_options();
  options.stylesheet = input;
  Result<Document> document = Document::parse(kDocument, options);
  require(document || document.error().code == ErrorCode::kLimit, "only a limit makes CSS fail a load");
  if (document) std::ignore = document->find_all(input.substr(0, input.find('{')));
}

}  // namespace druse::fuzz
