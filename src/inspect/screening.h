#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "druse/profile/meter.h"

// What the searches for costly elements and for shared causes have in common.
namespace druse::inspect {

using Indices = std::vector<std::uint32_t>;

/// Things that can be switched off, with the most work first, and roughly what they cost together.
struct Suspects {
  Indices members;
  double cost_ms = 0;
};

/// What the members are.
struct Population {
  std::function<double(std::uint32_t member)> work;  ///< A guess at its cost.
  std::function<void(std::uint32_t member, bool on)> set;

  double work_of(const Indices& members) const;
  void set_all(const Indices& members, bool on) const;
};

/// Divides the members into a few sets of about equal work, so that one with much of it is alone, and roughly
/// measures what each set costs.
[[nodiscard]] Result<std::vector<Suspects>> screen(profile::Meter& meter, const Population& population,
                                                   const Indices& members, double budget_ms);

/// Settles whether a switch is a finding: whether it costs more than `least_ms`. `cost` is its first
/// ablation. A close or promising result is measured afresh, and the best of three decides, so that a spell
/// of noise neither makes a finding nor hides one. Returns the latest estimate, which is significant only for
/// a finding.
[[nodiscard]] Result<profile::Estimate> settle(profile::Meter& meter, const profile::Switch& part,
                                               profile::Estimate cost, double least_ms, double budget_ms);

/// A cost of this share of the frame is worth a second look, and rules out that cost is spread evenly.
inline constexpr double kNotableShare = 0.15;

}  // namespace druse::inspect
