#include <array>
#include <cstdio>
#include <new>
#include <stdexcept>

#include "command.h"
#include "console.h"
#include "heap.h"
#include "host.h"

namespace druse::cli {
namespace {

constexpr auto kCommands = std::to_array<CommandEntry>({
    {"render", "Draw SVG files as PNG, JPEG or WebP pictures", render_command},
    {"animate", "Draw an animated SVG file as a video or as PNG frames", animate_command},
    {"view", "Show an SVG file in a window, with its frame times", view_command},
    {"bench", "Time the frames of SVG files, and count their work", bench_command},
    {"profile", "Find what makes an SVG file slow to draw", profile_command},
    {"weigh", "Find what makes a program that uses wgpu-native slow to draw", weigh_command},
    {"fx", "Run filters and shaders over an image, an SVG or a video", fx_command},
    {"contract", "Check the frame contract on SVG files and folders", contract_command},
    {"adapters", "List the CPU, the GPUs and software drivers", adapters_command},
});

constexpr CommandEntry kUnnamed = {"", "With no command it draws one file, as resvg and rsvg-convert do",
                                   drop_in_command};

ExitStatus run(int argc, const char* const* argv) try {
  prepare_heap();
  adapt_to_host();
  const ExitStatus status = run_command_line(kCommands, kUnnamed, argc, argv);
  return std::ferror(stdout) != 0 ? failed({ErrorCode::kIo, "cannot write to standard output"}) : status;
} catch (const std::bad_alloc&) {
  return failed({ErrorCode::kLimit, "out of memory"});
} catch (const std::runtime_error& error) {  // A shared library is missing.
  return failed({ErrorCode::kIo, error.what()});
}

}  // namespace
}  // namespace druse::cli

int main(int argc, char** argv) { return static_cast<int>(druse::cli::run(argc, argv)); }
