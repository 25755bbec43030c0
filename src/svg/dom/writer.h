#pragma once

#include <string>
#include <string_view>

#include "svg/dom/dom.h"

namespace druse::svg {

/// The file as UTF-8 XML, without overrides. Entities come out replaced, and namespaces that the file only
/// implied come out declared.
std::string write_xml(const Dom& dom);
/// Appends ` name="value"`.
void append_attribute(std::string& xml, const Name& name, std::string_view value);

}  // namespace druse::svg
