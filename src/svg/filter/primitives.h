#pragma once

#include <cstddef>
#include <optional>

#include "druse/filter.h"
#include "svg/context.h"

namespace druse::svg {

/// What an `fe` element does, apart from where its inputs come from and where its result lies.
struct PrimitiveElement {
  fe::Operation operation;
  std::size_t input_count = 0;  ///< How many of `in` and `in2` it reads.
};

/// Nothing for an element that is no primitive. `unit_box` is what the unit square of `primitiveUnits`
/// covers in user space. feImage gives a bare Offset, which its caller feeds with a source.
std::optional<PrimitiveElement> read_primitive(const Context& context, const Rect& unit_box);

}  // namespace druse::svg
