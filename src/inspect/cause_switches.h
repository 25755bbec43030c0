#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "druse/scene.h"
#include "inspect/causes.h"

namespace druse::inspect {

/// Takes causes out of a scene and puts them back. Any number can be off at once, in any order.
class CauseSwitches {
 public:
  explicit CauseSwitches(Scene& scene) : scene_(scene) {}
  /// Leaves the scene as it was.
  ~CauseSwitches();
  CauseSwitches(const CauseSwitches&) = delete;
  CauseSwitches& operator=(const CauseSwitches&) = delete;

  /// A cause must stay where it is for as long as it is off.
  void set(const Cause& cause, bool on);

 private:
  /// What a use has, in place of which it is given another while its cause is off.
  using Value = std::variant<std::monostate, std::shared_ptr<const Filter>, Paint, std::vector<double>>;

  /// Gives the use `value`, and leaves what it had there.
  void exchange(Cause::Kind kind, Cause::Use use, Value& value, bool on);

  Scene& scene_;
  std::map<const Cause*, std::vector<Value>> taken_;
  /// How many causes hide each node, since text and classes overlap.
  std::map<std::uint64_t, int> hiding_counts_;
};

}  // namespace druse::inspect
