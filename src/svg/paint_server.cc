#include "svg/paint_server.h"

#include <algorithm>

namespace druse::svg {
namespace {

constexpr std::size_t kMaxTemplates = 256;

bool is_gradient(Tag tag) { return tag == Tag::kLinearGradient || tag == Tag::kRadialGradient; }

}  // namespace

Paint transformed(Paint paint, const Transform& transform) {
  std::visit(
      [&](auto& server) {
        if constexpr (requires { server.transform; }) server.transform = transform * server.transform;
      },
      paint);
  return paint;
}

std::size_t stop_count(const Paint& paint) {
  const auto count = [](const auto& server) -> std::size_t {
    if constexpr (requires { server.stops; }) return server.stops.size();
    return 0;
  };
  return std::visit(count, paint);
}

Templates::Templates(const Context& user, const Element& server) {
  for (const Element* next = &server; next != nullptr;) {
    const bool repeats =
        std::ranges::any_of(chain_, [&](const Context& link) { return &link.element == next; });
    if (repeats || chain_.size() == kMaxTemplates) {
      chain_.back().warn("href is ignored: it leads back to itself, or through too many templates");
      break;
    }
    if (next->tag() != server.tag() && !(is_gradient(next->tag()) && is_gradient(server.tag()))) {
      chain_.back().warn("href is ignored: it names a different kind of element");
      break;
    }
    chain_.push_back(user.resource(*next));
    const std::optional<std::string_view> url = next->href();
    next = url ? chain_.back().find(*url) : nullptr;
  }
}

std::optional<css::Length> Templates::length(AttributeId attribute) const {
  return first([&](const Context& link) {
    return link.element.tag() == chain_.front().element.tag() ? link.length(attribute) : std::nullopt;
  });
}

std::optional<Units> Templates::units(AttributeId attribute) const {
  return first([&](const Context& link) { return link.units(attribute); });
}

const Style& Templates::transform_style() const {
  const auto found =
      std::ranges::find_if(chain_, [](const Context& link) { return link.style.transform.has_value(); });
  return (found != chain_.end() ? *found : chain_.front()).style;
}

}  // namespace druse::svg
