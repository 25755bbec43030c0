#include "svg/copies.h"

#include <tuple>
#include <utility>

#include "svg/converter.h"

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

void CopyForecast::convert(const Context& resource) {
  if (resource.element.tag() != Tag::kPattern)
    return run_ != nullptr ? convert_nested(resource) : convert_outermost(resource);
  // A pattern's content is kept, so it must be whole.
  note_irregular_cost();
  Run* const outer = std::exchange(run_, nullptr);
  resource.converter.convert_each_child(resource);
  run_ = outer;
}

void CopyForecast::convert_outermost(const Context& resource) {
  constexpr std::uint64_t kWetShare = 32;
  Converter& converter = resource.converter;
  Report& report = converter.report();
  Scene& scene = resource.scene();
  const bool is_first_content = !scene.first_child(resource.parent);
  const Report::Spending start = report.spending();
  const std::uint64_t left = report.allowance(Limit::kItems).left();
  Run run = {is_first_content ? left - left / kWetShare : 0};
  run_ = &run;
  converter.convert_each_child(resource);
  if (run.skipped_items > 2 * static_cast<double>(left))
    report.refuse(Limit::kItems, resource.element.location());
  if (run.skipped_items > 0 && !report.failed()) {
    while (const Node child = scene.first_child(resource.parent)) std::ignore = scene.remove(child);
    report.refund(start);
    run.dry_below = 0;
    converter.convert_each_child(resource);
  }
  run_ = nullptr;
}

void CopyForecast::convert_nested(const Context& resource) {
  const Allowance& items = resource.converter.report().allowance(Limit::kItems);
  Cost& cost = run_->costs[&resource.element];
  if (cost.viewport != resource.viewport) cost = {resource.viewport};
  if (cost.conversions > 1 && items.left() < run_->dry_below) {
    run_->skipped_items += cost.items;
    return;
  }
  const std::uint64_t left = items.left();
  const double skipped_items = run_->skipped_items;
  const std::uint64_t irregular_count = irregular_count_;
  resource.converter.convert_each_child(resource);
  if (irregular_count_ != irregular_count) return;
  cost.items = static_cast<double>(left - items.left()) + (run_->skipped_items - skipped_items);
  ++cost.conversions;
}

}  // namespace druse::svg
