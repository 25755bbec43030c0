#include "inspect/element_costs.h"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include "base/try.h"
#include "inspect/screening.h"
#include "svg/edit/editor.h"

namespace druse::inspect {
namespace {

/// The search has this share of the time, and plans for this many steps in it.
constexpr double kSearchShare = 0.45;
constexpr double kSearchSteps = 10;
/// Past its time it takes up to this many steps in all, into sets that cost this many times their share of
/// work.
constexpr int kMostSearchSteps = 16;
constexpr double kDenseCost = 2;
/// What costs less than this share of the frame is not descended into, and is no finding.
constexpr double kLeastFrameShare = 0.02;

/// An element with so many peers, itself included, is a finding only at this many times an even share of the
/// frame.
constexpr double kLeastPeers = 4;
constexpr double kStandingOutFactor = 1.5;
/// An interval that reaches this share of the frame to both sides says nothing. One burst widens one side.
constexpr double kBlurredShare = 0.5;

constexpr std::size_t kLeastElements = 3;
constexpr std::size_t kMostElements = 10;

/// A group gives way to an element in it that has this share of its cost.
constexpr double kExplainingShare = 0.7;
/// A group with this share of the whole cost only wraps the drawing, and gives way for a smaller share.
constexpr double kWrapperShare = 0.8;
constexpr double kStandingOutShare = 0.15;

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
  Search(profile::Meter& meter, Document& document, std::span<const Part> parts, const SourceText& source)
      : meter_(meter),
        document_(document),
        parts_(parts),
        source_(source),
        population_{.work = [parts](Part::Index index) { return parts[index].work; },
                    .set =
                        [parts, &document](Part::Index index, bool on) {
                          std::ignore = document.scene().set_visible(parts[index].node, on);
                        }},
        peer_counts_(parts.size(), 1) {}

  Result<ElementCosts> run(double budget_ms) {
    const double start_ms = meter_.now_ms();
    DRUSE_TRY(descend(kSearchShare * budget_ms));
    guess_at_the_rest();
    DRUSE_TRY(confirm(start_ms + budget_ms));
    ElementCosts costs = {.spread_evenly = is_spread_evenly()};
    for (const Finding& finding : findings_) {
      if (!gives_way(finding) && !(costs.spread_evenly && is_whole_drawing(finding.part)))
        costs.elements.push_back(finding.element);
    }
    std::ranges::stable_sort(costs.elements, std::greater(),
                             [](const profile::ElementCost& element) { return element.cost.value_ms; });
    return costs;
  }

 private:
  std::optional<ElementInfo> info(Part::Index index) const {
    return document_.element_info(parts_[index].node);
  }
  bool contains(Part::Index outer, Part::Index inner) const {
    return outer < inner && inner < parts_[outer].end;
  }

  /// Whether it is a plain group that holds all that is drawn, but for so many shapes under it.
  bool is_whole_drawing(Part::Index index, std::ptrdiff_t backdrops = 0) const {
    const auto is_shape = [&](const Part& part) { return document_.scene().is_shape(part.node); };
    return !parts_[index].has_effects && std::ranges::count_if(parts_.first(index), is_shape) <= backdrops &&
           std::ranges::none_of(parts_.subspan(parts_[index].end), is_shape) && !children_of(index).empty();
  }

  /// None for a `use`, whose content belongs to all its copies, or for an element's own glyphs or picture.
  Indices children_of(Part::Index index) const {
    const Part& part = parts_[index];
    const std::optional<ElementInfo> element = info(index);
    if (element && (element->tag == "use" || element->tag == "text" || element->tag == "image")) return {};
    Indices children;
    for (Part::Index child = index + 1; child < part.end; child = parts_[child].end)
      children.push_back(child);
    std::ranges::stable_sort(children, std::greater(), [&](Part::Index child) { return parts_[child].work; });
    return children;
  }

  /// An element's peers are the siblings with at least half its work, and their like in the peers of its
  /// parent. A few such siblings among many lesser ones are no peers, since they all stand out and can all be
  /// listed.
  void count_peers(Part::Index parent, const Indices& children) {
    const auto count_above = [&](double work) {
      const auto is_above = [&](Part::Index child) { return parts_[child].work > work; };
      return static_cast<std::size_t>(std::ranges::partition_point(children, is_above) - children.begin());
    };
    const std::size_t drawn = count_above(0);
    for (const Part::Index child : children) {
      const std::size_t alike = count_above(parts_[child].work / 2);
      const bool are_peers = alike > kMostElements || 2 * alike > drawn;
      peer_counts_[child] = peer_counts_[parent] * static_cast<double>(are_peers ? alike : 1);
      has_many_ = has_many_ || peer_counts_[child] >= kLeastPeers || drawn > kMostElements;
    }
  }

  /// Takes note of what siblings cost. One alone is a candidate, and its children are suspects in turn.
  void suspect(Suspects suspects) {
    while (suspects.members.size() == 1) {
      const Part::Index index = suspects.members.front();
      suspects.members = children_of(index);
      count_peers(index, suspects.members);
      const std::optional<ElementInfo> element = info(index);
      if (!element || element->selector == ":root") continue;
      if (suspects.members.size() != 1 || parts_[index].has_effects ||
          says_more(*element, info(suspects.members.front()))) {
        candidates_.push_back({{index}, suspects.cost_ms});
      }
    }
    if (!suspects.members.empty()) open_.push_back(std::move(suspects));
  }

  /// Whether a set costs so much more than its work suggests that something in it must stand out.
  bool is_dense(const Suspects& suspects) const {
    const double share = suspects.cost_ms / meter_.typical_frame_ms();
    return share >= kNotableShare &&
           share * parts_[0].work >= kDenseCost * population_.work_of(suspects.members);
  }

  Status descend(double budget_ms) {
    const double deadline_ms = meter_.now_ms() + budget_ms;
    suspect({{0}, meter_.typical_frame_ms()});
    for (int step = 0; !open_.empty(); ++step) {
      const bool is_late = step > 0 && meter_.now_ms() >= deadline_ms;
      const auto priority = [&](const Suspects& set) { return !is_late || is_dense(set) ? set.cost_ms : 0; };
      const auto costliest = std::ranges::max_element(open_, {}, priority);
      if (priority(*costliest) < kLeastFrameShare * meter_.typical_frame_ms() ||
          (is_late && step >= kMostSearchSteps))
        break;
      auto sets = screen(meter_, population_, costliest->members, budget_ms / kSearchSteps);
      DRUSE_TRY(sets);
      open_.erase(costliest);
      for (Suspects& set : *sets) {
        if (step == 0) content_ms_ += std::max(set.cost_ms, 0.0);
        suspect(std::move(set));
      }
    }
    return {};
  }

  /// Where the search stopped short, the siblings with the most work get their share of the cost untried.
  void guess_at_the_rest() {
    for (const Suspects& suspects : std::exchange(open_, {})) {
      const double ms_per_work = suspects.cost_ms / std::max(population_.work_of(suspects.members), 1.0);
      for (std::size_t rank = 0; rank < std::min(suspects.members.size(), kMostElements); ++rank) {
        const Part::Index index = suspects.members[rank];
        suspect({{index}, ms_per_work * parts_[index].work});
      }
    }
  }

  /// What an element must cost to stand out. Its peers together cannot cost more than the frame.
  double least_finding_ms(Part::Index index, double frame_ms) const {
    const double peers = peer_counts_[index];
    return frame_ms * std::max(kLeastFrameShare, peers >= kLeastPeers ? kStandingOutFactor / peers : 0);
  }

  Result<profile::Estimate> measure(Part::Index index, const std::string& label, double budget_ms) {
    const profile::Switch part = {label, [&](bool on) { population_.set(index, on); }};
    // Bonferroni's correction, with weights that add up to less than 1 and favour the likeliest candidates.
    const auto rank = static_cast<std::uint32_t>(findings_.size());
    const std::uint32_t comparisons = (rank + 1) * (rank + 2);
    // With two spare pairs, one that a burst of noise has spoilt no longer decides the interval.
    const auto ablation =
        profile::ablate(meter_, part, budget_ms, profile::least_samples(comparisons) + 2, 40, comparisons);
    DRUSE_TRY(ablation);
    double frame_ms = meter_.typical_frame_ms();
    if (ablation->cost.significant && peer_counts_[index] >= kLeastPeers) {
      // A machine that has slowed down since the warm-up makes every element look costlier.
      const Result<profile::Loop> loop = meter_.loop(meter_.frames_for(budget_ms, 40));
      DRUSE_TRY(loop);
      frame_ms = std::max(frame_ms, loop->load_ms);
    }
    return settle(meter_, part, ablation->cost, least_finding_ms(index, frame_ms), budget_ms / 2);
  }

  Status confirm(double deadline_ms) {
    std::ranges::stable_sort(candidates_, std::greater(), &Suspects::cost_ms);
    const std::size_t wanted = std::min(candidates_.size(), kMostElements);
    for (const Suspects& candidate : candidates_) {
      const double left_ms = deadline_ms - meter_.now_ms();
      if (findings_.size() == wanted) break;
      if (findings_.size() >= kLeastElements && left_ms <= 0 &&
          (!findings_.back().element.cost.significant ||
           candidate.cost_ms < kNotableShare * meter_.typical_frame_ms())) {
        break;
      }
      const Part::Index index = candidate.members.front();
      ElementInfo element = info(index).value_or(ElementInfo());
      // An element can be several nodes, of which the outermost comes first.
      const auto same = [&](const Finding& finding) { return finding.element.selector == element.selector; };
      if (std::ranges::any_of(findings_, same)) continue;
      // The first few matter most, and get most of the time.
      const std::size_t sharing = std::min(wanted - findings_.size(), kLeastElements);
      const Result<profile::Estimate> cost =
          measure(index, element.selector, left_ms / static_cast<double>(sharing));
      DRUSE_TRY(cost);
      const svg::Origin& origin = *document_.editor().converter().placements().origin(parts_[index].node);
      findings_.push_back({index,
                           {.tag = std::move(element.tag),
                            .id = std::move(element.id),
                            .selector = std::move(element.selector),
                            .line = element.line,
                            .cost = *cost,
                            .source = source_.around(*origin.element)}});
    }
    return {};
  }

  /// Noise that keeps a large cost from being significant, or that could hide one, is no sign of evenness.
  bool is_spread_evenly() const {
    const double frame_ms = meter_.typical_frame_ms();
    const auto is_blurred = [&](const Finding& finding) {
      const profile::Estimate& cost = finding.element.cost;
      return std::min(cost.high_ms - cost.value_ms, cost.value_ms - cost.low_ms) > kBlurredShare * frame_ms;
    };
    if (2 * std::ranges::count_if(findings_, is_blurred) >= std::ssize(findings_)) return false;
    return has_many_ && std::ranges::all_of(findings_, [&](const Finding& finding) {
             const profile::Estimate& cost = finding.element.cost;
             const double most_ms =
                 std::max(kNotableShare * frame_ms, least_finding_ms(finding.part, frame_ms));
             return is_whole_drawing(finding.part, 1) || (!cost.significant && cost.value_ms < most_ms);
           });
  }

  /// Whether a group would only hide the element in it that is the real finding.
  bool gives_way(const Finding& group) const {
    if (parts_[group.part].has_effects) return false;
    const double group_ms = group.element.cost.value_ms;
    // The search's first step is short, so where the structure tells, its figure is not relied on.
    const double content_ms = is_whole_drawing(group.part, 1) ? group_ms : content_ms_;
    const bool wraps = group_ms >= kWrapperShare * content_ms;
    return std::ranges::any_of(findings_, [&](const Finding& inner) {
      const profile::Estimate& cost = inner.element.cost;
      if (!contains(group.part, inner.part) || !cost.significant) return false;
      // Such a pair was settled by says_more().
      if (inner.part == group.part + 1 && parts_[inner.part].end == parts_[group.part].end) return false;
      const bool leads = cost.value_ms > std::max(kStandingOutShare * group_ms, content_ms - group_ms);
      return cost.value_ms >= kExplainingShare * group_ms || (wraps && leads);
    });
  }

  profile::Meter& meter_;
  Document& document_;
  std::span<const Part> parts_;
  const SourceText& source_;
  Population population_;

  std::vector<Suspects> open_;        ///< Each of two siblings or more.
  std::vector<Suspects> candidates_;  ///< Each of one element.
  std::vector<Finding> findings_;
  std::vector<double> peer_counts_;  ///< By part, for those that the search has reached.
  bool has_many_ = false;            ///< Whether there are elements enough for cost to be spread over them.
  double content_ms_ = 0;            ///< The frame's cost, less that of an empty one.
};

}  // namespace

Result<ElementCosts> find_costly_elements(profile::Meter& meter, Document& document,
                                          std::span<const Part> parts, const SourceText& source,
                                          double budget_ms) {
  return Search(meter, document, parts, source).run(budget_ms);
}

}  // namespace druse::inspect
