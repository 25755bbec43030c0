#include "inspect/element_costs.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <tuple>
#include <utility>

#include "base/try.h"

namespace druse::inspect {
namespace {

/// Siblings are measured in at most this many sets at a time.
constexpr std::size_t kFanOut = 4;
/// The search has this share of the time, and plans for this many steps in it.
constexpr double kSearchShare = 0.45;
constexpr double kSearchSteps = 10;
/// It does not descend into what costs less than this share of the frame.
constexpr double kLeastFrameShare = 0.02;

constexpr std::size_t kLeastElements = 3;
constexpr std::size_t kMostElements = 10;

/// A group gives way to an element in it that has this share of its cost.
constexpr double kExplainingShare = 0.7;
/// A group with this share of the whole cost only wraps the drawing, and gives way for a smaller share.
constexpr double kWrapperShare = 0.8;
constexpr double kStandingOutShare = 0.15;

using Indices = std::vector<Part::Index>;

/// Siblings, with the most work first, and roughly what they cost together.
struct Suspects {
  Indices parts;
  double cost_ms = 0;
};

struct Finding {
  Part::Index part = 0;
  profile::ElementCost element;
};

/// A group and its only child cost the same, so the group is listed only if it is the easier to find.
bool says_more(const ElementInfo& group, const std::optional<ElementInfo>& only_child) {
  return !only_child || (!group.id.empty() && only_child->id.empty());
}

class Search {
 public:
  Search(profile::Meter& meter, Document& document, std::span<const Part> parts)
      : meter_(meter), document_(document), parts_(parts) {}

  Result<std::vector<profile::ElementCost>> run(double budget_ms) {
    const double start_ms = meter_.now_ms();
    DRUSE_TRY(descend(kSearchShare * budget_ms));
    guess_at_the_rest();
    DRUSE_TRY(confirm(start_ms + budget_ms));
    std::vector<profile::ElementCost> elements;
    for (const Finding& finding : findings_) {
      if (!gives_way(finding)) elements.push_back(finding.element);
    }
    std::ranges::stable_sort(elements, std::greater(),
                             [](const profile::ElementCost& element) { return element.cost.value_ms; });
    return elements;
  }

 private:
  std::optional<ElementInfo> info(Part::Index index) const {
    return document_.element_info(parts_[index].node);
  }
  bool contains(Part::Index outer, Part::Index inner) const {
    return outer < inner && inner < parts_[outer].end;
  }

  double work_of(const Indices& indices) const {
    double work = 0;
    for (const Part::Index index : indices) work += parts_[index].work;
    return work;
  }

  /// None for a `use`, whose content belongs to all its copies, or for an element's own glyphs and layers.
  Indices children_of(Part::Index index) const {
    const Part& part = parts_[index];
    const std::optional<ElementInfo> element = info(index);
    if (element && (element->tag == "use" || element->tag == "text")) return {};
    Indices children;
    for (Part::Index child = index + 1; child < part.end; child = parts_[child].end)
      children.push_back(child);
    std::ranges::stable_sort(children, std::greater(), [&](Part::Index child) { return parts_[child].work; });
    return children;
  }

  /// Takes note of what siblings cost. One alone is a candidate, and its children are suspects in turn.
  void suspect(Suspects suspects) {
    while (suspects.parts.size() == 1) {
      const Part::Index index = suspects.parts.front();
      suspects.parts = children_of(index);
      const std::optional<ElementInfo> element = info(index);
      if (!element || element->selector == ":root") continue;
      if (suspects.parts.size() != 1 || parts_[index].has_effects ||
          says_more(*element, info(suspects.parts.front()))) {
        candidates_.push_back({{index}, suspects.cost_ms});
      }
    }
    if (!suspects.parts.empty()) open_.push_back(std::move(suspects));
  }

  /// Sets of about equal work, so that a sibling with much of it is measured alone.
  std::vector<Suspects> divide(const Indices& siblings) const {
    std::vector<Suspects> sets;
    double work_left = work_of(siblings);
    for (std::size_t next = 0; next < siblings.size();) {
      const std::size_t sets_left = kFanOut - sets.size();
      const double work_after = work_left - work_left / static_cast<double>(sets_left);
      Indices& set = sets.emplace_back().parts;
      do {
        work_left -= parts_[siblings[next]].work;
        set.push_back(siblings[next++]);
      } while (siblings.size() - next >= sets_left && (sets_left == 1 || work_left > work_after));
    }
    return sets;
  }

  void show(const Indices& indices, bool visible) {
    for (const Part::Index index : indices)
      std::ignore = document_.scene().set_visible(parts_[index].node, visible);
  }

  /// Noise only ever adds time, so the fastest of a few loops is the best quick guess.
  Status screen(std::vector<Suspects>& sets, double budget_ms) {
    sets.emplace_back();  // Nothing hidden.
    const std::uint32_t frames = meter_.frames_for(budget_ms, static_cast<std::uint32_t>(4 * sets.size()));
    std::vector<double> fastest_ms(sets.size(), std::numeric_limits<double>::infinity());
    const auto round = [&](std::uint32_t /*index*/) -> Result<bool> {
      for (std::size_t set = 0; set < sets.size(); ++set) {
        show(sets[set].parts, false);
        const Result<profile::Loop> loop = meter_.loop(frames);
        show(sets[set].parts, true);
        DRUSE_TRY(loop);
        fastest_ms[set] = std::min(fastest_ms[set], loop->load_ms);
      }
      return false;
    };
    DRUSE_TRY(
        meter_.repeat("search for costly elements", {.least = 2, .most = 5, .budget_ms = budget_ms}, round));
    sets.pop_back();
    for (std::size_t set = 0; set < sets.size(); ++set)
      sets[set].cost_ms = fastest_ms.back() - fastest_ms[set];
    return {};
  }

  Status descend(double budget_ms) {
    const double deadline_ms = meter_.now_ms() + budget_ms;
    suspect({{0}, meter_.typical_frame_ms()});
    for (bool first = true; !open_.empty() && (first || meter_.now_ms() < deadline_ms); first = false) {
      const auto costliest = std::ranges::max_element(open_, {}, &Suspects::cost_ms);
      if (costliest->cost_ms < kLeastFrameShare * meter_.typical_frame_ms()) break;
      std::vector<Suspects> sets = divide(costliest->parts);
      open_.erase(costliest);
      DRUSE_TRY(screen(sets, budget_ms / kSearchSteps));
      for (Suspects& set : sets) {
        if (first) content_ms_ += std::max(set.cost_ms, 0.0);
        suspect(std::move(set));
      }
    }
    return {};
  }

  /// Where the search stopped short, the siblings with the most work get their share of the cost untried.
  void guess_at_the_rest() {
    for (const Suspects& suspects : std::exchange(open_, {})) {
      const double ms_per_work = suspects.cost_ms / std::max(work_of(suspects.parts), 1.0);
      for (std::size_t rank = 0; rank < std::min(suspects.parts.size(), kMostElements); ++rank) {
        const Part::Index index = suspects.parts[rank];
        suspect({{index}, ms_per_work * parts_[index].work});
      }
    }
  }

  Status confirm(double deadline_ms) {
    std::ranges::stable_sort(candidates_, std::greater(), &Suspects::cost_ms);
    const std::size_t wanted = std::min(candidates_.size(), kMostElements);
    for (const Suspects& candidate : candidates_) {
      const double left_ms = deadline_ms - meter_.now_ms();
      if (findings_.size() == wanted || (findings_.size() >= kLeastElements && left_ms <= 0)) break;
      ElementInfo element = info(candidate.parts.front()).value_or(ElementInfo());
      // An element can be several nodes, of which the outermost comes first.
      const auto same = [&](const Finding& finding) { return finding.element.selector == element.selector; };
      if (std::ranges::any_of(findings_, same)) continue;
      const profile::Switch part = {element.selector, [&](bool on) { show(candidate.parts, on); }};
      // The first few matter most, and get most of the time.
      const std::size_t sharing = std::min(wanted - findings_.size(), kLeastElements);
      // With eight pairs, one that a burst of noise has spoilt no longer decides the interval.
      const auto ablation = profile::ablate(meter_, part, left_ms / static_cast<double>(sharing), 8);
      DRUSE_TRY(ablation);
      findings_.push_back({candidate.parts.front(),
                           {.tag = std::move(element.tag),
                            .id = std::move(element.id),
                            .selector = std::move(element.selector),
                            .line = element.line,
                            .cost = ablation->cost}});
    }
    return {};
  }

  /// Whether a group would only hide the element in it that is the real finding.
  bool gives_way(const Finding& group) const {
    if (parts_[group.part].has_effects) return false;
    const double group_ms = group.element.cost.value_ms;
    const bool wraps = group_ms >= kWrapperShare * content_ms_;
    return std::ranges::any_of(findings_, [&](const Finding& inner) {
      const profile::Estimate& cost = inner.element.cost;
      if (!contains(group.part, inner.part) || !cost.significant) return false;
      // Such a pair was settled by says_more().
      if (inner.part == group.part + 1 && parts_[inner.part].end == parts_[group.part].end) return false;
      const bool leads = cost.value_ms > std::max(kStandingOutShare * group_ms, content_ms_ - group_ms);
      return cost.value_ms >= kExplainingShare * group_ms || (wraps && leads);
    });
  }

  profile::Meter& meter_;
  Document& document_;
  std::span<const Part> parts_;

  std::vector<Suspects> open_;        ///< Each of two siblings or more.
  std::vector<Suspects> candidates_;  ///< Each of one element.
  std::vector<Finding> findings_;
  double content_ms_ = 0;  ///< The frame's cost, less that of an empty one.
};

}  // namespace

Result<std::vector<profile::ElementCost>> find_costly_elements(profile::Meter& meter, Document& document,
                                                               std::span<const Part> parts,
                                                               double budget_ms) {
  return Search(meter, document, parts).run(budget_ms);
}

}  // namespace druse::inspect
