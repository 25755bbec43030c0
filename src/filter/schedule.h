#pragma once

#include <cstdint>
#include <vector>

#include "filter/expression.h"
#include "shaders/filter_steps.layout.h"

namespace druse::filter {

/// The shaders. All the steps that share a level and a kernel are one dispatch.
enum class Kernel : std::uint8_t {
  kProgram,  ///< Any tree of per-pixel terms.
  kBlur,
  kMorphology,
  kConvolveMatrix,
  kDisplacementMap,
  kLighting,
  kTile,
  kTurbulence,
};
inline constexpr std::size_t kKernelCount = 8;

Kernel kernel_of(const Term& term);

/// Decides which terms of an expression are stored and which fuse into their readers, when each
/// stored one is computed, and where it lies. Pictures whose lifetimes do not overlap share memory.
class Schedule {
 public:
  /// The size of the program kernel's stack.
  static constexpr std::uint32_t kRegisters = packed::kProgramStackSize;

  struct Entry {
    bool stored = false;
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
  };

  /// Takes an expression whose demand is set.
  void build(const Expression& expression);

  const Entry& operator[](TermId id) const { return entries_[id]; }
  /// The stored terms.
  const std::vector<TermId>& stored() const { return stored_; }
  std::uint64_t scratch_pixels() const { return scratch_pixels_; }

 private:
  void choose_stored(const Expression& expression);
  void find_lifetimes(const Expression& expression);
  void assign_addresses(const Expression& expression);

  std::vector<Entry> entries_;
  std::vector<TermId> stored_;
  std::vector<TermId> live_;  ///< By address.
  std::uint64_t scratch_pixels_ = 0;
};

}  // namespace druse::filter
