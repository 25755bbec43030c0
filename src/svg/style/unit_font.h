#pragma once

#include <memory>

#include "svg/dom/dom.h"
#include "svg/style/style.h"

namespace druse::svg {

class Converter;

/// The font of a style in that file, whose font properties are final. `root` is that of the file's root, or
/// null if this is to be it. The converter and the file outlive the result.
std::shared_ptr<const css::UnitFont> make_unit_font(Converter& converter, const Dom& dom, const Style& style,
                                                    std::shared_ptr<const css::UnitFont> root);

}  // namespace druse::svg
