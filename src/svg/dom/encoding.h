#pragma once

#include <string>
#include <string_view>

namespace druse::svg {

/// The name of the libxml2 decoder that reads a file as a browser would, where that is not the one which its
/// XML declaration names. Otherwise null.
const char* decoder_for_declaration(std::string_view bytes);
/// The text of an XML file as the parser reads it, up to any byte that its encoding does not allow.
std::string decode_xml(std::string_view bytes);

}  // namespace druse::svg
