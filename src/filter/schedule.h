#pragma once

#include <cstdint>
#include <vector>

#include "filter/cpu_program.h"
#include "filter/expression.h"
#include "shaders/filter_steps.layout.h"

namespace druse::filter {

Kernel kernel_of(const Term& term);

/// Decides which terms of an expression are stored and which fuse into their readers, when each
/// stored one is computed, and where it lies. Pictures whose lifetimes do not overlap share memory.
class Schedule {
 public:
  /// The size of the program kernel's stack.
  static constexpr std::uint32_t kRegisters = packed::kProgramStackSize;

  struct Entry {
    bool stored = false;
    // These two are found only for the CPU.
    bool is_black = false;
    bool color_is_read = false;
    std::uint32_t readers = 0;
    // What a program that reads the term spends on it, and the first level at which it can.
    std::uint32_t cost = 1;
    std::uint32_t registers = 1;
    std::uint32_t ready_level = 0;
    std::uint32_t last_read_level = 0;
    std::uint32_t own_cost = 0;  ///< What computing a stored term spends.
    std::uint64_t address = 0;   ///< Of a stored term's `needed` pixels, from the job's first.

    /// When a stored term is computed.
    std::uint32_t level() const { return ready_level - 1; }
    bool has_color() const { return color_is_read && !is_black; }
  };

  /// Takes an expression whose demand is set.
  void build(const Expression& expression, Processor processor);

  const Entry& operator[](TermId id) const { return entries_[id]; }
  /// As steps name a stored term's pixels.
  std::uint64_t address(TermId id) const {
    const Entry& entry = entries_[id];
    if (processor_ == Processor::kGpu) return entry.address;
    return entry.address + kLineAlignment + (entry.has_color() ? 0 : kAlphaOnlyAddress);
  }
  /// The stored terms, in the order of their levels.
  const std::vector<TermId>& stored() const { return stored_; }
  /// In the units of addresses, which are pixels for the GPU and floats for the CPU.
  std::uint64_t scratch_size() const { return scratch_size_; }
  std::uint64_t scratch_pixels() const {
    return processor_ == Processor::kCpu ? scratch_size_ / 4 : scratch_size_;
  }

 private:
  void choose_stored(const Expression& expression);
  void find_lifetimes(const Expression& expression);
  void find_colors(const Expression& expression);
  std::uint64_t size_of(const Term& term, const Entry& entry) const;
  void assign_addresses(const Expression& expression);

  std::vector<Entry> entries_;
  std::vector<TermId> stored_;
  std::vector<TermId> live_;  ///< By address.
  Processor processor_ = Processor::kGpu;
  std::uint64_t scratch_size_ = 0;
};

}  // namespace druse::filter
