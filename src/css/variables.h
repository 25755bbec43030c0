#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/allowance.h"
#include "css/declaration.h"
#include "css/numeric.h"
#include "css/registered_property.h"

namespace druse::css {

/// An element's custom properties, with every var() in them replaced. It holds those that the element
/// declares, and shares the inherited ones.
struct Variables {
  std::shared_ptr<const Variables> inherited;
  /// Nothing for one that is invalid, which hides the inherited value.
  std::map<std::string, std::optional<std::string>, std::less<>> values;
  bool has_uninherited = false;  ///< Some of `values` are for this element alone.
};

/// Whether a value may hold var(). It errs towards yes.
bool mentions_variable(std::string_view value);

/// Replaces var(), within a budget for all the text that it produces.
class VariableExpander {
 public:
  /// Both outlive it.
  explicit VariableExpander(Allowance& bytes, const PropertyRegistry* registry = nullptr)
      : bytes_(bytes), registry_(registry) {}

  /// `declarations` run from the weakest to the strongest; those that are not custom are passed over.
  /// `units` are the element's, if they are known yet.
  std::shared_ptr<const Variables> declare(std::shared_ptr<const Variables> inherited,
                                           std::span<const Declaration* const> declarations,
                                           const Units* units = nullptr);
  /// Whether the last declare() lacked `units` and may have needed them. Its result serves the element
  /// itself, but its children must inherit lengths in pixels.
  bool needs_units() const { return needs_units_; }
  /// Nothing when a variable is undefined and has no fallback.
  std::optional<std::string> substitute(std::string_view value, const Variables* variables);

 private:
  struct Pending {
    std::string_view value;
    bool open = false;
    bool cyclic = false;
  };

  const std::string* look_up(std::string_view name, const Variables* variables, int depth);
  void resolve(std::string_view name, Pending& pending, int depth);
  const std::string* find(std::string_view name, const Variables* variables);
  const RegisteredProperty* registration(std::string_view name) const;
  bool expand(std::string_view value, const Variables* variables, int depth, std::string& result);
  bool append(std::string_view text, std::string& result);

  Allowance& bytes_;
  const PropertyRegistry* registry_;
  const Units* units_ = nullptr;
  bool needs_units_ = false;
  /// While declare() runs: what it is building, the declarations still to expand, and those being expanded.
  Variables* declaring_ = nullptr;
  std::unordered_map<std::string_view, Pending> pending_;
  std::vector<Pending*> open_;
};

}  // namespace druse::css
