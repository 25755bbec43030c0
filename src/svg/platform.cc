#include "svg/platform.h"

#include "text/font_database.h"

namespace druse::svg {

Platform host_platform() {
  static text::FontDatabase default_fonts(FontOptions{});
  return {host_file_system(), host_link_provider(), default_fonts};
}

}  // namespace druse::svg
