// WebAssembly sees no installed fonts. It carries none either, since most pages would download it for
// nothing: the host supplies FontOptions::last_resort_font.

#include "text/last_resort_font.h"
#include "text/system_fonts.h"

namespace druse::text {

std::unique_ptr<SystemFonts> create_host_system_fonts() { return nullptr; }

std::string_view last_resort_font() { return {}; }

}  // namespace druse::text
