#pragma once

#include <string_view>

namespace druse::svg {

/// The name of the libxml2 decoder that reads a file as a browser would, where that is not the one which its
/// XML declaration names. Otherwise null.
const char* decoder_for_declaration(std::string_view bytes);

}  // namespace druse::svg
