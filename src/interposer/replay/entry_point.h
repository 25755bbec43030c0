#pragma once

#include "druse/profile/report.h"
#include "interposer/objects.h"

namespace druse::interposer {

struct EntryPoint {
  std::string name;  ///< Also where the program left it to be found.
  profile::SourceLines source = {};
};

EntryPoint find_entry_point(const Pipeline& pipeline);

}  // namespace druse::interposer
