#pragma once

#include "svg/dom/dom.h"
#include "svg/report.h"

namespace druse::svg {

/// Fails the load if the document's `use` elements alone take it past the limit on elements. It makes no
/// copies to find that out, so it takes time in proportion to the file. Hidden elements count too.
void check_copies(const Dom& dom, Report& report);

}  // namespace druse::svg
