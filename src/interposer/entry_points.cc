// What the library exports. Each WebGPU function is a stub that jumps to its hook once it is known to belong
// to a release of wgpu-native that the hooks understand. Otherwise it jumps to the program's own function,
// with every register as it was, since another implementation's may take other arguments.
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/format.h"
#include "interposer/hooks/hooks.h"
#include "interposer/replay/session.h"
#include "interposer/watch.h"

// A stub puts the address of its Stub in r11, which no call passes arguments in.
#define DRUSE_STUB(name)                                                       \
  ".pushsection .data\n.balign 8\n.Lstub_" name ": .quad .Lbind, .Lname_" name \
  "\n"                                                                         \
  ".section .rodata\n.Lname_" name ": .asciz \"" name                          \
  "\"\n"                                                                       \
  ".section .text\n.globl " name "\n.type " name ", @function\n" name          \
  ":\n"                                                                        \
  "endbr64\nlea .Lstub_" name "(%rip), %r11\njmp *(%r11)\n.popsection\n"
#define DRUSE_WEBGPU_STUB(Name) DRUSE_STUB("wgpu" #Name)

// dlsym() is one too, since RTLD_NEXT and RTLD_DEFAULT depend on its return address.
asm(DRUSE_WEBGPU_FUNCTIONS(DRUSE_WEBGPU_STUB) DRUSE_STUB("dlsym") R"(
  .pushsection .text
.Lbind:
  endbr64
  .irp register, rdi, rsi, rdx, rcx, r8, r9
    push %\register
  .endr
  sub $136, %rsp
  .irp index, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\index, 16 * \index(%rsp)
  .endr
  mov %rsi, %rdx
  mov %rdi, %rsi
  mov %r11, %rdi
  call druse_bind_stub
  .irp index, 0, 1, 2, 3, 4, 5, 6, 7
    movups 16 * \index(%rsp), %xmm\index
  .endr
  add $136, %rsp
  .irp register, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
  .endr
  jmp *%rax
  .popsection
)");

namespace druse::interposer {

struct Stub {
  std::atomic<void*> target;
  const char* name;
};

namespace {

constexpr std::array kKnownReleases = {Abi{.major_version = 27,
                                           .timestamp_query = WGPUFeatureName_TimestampQuery,
                                           .bind_group_entry_extras = WGPUSType_BindGroupEntryExtras,
                                           .rgba8_unorm = WGPUTextureFormat_RGBA8Unorm,
                                           .rgba16_float = WGPUTextureFormat_RGBA16Float,
                                           .depth24_plus_stencil8 = WGPUTextureFormat_Depth24PlusStencil8},
                                       Abi{.major_version = 29,
                                           .timestamp_query = static_cast<WGPUFeatureName>(9),
                                           .bind_group_entry_extras = 0x30005,
                                           .chains_members = true,
                                           .work_done_has_message = true,
                                           .rgba8_unorm = 22,
                                           .rgba16_float = 40,
                                           .depth24_plus_stencil8 = static_cast<WGPUTextureFormat>(47)}};

// Other libraries' constructors may call in before this one's would have run, so it has none.
constinit Functions hooks;
constinit std::mutex adoption;
constinit std::atomic<void*> adopted_base;
constinit std::atomic<pid_t> adopting_process;

void* real_dlsym(void* library, const char* name);

auto* dlsym_function() {
  static constinit std::atomic<void*> address;
  if (address == nullptr) address = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
  return reinterpret_cast<decltype(&real_dlsym)>(address.load());
}

void* real_dlsym(void* library, const char* name) { return dlsym_function()(library, name); }

Dl_info library_of(const void* address) {
  Dl_info info = {};
  if (address != nullptr) dladdr(address, &info);
  return info;
}

bool is_ours(const void* address) { return library_of(address).dli_fbase == library_of(&hooks).dli_fbase; }

/// The function that the program would have got. That of a plug-in's own dependency is in no global scope.
void* find_definition(const char* name) {
  if (void* next = real_dlsym(RTLD_NEXT, name)) return next;
  std::vector<std::string> files;
  const auto add = [](dl_phdr_info* info, std::size_t, void* list) {
    if (*info->dlpi_name != '\0') static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &files);
  for (const std::string& file : files) {
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* address = real_dlsym(library, name);
    // It stays open, since the stub keeps the address.
    if (address != nullptr && !is_ours(address)) return address;
    dlclose(library);
  }
  return nullptr;
}

void start_hooks(const Functions& functions, const Abi& release) {
  wgpu = functions;
  abi = release;
  for (const auto hook :
       {hook_devices, hook_resources, hook_pipelines, hook_encoders, hook_passes, hook_queues})
    hook(hooks);
  adopting_process = getpid();
  pthread_atfork(nullptr, nullptr, [] {
    adopting_process = getpid();
    Tracker::reset();
    Pause::reset();
  });
}

/// Hooks the library, if it is the process's first copy of a known release.
void adopt(const Dl_info& file) {
  static constinit std::atomic<void*> refused_base;
  if (refused_base == file.dli_fbase || !is_being_weighed()) return;
  // A replay may come after the program has closed it.
  void* library = dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  const auto get_version = reinterpret_cast<decltype(&wgpuGetVersion)>(
      library != nullptr ? real_dlsym(library, "wgpuGetVersion") : nullptr);
  const std::uint32_t major_version = get_version != nullptr ? get_version() >> 24U : 0;
  const auto* release = std::ranges::find(kKnownReleases, major_version, &Abi::major_version);
  if (release == kKnownReleases.end()) {
    refused_base = file.dli_fbase;
    const std::string what =
        get_version != nullptr ? formatted("wgpu-native {}", major_version) : "not wgpu-native";
    return tell_why_unweighed(
        formatted("{} is {}, and only wgpu-native 27 and 29 can be weighed", file.dli_fname, what));
  }
  Functions functions;
#define DRUSE_LOAD(Name) \
  functions.Name = reinterpret_cast<decltype(functions.Name)>(real_dlsym(library, "wgpu" #Name));
  DRUSE_WEBGPU_FUNCTIONS(DRUSE_LOAD)
#undef DRUSE_LOAD
  const std::lock_guard lock(adoption);
  if (adopted_base != nullptr) return;
  start_hooks(functions, *release);
  adopted_base = file.dli_fbase;
  tell_why_unweighed("it loaded wgpu-native, but submitted no pass that draws or dispatches");
}

/// The hook for a function, or else the function itself.
void* replacement_for(void* function, std::string_view name) {
  const Dl_info file = library_of(function);
  if (file.dli_fbase == nullptr) return function;
  if (adopted_base == nullptr) adopt(file);
  if (adopted_base != file.dli_fbase) return function;
#define DRUSE_MATCH(Name) \
  if (name == "wgpu" #Name && hooks.Name != nullptr) return reinterpret_cast<void*>(hooks.Name);
  DRUSE_WEBGPU_FUNCTIONS(DRUSE_MATCH)
#undef DRUSE_MATCH
  return function;
}

bool has_stub(std::string_view name) {
#define DRUSE_NAME(Name) "wgpu" #Name,
  static constexpr auto kNames = std::to_array<std::string_view>({DRUSE_WEBGPU_FUNCTIONS(DRUSE_NAME)});
#undef DRUSE_NAME
  return name.starts_with("wgpu") && std::ranges::contains(kNames, name);
}

void* dlsym_of_webgpu(void* library, const char* name) {
  void* function = real_dlsym(library, name);
  if (function == nullptr) return nullptr;
  if (is_ours(function)) function = find_definition(name);
  if (function == nullptr) {
    // This fails too, and leaves its reason for dlerror(). As a tail call it would search from the program.
    real_dlsym(RTLD_NEXT, name);
    return nullptr;
  }
  function = replacement_for(function, name);
  dlerror();
  return function;
}

/// The driver's threads and its compiler end in exit handlers, which may be registered at any time. So the
/// last frame is weighed before any of them runs.
void before_exit() {
  if (adopting_process == getpid()) finish_at_exit();
}

/// A handler runs with its own signal blocked, and may have interrupted the allocator.
bool may_be_in_signal_handler() {
  sigset_t blocked;
  sigemptyset(&blocked);
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return std::ranges::any_of(
      std::array{SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGALRM, SIGTERM},
      [&](int number) { return sigismember(&blocked, number) == 1; });
}

using Main = int (*)(int, char**, char**);
constinit Main programs_main = nullptr;

}  // namespace

extern "C" [[gnu::visibility("hidden"), gnu::used]] void* druse_bind_stub(Stub& stub, void* first,
                                                                          void* second) {
  if (std::string_view(stub.name) == "dlsym") {
    const bool is_hooked =
        first != RTLD_NEXT && second != nullptr && has_stub(static_cast<const char*>(second));
    return reinterpret_cast<void*>(is_hooked ? dlsym_of_webgpu : dlsym_function());
  }
  void* function = find_definition(stub.name);
  if (function == nullptr) {
    // As the loader would have.
    std::fprintf(stderr, "symbol lookup error: undefined symbol: %s\n", stub.name);
    std::_Exit(127);
  }
  return stub.target = replacement_for(function, stub.name);
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int __libc_start_main(Main main, int count, char** arguments, void (*init)(), void (*fini)(),
                                 void (*loader_fini)(), void* stack_end) {
  programs_main = main;
  const Main weighed_main = [](int own_count, char** own_arguments, char** environment) {
    const int status = programs_main(own_count, own_arguments, environment);
    before_exit();
    return status;
  };
  const auto start =
      reinterpret_cast<decltype(&__libc_start_main)>(real_dlsym(RTLD_NEXT, "__libc_start_main"));
  return start(weighed_main, count, arguments, init, fini, loader_fini, stack_end);
}

}  // namespace druse::interposer

extern "C" void exit(int status) noexcept {
  using namespace druse::interposer;
  if (!may_be_in_signal_handler()) before_exit();
  reinterpret_cast<decltype(&exit)>(real_dlsym(RTLD_NEXT, "exit"))(status);
  std::unreachable();
}

extern "C" void _exit(int status) {
  using namespace druse::interposer;
  if (!may_be_in_signal_handler()) before_exit();
  std::_Exit(status);
}
// NOLINTEND(readability-identifier-naming)
