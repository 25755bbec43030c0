#include <CLI/CLI.hpp>
#include <algorithm>
#include <type_traits>

#include "command.h"
#include "console.h"

namespace druse::cli {
namespace {

using Arguments = std::span<const char* const>;

constexpr std::string_view kHelpFlag = "-?,--help";  // -h is a height.

/// CLI::Range lets NaN through, and prints its bounds with six decimals.
CLI::Validator within(Flag::Range range) {
  return CLI::Validator(
      [range](const std::string& text) {
        double value = 0;
        if (CLI::detail::lexical_cast(text, value) && value >= range.low && value <= range.high) {
          return std::string();
        }
        return text + " is not a number from " + shortest(range.low) + " to " + shortest(range.high);
      },
      "");
}

void declare(CLI::App& app, const Flag& flag) {
  CLI::Option* option = std::visit(
      [&]<typename Value>(Value* value) {
        if constexpr (std::is_same_v<Value, bool>) {
          return app.add_flag(flag.names, *value, flag.help);
        } else {
          return app.add_option(flag.names, *value, flag.help)->type_name(flag.placeholder);
        }
      },
      flag.value);
  if (option->get_positional()) {
    option->required(!flag.optional);
  } else {
    option->allow_extra_args(false);
  }
  if (flag.range) option->check(within(*flag.range));
  if (!flag.choices.empty()) option->transform(CLI::IsMember(flag.choices, CLI::ignore_case));
  for (const std::string& name : flag.excludes) {
    if (CLI::Option* other = app.get_option_no_throw(name)) option->excludes(other);
  }
}

std::string overview(std::span<const CommandEntry> commands) {
  std::string text =
      "Druse draws SVG, on the CPU or the GPU.\n\n"
      "  druse [OPTIONS] IN.svg OUT.png\n"
      "  druse COMMAND [OPTIONS] ...\n\n"
      "Each command has its own --help:\n";
  for (const CommandEntry& entry : commands) {
    std::string name = entry.name;
    name.resize(10, ' ');
    text += "  " + name + entry.summary + "\n";
  }
  return text;
}

}  // namespace

ExitStatus run_command_line(std::span<const CommandEntry> commands, const CommandEntry& unnamed, int argc,
                            const char* const* argv) {
  if (argc < 2) {
    message(overview(commands));
    return ExitStatus::kUsage;
  }
  const auto named = std::ranges::find(commands, std::string_view(argv[1]), &CommandEntry::name);
  const bool is_named = named != commands.end();
  const CommandEntry& entry = is_named ? *named : unnamed;
  // The parser passes over the first, as the program's name.
  Arguments arguments = Arguments(argv, static_cast<std::size_t>(argc)).subspan(is_named ? 1 : 0);

  CLI::App app(entry.summary, is_named ? "druse " + std::string(entry.name) : "druse");
  app.set_help_flag(std::string(kHelpFlag), "Print this help");
  if (!is_named) app.set_version_flag("-V,-v,--version", "druse " DRUSE_VERSION, "Print the version");

  CommonOptions common;
  const std::unique_ptr<Command> command = entry.make();
  if (std::vector<std::string>* trailing = command->trailing_arguments()) {
    const auto separator = std::ranges::find(arguments, std::string_view("--"));
    if (separator != arguments.end()) trailing->assign(separator + 1, arguments.end());
    arguments = {arguments.begin(), separator};
  }
  std::vector<Flag> flags = command->flags();
  flags.push_back({"--adapter", "NAME", &common.adapter, "Draw on the adapter whose name contains this"});
  flags.push_back({"--json", "", &common.json, "Print the results as one JSON object"});
  // CLI11 compares each option with all before it, which for all of them takes longer than drawing an icon.
  const bool wants_help = may_name(arguments, kHelpFlag);
  for (const Flag& flag : flags) {
    if (wants_help || !flag.names.starts_with('-') || may_name(arguments, flag.names)) declare(app, flag);
  }

  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::CallForHelp&) {
    print((is_named ? "" : overview(commands) + "\n") + app.help());
    return ExitStatus::kDone;
  } catch (const CLI::CallForVersion& version) {
    print(std::string(version.what()) + "\n");
    return ExitStatus::kDone;
  } catch (const CLI::ExtrasError&) {
    return wrong_usage("did not expect " + CLI::detail::join(app.remaining(), " ") + " (see --help)");
  } catch (const CLI::ParseError& error) {
    return wrong_usage(std::string(error.what()) + " (see --help)");
  }
  return command->run(common);
}

}  // namespace druse::cli
