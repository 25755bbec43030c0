#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace druse::cli {

enum class ExitStatus : std::uint8_t {
  kDone = 0,
  kFailed = 1,  ///< An input failed or a budget was exceeded.
  kUsage = 2,   ///< Wrong usage, or a baseline that cannot be compared.
};

/// An option or a positional argument, as plain data so that one file alone compiles the parser.
struct Flag {
  /// Where the value goes; it keeps its default when the flag is absent. A bool takes no value, and a
  /// vector takes one each time an option is given, or all that remain for a positional argument.
  using Value = std::variant<bool*, std::string*, std::vector<std::string>*, double*, std::optional<double>*,
                             std::uint32_t*, std::optional<std::uint32_t>*, std::uint64_t*>;
  struct Range {
    double low = 0;
    double high = 0;
  };

  std::string names;        ///< "-w,--width", or a bare word for a positional argument, which is required.
  std::string placeholder;  ///< For the value, in the help.
  Value value;
  std::string help;
  std::optional<Range> range = {};
  std::vector<std::string> choices = {};
  std::vector<std::string> excludes = {};  ///< Earlier flags that cannot be given with this one.
  bool optional = false;                   ///< Of a positional argument.
};

/// The flags that every command takes.
struct CommonOptions {
  std::string adapter;
  bool json = false;
};

/// One subcommand, whose members hold the values of its flags.
class Command {
 public:
  virtual ~Command() = default;
  virtual std::vector<Flag> flags() = 0;
  /// Where the arguments after `--` go, exactly as they were given. Null if they are parsed as any others.
  virtual std::vector<std::string>* trailing_arguments() { return nullptr; }
  virtual ExitStatus run(const CommonOptions& common) = 0;
};

struct CommandEntry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

/// Parses the arguments and runs the command that the first one names, or else `unnamed`.
ExitStatus run_command_line(std::span<const CommandEntry> commands, const CommandEntry& unnamed, int argc,
                            const char* const* argv);
/// False if none of the arguments can be the option with these Flag::names.
bool may_name(std::span<const char* const> arguments, std::string_view names);

std::unique_ptr<Command> adapters_command();
std::unique_ptr<Command> animate_command();
std::unique_ptr<Command> bench_command();
std::unique_ptr<Command> contract_command();
std::unique_ptr<Command> profile_command();
std::unique_ptr<Command> fx_command();
std::unique_ptr<Command> render_command();
/// `render` in the form that resvg and rsvg-convert are called in.
std::unique_ptr<Command> drop_in_command();
std::unique_ptr<Command> view_command();
std::unique_ptr<Command> weigh_command();

}  // namespace druse::cli
