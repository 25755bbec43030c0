#include "svg/copies.h"

#include <unordered_map>

namespace druse::svg {
namespace {

class CopyCounter {
 public:
  explicit CopyCounter(Report& report) : report_(report) {}

  /// The elements that are converted for what is inside `element`, or for what it refers to.
  double count_inside(const Element& element, std::uint64_t depth) {
    if (depth >= report_.limits().nesting) return 0;
    const Tag tag = element.tag();
    double count = 0;
    if (tag == Tag::kUse) {
      count = count_copy(element, depth + 1);
    } else if (tag == Tag::kG || tag == Tag::kA || tag == Tag::kSvg || tag == Tag::kSymbol) {
      for (const Element* child = element.first_child(); child != nullptr && !report_.failed();
           child = child->next_sibling()) {
        count += 1 + (child->tag() == Tag::kSymbol ? 0 : count_inside(*child, depth + 1));
      }
    }
    if (count > static_cast<double>(report_.limits().elements))
      report_.refuse(Limit::kItems, element.location());
    return count;
  }

 private:
  double count_copy(const Element& use, std::uint64_t depth) {
    const std::string_view url = use.href().value_or("");
    const Element* target = url.starts_with('#') ? use.dom().find(url.substr(1)) : nullptr;
    if (target == nullptr) return 0;
    // A target that is still being counted leads back to itself, and adds nothing.
    const auto [entry, added] = counts_.try_emplace(target, 0);
    double& count = entry->second;
    if (added && !target->contains(use)) count = 1 + count_inside(*target, depth);
    return count;
  }

  Report& report_;
  std::unordered_map<const Element*, double> counts_;
};

}  // namespace

void check_copies(const Dom& dom, Report& report) {
  if (dom.may_contain(Tag::kUse)) CopyCounter(report).count_inside(dom.root(), 0);
}

}  // namespace druse::svg
