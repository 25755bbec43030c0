#pragma once

#include <cstdint>
#include <string_view>

/// https://www.w3.org/TR/mathml-core/#operator-dictionary
namespace druse::svg::html {

enum class OperatorForm : std::uint8_t { kInfix, kPrefix, kPostfix };

struct OperatorEntry {
  int space_before = 5;  ///< In eighteenths of an em.
  int space_after = 5;
  bool is_stretchy = false;
  bool is_symmetric = false;
  bool is_large = false;
  bool has_movable_limits = false;
};

/// An operator that lacks `form` takes another of its own, unless the form `is_stated`.
OperatorEntry find_operator(std::u32string_view text, OperatorForm form, bool is_stated);
bool stretches_horizontally(char32_t character);

}  // namespace druse::svg::html
