// InputFiles for native builds, where a file is known by its device and inode.

#include <sys/stat.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/format.h"
#include "druse/input_files.h"

namespace druse {
namespace {

using Inode = std::pair<dev_t, ino_t>;

/// Nothing for a device or a pipe, which writing does not replace.
std::optional<Inode> inode_of(const char* file) {
  struct stat status = {};
  if (stat(file, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return Inode(status.st_dev, status.st_ino);
}

}  // namespace

struct InputFiles::State {
  std::mutex mutex;
  std::unordered_set<std::string> paths;      ///< Absolute, since the working folder may change.
  std::vector<const std::string*> unvisited;  ///< The disk is asked only once an output exists.
  std::multimap<Inode, const std::string*> by_inode;
};

InputFiles::InputFiles() : state_(std::make_unique<State>()) {}
InputFiles::~InputFiles() = default;

void InputFiles::add(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::absolute(file, error);
  const std::scoped_lock lock(state_->mutex);
  if (const auto [path, is_new] = state_->paths.insert((error ? file : whole).string()); is_new)
    state_->unvisited.push_back(&*path);
}

Status InputFiles::check_output(const std::filesystem::path& output) const {
  const std::optional<Inode> written = inode_of(output.c_str());
  if (!written) return {};
  const std::scoped_lock lock(state_->mutex);
  for (const std::string* path : std::exchange(state_->unvisited, {})) {
    if (const std::optional<Inode> inode = inode_of(path->c_str())) state_->by_inode.emplace(*inode, path);
  }
  for (auto [entry, end] = state_->by_inode.equal_range(*written); entry != end; ++entry) {
    // An input may have been deleted since, and its number given to another file.
    if (inode_of(entry->second->c_str()) != written) continue;
    const std::string input = std::filesystem::path(*entry->second).lexically_normal().string();
    return fail(ErrorCode::kInvalidArgument, formatted("writing it would replace the input {}", input),
                {output.string()});
  }
  return {};
}

}  // namespace druse
