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

/// Whether a term's colour is certain to be zero, given that of its inputs.
struct IsBlack {
  bool first;
  bool second;

  bool operator()(const auto& /*keeps_black*/) const { return first && second; }
  bool operator()(const op::Source& /*source*/) const { return false; }
  bool operator()(const op::Transfer& /*transfer*/) const { return false; }
  bool operator()(const op::Lighting& /*lighting*/) const { return false; }
  bool operator()(const op::Turbulence& /*turbulence*/) const { return false; }
  bool operator()(const op::AlphaOnly& /*alpha_only*/) const { return true; }
  bool operator()(const op::Displace& /*displace*/) const { return first; }
  bool operator()(const op::Convolve& convolve) const { return first && convolve.matrix->bias <= 0; }
  bool operator()(const op::Flood& flood) const {
    return flood.color.red == 0 && flood.color.green == 0 && flood.color.blue == 0;
  }
  bool operator()(const op::Matrix& matrix) const {
    for (std::size_t row = 0; row < 3; ++row) {
      for (std::size_t column = first ? 3 : 0; column < 5; ++column) {
        if (matrix->values[row * 5 + column] > 0) return false;
      }
    }
    return true;
  }
  bool operator()(const op::Composite& composite) const {
    if (composite.mode == fe::Composite::Operator::kArithmetic && composite.k[3] > 0) return false;
    return first && (second || reads_only_alpha_of_back(composite));
  }
};

/// Whether a term reads the colour of each input, given whether its own is wanted.
struct ReadsColor {
  bool wanted;

  std::array<bool, 2> operator()(const auto& /*keeps_alpha_apart*/) const { return {wanted, wanted}; }
  std::array<bool, 2> operator()(const op::AlphaOnly& /*alpha_only*/) const { return {}; }
  std::array<bool, 2> operator()(const op::Lighting& /*lighting*/) const { return {}; }
  std::array<bool, 2> operator()(const op::Displace& /*displace*/) const { return {wanted, true}; }
  std::array<bool, 2> operator()(const op::Composite& composite) const {
    return {wanted, wanted && !reads_only_alpha_of_back(composite)};
  }
  std::array<bool, 2> operator()(const op::Matrix& matrix) const {
    for (std::size_t row = wanted ? 0 : 3; row < 4; ++row) {
      for (std::size_t column = 0; column < 3; ++column) {
        if (matrix->values[row * 5 + column] != 0) return {true, false};
      }
    }
    return {};
  }
};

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

void Schedule::build(const Expression& expression, Processor processor) {
  processor_ = processor;
  entries_.assign(expression.terms.size(), {});
  choose_stored(expression);
  find_lifetimes(expression);
  if (processor == Processor::kCpu) find_colors(expression);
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

void Schedule::find_colors(const Expression& expression) {
  entries_[Term::kTransparent].is_black = true;
  for (TermId id = 1; id <= expression.output; ++id) {
    const Term& term = expression.terms[id];
    entries_[id].is_black = term.needed.empty() || std::visit(IsBlack{entries_[term.inputs[0]].is_black,
                                                                      entries_[term.inputs[1]].is_black},
                                                              term.operation);
  }
  entries_[expression.output].color_is_read = true;
  for (TermId id = expression.output; id != Term::kTransparent; --id) {
    const Term& term = expression.terms[id];
    if (term.needed.empty()) continue;
    const std::array<bool, 2> reads = std::visit(ReadsColor{entries_[id].has_color()}, term.operation);
    for (std::size_t i = 0; i < reads.size(); ++i) entries_[term.inputs[i]].color_is_read |= reads[i];
  }
}

std::uint64_t Schedule::size_of(const Term& term, const Entry& entry) const {
  const auto height = static_cast<std::uint64_t>(term.needed.height());
  if (processor_ == Processor::kGpu) return term.needed.width() * height;
  return line_length(term.needed.width()) * height * (entry.has_color() ? 4 : 1) + 2 * kLineAlignment;
}

// Linear-scan allocation: each term takes the first gap among those that are still live at its level.
void Schedule::assign_addresses(const Expression& expression) {
  // Far past any cap, and small enough that sums of many cannot overflow.
  constexpr std::uint64_t kHopeless = std::uint64_t{1} << 40U;
  const auto size = [&](TermId id) {
    return std::min(size_of(expression.terms[id], entries_[id]), kHopeless);
  };

  std::ranges::sort(stored_, {}, [this](TermId id) { return std::pair(entries_[id].level(), id); });
  live_.clear();
  scratch_size_ = 0;
  for (const TermId id : stored_) {
    Entry& entry = entries_[id];
    std::erase_if(live_, [&](TermId other) { return entries_[other].last_read_level < entry.level(); });
    auto next = live_.begin();
    for (; next != live_.end() && entry.address + size(id) > entries_[*next].address; ++next) {
      entry.address = entries_[*next].address + size(*next);
    }
    live_.insert(next, id);
    assert(std::ranges::is_sorted(live_, {}, [this](TermId live) { return entries_[live].address; }));
    scratch_size_ = std::max(scratch_size_, entry.address + size(id));
  }
}

}  // namespace druse::filter
