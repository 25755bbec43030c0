#include "weigh/injection.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/un.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "interposer/channel.h"

namespace druse::cli {
namespace {

constexpr const char* kInterposerFile = "druse_interposer.so";

/// Each package keeps it with the program's own libraries.
std::vector<std::filesystem::path> library_folders() {
  std::error_code ignored;
  std::vector folders = {std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() /
                         DRUSE_PRIVATE_FOLDER};
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes = {};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) != 0) return folders;
  std::vector search_path(sizes.dls_size / sizeof(Dl_serinfo) + 1, sizes);
  if (dlinfo(program, RTLD_DI_SERINFO, search_path.data()) != 0) return folders;
  const Dl_serpath* entries = search_path.front().dls_serpath;
  for (unsigned index = 0; index < sizes.dls_cnt; ++index) folders.emplace_back(entries[index].dls_name);
  return folders;
}

Result<std::string> find_interposer() {
  const std::vector<std::filesystem::path> folders = library_folders();
  for (const std::filesystem::path& folder : folders) {
    std::error_code error;
    const std::filesystem::path file = std::filesystem::canonical(folder / kInterposerFile, error);
    if (!error && folder.is_absolute()) return file.string();
  }
  return fail(ErrorCode::kIo, (folders.front() / kInterposerFile).lexically_normal().string() +
                                  " is missing, and is not with Druse's other libraries (it is built for "
                                  "Linux on x86-64 only; there, install Druse again)");
}

void append_to_list(std::vector<std::string>& environment, const std::string& name, const std::string& item) {
  const auto found = std::ranges::find_if(
      environment, [&](const std::string& entry) { return entry.starts_with(name + "="); });
  if (found == environment.end()) {
    environment.push_back(name + "=" + item);
  } else {
    *found += ":" + item;
  }
}

}  // namespace

Result<std::unique_ptr<Injection>> Injection::prepare() {
  Result<std::string> library = find_interposer();
  if (!library) return std::unexpected(library.error());
  std::unique_ptr<Injection> injection(new Injection());
  injection->library_ = std::move(*library);
  // LD_PRELOAD has no way to quote its separators.
  if (injection->library_.find_first_of(" :$") != std::string::npos) {
    injection->library_descriptor_ = open(injection->library_.c_str(), O_RDONLY | O_CLOEXEC);
    injection->library_ =
        "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(injection->library_descriptor_);
  }

  // Given no name, the kernel picks an abstract one.
  sockaddr_un address = {.sun_family = AF_UNIX};
  socklen_t size = sizeof(address);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  const int listener = injection->listener_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (bind(listener, generic, sizeof(address.sun_family)) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, generic, &size) != 0) {
    return fail(ErrorCode::kIo,
                std::string("cannot open a socket for the program to answer on: ") + std::strerror(errno));
  }
  injection->socket_name_.assign(address.sun_path + 1, size - offsetof(sockaddr_un, sun_path) - 1);
  return injection;
}

Injection::~Injection() {
  for (const int descriptor : {listener_, library_descriptor_}) {
    if (descriptor >= 0) close(descriptor);
  }
}

std::vector<std::string> Injection::environment() const {
  // Not `environ`: the drivers that adapt_to_host() adds could change the program's adapter.
  std::ifstream original("/proc/self/environ");
  const std::string socket_prefix = std::string(interposer::kSocketVariable).append("=");
  std::vector environment(1, socket_prefix);
  environment.front().append(socket_name_);
  for (std::string entry; std::getline(original, entry, '\0');) {
    if (!entry.starts_with(socket_prefix)) environment.push_back(entry);
  }
  append_to_list(environment, "LD_PRELOAD", library_);
  // Or AddressSanitizer would refuse to start behind another library.
  append_to_list(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
  return environment;
}

}  // namespace druse::cli
