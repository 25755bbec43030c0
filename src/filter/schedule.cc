#include "filter/schedule.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace druse::filter {
namespace {

/// A shared term that costs no more than this is computed again by each reader, and not stored.
constexpr std::uint32_t kCheapCost = 4;
/// Bounds a program's length, and with it the depth of the recursion that writes it.
constexpr std::uint32_t kLongestProgram = 256;

std::uint64_t pixel_count(const Term& term) {
  return static_cast<std::uint64_t>(term.needed.width()) * static_cast<std::uint64_t>(term.needed.height());
}

}  // namespace

Kernel kernel_of(const Term& term) {
  if (term.is<op::Blur>()) return Kernel::kBlur;
  if (term.is<op::Morphology>()) return Kernel::kMorphology;
  if (term.is<op::Convolve>()) return Kernel::kConvolveMatrix;
  if (term.is<op::Displace>()) return Kernel::kDisplacementMap;
  if (term.is<op::Lighting>()) return Kernel::kLighting;
  if (term.is<op::Tile>()) return Kernel::kTile;
  if (term.is<op::Turbulence>()) return Kernel::kTurbulence;
  return Kernel::kProgram;
}

void Schedule::build(const Expression& expression) {
  entries_.assign(expression.terms.size(), {});
  choose_stored(expression);
  find_lifetimes(expression);
  assign_addresses(expression);
}

void Schedule::choose_stored(const Expression& expression) {
  for (const Term& term : expression.terms) {
    if (term.needed.empty()) continue;
    for (const TermId input : term.inputs) {
      ++entries_[input].readers;
      entries_[input].stored |= (kernel_of(term) != Kernel::kProgram || term.is<op::Enlarge>()) &&
                                !expression.terms[input].needed.empty();
    }
  }
  stored_.clear();
  for (TermId id = 0; id < expression.terms.size(); ++id) {
    const Term& term = expression.terms[id];
    if (term.needed.empty()) continue;
    Entry& entry = entries_[id];
    const Entry& first = entries_[term.inputs[0]];
    const Entry& second = entries_[term.inputs[1]];
    const bool binary = term.is<op::Blend>() || term.is<op::Composite>() || term.is<op::Extreme>();
    entry.ready_level = std::max(first.ready_level, second.ready_level);
    entry.cost = (term.is<op::Enlarge>() ? kCheapCost : 1) +
                 (term.inputs[0] != Term::kTransparent ? first.cost : 0) + (binary ? second.cost : 0);
    // Sethi-Ullman numbering: the deeper operand goes first, so only operands of equal depth need another
    // register.
    entry.registers =
        std::max(first.registers, second.registers) + (binary && first.registers == second.registers ? 1 : 0);
    assert(entry.registers <= kRegisters);
    entry.stored |= kernel_of(term) != Kernel::kProgram || entry.registers == kRegisters ||
                    entry.cost > (entry.readers > 1 ? kCheapCost : kLongestProgram);
    if (entry.stored) {
      entry = {.stored = true, .ready_level = entry.ready_level + 1, .own_cost = entry.cost};
      stored_.push_back(id);
    }
  }
}

void Schedule::find_lifetimes(const Expression& expression) {
  entries_[expression.output].last_read_level = entries_[expression.output].ready_level;
  for (TermId id = expression.output; id != Term::kTransparent; --id) {
    if (expression.terms[id].needed.empty()) continue;
    const Entry& entry = entries_[id];
    const std::uint32_t reads_at = entry.stored ? entry.level() : entry.last_read_level;
    for (const TermId input : expression.terms[id].inputs) {
      entries_[input].last_read_level = std::max(entries_[input].last_read_level, reads_at);
    }
  }
}

// Linear-scan allocation: each term takes the first gap among those that are still live at its level.
void Schedule::assign_addresses(const Expression& expression) {
  // Far past any cap, and small enough that sums of many cannot overflow.
  constexpr std::uint64_t kHopeless = std::uint64_t{1} << 40U;
  const auto size = [&](TermId id) { return std::min(pixel_count(expression.terms[id]), kHopeless); };

  std::ranges::sort(stored_, {}, [this](TermId id) { return std::pair(entries_[id].level(), id); });
  live_.clear();
  scratch_pixels_ = 0;
  for (const TermId id : stored_) {
    Entry& entry = entries_[id];
    std::erase_if(live_, [&](TermId other) { return entries_[other].last_read_level < entry.level(); });
    auto next = live_.begin();
    for (; next != live_.end() && entry.address + size(id) > entries_[*next].address; ++next) {
      entry.address = entries_[*next].address + size(*next);
    }
    live_.insert(next, id);
    assert(std::ranges::is_sorted(live_, {}, [this](TermId live) { return entries_[live].address; }));
    scratch_pixels_ = std::max(scratch_pixels_, entry.address + size(id));
  }
}

}  // namespace druse::filter
