#include <CLI/CLI.hpp>
#include <type_traits>

#include "command.h"
#include "console.h"

namespace druse::cli {
namespace {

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
  if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
  for (const std::string& other : flag.excludes) option->excludes(other);
}

}  // namespace

ExitStatus run_command_line(std::span<const CommandEntry> commands, int argc, const char* const* argv) {
  CLI::App app("Druse draws SVG on the GPU.", "druse");
  app.set_version_flag("--version", "druse " DRUSE_VERSION);
  app.require_subcommand(0, 1);

  CommonOptions common;
  const std::vector<Flag> common_flags = {
      {"--adapter", "NAME", &common.adapter, "The adapter whose name contains this; the best GPU by default"},
      {"--json", "", &common.json, "Print the results as one JSON object"},
  };
  ExitStatus status = ExitStatus::kDone;
  for (const CommandEntry& entry : commands) {
    const std::shared_ptr<Command> command = entry.make();
    CLI::App& parser = *app.add_subcommand(entry.name, entry.summary);
    parser.set_help_flag("--help", "Print this help");  // -h is a height.
    for (const Flag& flag : command->flags()) declare(parser, flag);
    for (const Flag& flag : common_flags) declare(parser, flag);
    parser.callback([&, command] { status = command->run(common); });
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::kDone;
  } catch (const CLI::ParseError& error) {
    return wrong_usage(std::string(error.what()) + " (see --help)");
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return ExitStatus::kUsage;
  }
  return status;
}

}  // namespace druse::cli
