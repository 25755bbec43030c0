// The input is a style sheet for a small document, and a list of selectors to find in it. After each of
// some edits, the shapes must have the paints that they have when the saved document is loaded afresh.

#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "checks.h"
#include "css/ascii.h"
#include "targets.h"

namespace druse::fuzz {
namespace {

/// The colour of each fill, in paint order.
void collect_fills(const Scene& scene, Node node, std::vector<std::optional<Color>>& fills) {
  if (const Fill* fill = scene.fill(node)) {
    const Color* color = std::get_if<Color>(&fill->paint);
    fills.push_back(color != nullptr ? std::optional(*color) : std::nullopt);
  }
  for (Node child = scene.first_child(node); child; child = scene.next_sibling(child))
    collect_fills(scene, child, fills);
}

std::vector<std::optional<Color>> fills_of(const Document& document) {
  std::vector<std::optional<Color>> fills;
  collect_fills(document.scene(), document.scene().root(), fills);
  return fills;
}

}  // namespace

void css(std::string_view input) {
  // Its own rules give the input's @property and @scope something to act on.
  constexpr std::string_view kDocument = R"svg(<svg viewBox="0 0 9 9" xml:lang="en">
    <g id="a" class="a b" style="--a: 2em; --b: red" fill="var(--b)">
      <style>@scope to (.c) {.b {stroke-width: var(--a); fill: var(--c, var(--b))}}</style>
      <rect class="b" width="1" height="1" data-a="a b-c"/><path id="b" d="M0 0h2v2"/><g id="c"/>
    </g>
    <g id="d"><circle id="e" r="1"/><g class="a"><circle r="2"/></g></g>
    <use href="#b" x="1"/><use href="#d"/>
    <foreignObject width="9" height="9"><p xmlns="http://www.w3.org/1999/xhtml" class="a"/></foreignObject></svg>)svg";
  LoadOptions options = small_options();
  options.stylesheet = input;
  Result<Document> document = Document::parse(kDocument, options);
  require(document || document.error().code == ErrorCode::kLimit, "only a limit makes CSS fail a load");
  if (!document) return;
  std::ignore = document->find_all(input.substr(0, input.find('{')));

  const auto at = [&](std::string_view id) { return document->find_id(id); };
  const std::vector<std::function<Status()>> edits = {
      [&] { return at("b").set_class("a"); },
      [&] { return at("c").insert("<circle class='b c' r='1'/>").transform([](const Element&) {}); },
      [&] { return at("e").set_attribute("data-a", "a"); },
      [&] { return at("b").move_to(at("d"), at("e")); },
      [&] { return at("a").set_class("a", false); },
      [&] { return at("e").remove(); },
  };
  // A load may seek animations, and an edit does not.
  const bool may_animate = css::to_lower(input).contains("keyframes") || input.contains('\\');
  for (const auto& edit : edits) {
    if (!edit()) return;
    if (may_animate) continue;
    const Result<Document> fresh = Document::parse(document->to_svg(), options);
    require(!fresh || fills_of(*fresh) == fills_of(*document),
            "an edited document is styled as a fresh one is");
  }
}

}  // namespace druse::fuzz
