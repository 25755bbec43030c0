#include "base/file_system.h"

#include "base/try.h"

namespace druse {

Status FileSystem::write(const std::filesystem::path& file, std::string_view bytes) {
  Result<std::unique_ptr<OutputFile>> output = create(file);
  DRUSE_TRY(output);
  DRUSE_TRY((*output)->write(bytes));
  return (*output)->commit();
}

}  // namespace druse
