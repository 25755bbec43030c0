#include "command.h"

#include <ranges>

namespace druse::cli {

bool may_name(std::span<const char* const> arguments, std::string_view names) {
  for (const std::string_view argument : arguments) {
    if (!argument.starts_with('-')) continue;
    for (const auto part : std::views::split(names, ',')) {
      const std::string_view name(part);
      // Short flags can be run together, and a value can follow either kind in the same argument.
      if (argument.starts_with("--") ? argument.substr(0, argument.find('=')) == name
                                     : name.size() == 2 && argument.contains(name.back()))
        return true;
    }
  }
  return false;
}

}  // namespace druse::cli
