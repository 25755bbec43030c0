// In WebAssembly there are no files: all bytes come from the caller, and go back to it.

#include "base/file_system.h"
#include "druse/input_files.h"

namespace druse {
namespace {

class NoFiles final : public FileSystem {
 public:
  Result<std::string> read(const std::filesystem::path& file, std::uint64_t /*max_bytes*/) override {
    return refuse(file);
  }
  Result<MappedFile> map(const std::filesystem::path& file) override { return refuse(file); }
  Status list(const std::filesystem::path& folder, std::vector<std::filesystem::path>& /*entries*/) override {
    return refuse(folder);
  }
  Result<std::unique_ptr<OutputFile>> create(const std::filesystem::path& file) override {
    return refuse(file);
  }

 private:
  static std::unexpected<Error> refuse(const std::filesystem::path& file) {
    return fail(ErrorCode::kIo, "there are no files in WebAssembly", {file.string()});
  }
};

}  // namespace

FileSystem& host_file_system() {
  static NoFiles files;
  return files;
}

struct InputFiles::State {};

InputFiles::InputFiles() = default;
InputFiles::~InputFiles() = default;
void InputFiles::add(const std::filesystem::path& /*file*/) {}
Status InputFiles::check_output(const std::filesystem::path& /*output*/) const { return {}; }

}  // namespace druse
