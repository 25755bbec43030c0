#include "fx_chain.h"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <utility>

#include "console.h"
#include "druse/css_filter.h"
#include "input.h"

namespace druse::cli {
namespace {

namespace fs = std::filesystem;
using effects::NodeId;

std::unexpected<Error> refuse(std::string reason) {
  return fail(ErrorCode::kInvalidArgument, std::move(reason));
}

/// A file that the user names may be read, wherever it is.
void allow_named_files(std::string_view list, LoadOptions& options) {
  constexpr std::string_view kUrl = "url(";
  for (std::size_t at = list.find(kUrl); at != std::string_view::npos; at = list.find(kUrl)) {
    list.remove_prefix(std::min(list.find_first_not_of(" \"'", at + kUrl.size()), list.size()));
    options.allowed_dirs.push_back(fs::path(list.substr(0, list.find_first_of("#)"))).parent_path());
  }
}

Result<NodeId> add_filter_list(effects::Graph& graph, const ChainFlags& flags, NodeId input,
                               std::uint32_t width_px, std::uint32_t height_px, LoadOptions links) {
  links.stylesheet.clear();
  if (links.resources_dir.empty()) links.resources_dir = ".";
  allow_named_files(flags.filter, links);
  return effects::add_css_filter(graph, flags.filter, input, width_px, height_px, links)
      .transform([&](const effects::CssFilter& filter) {
        if (flags.shows_warnings) std::ranges::for_each(filter.warnings, warn);
        return filter.node;
      });
}

/// Sets the parameter in every shader that has it.
Status apply(effects::Graph& graph, const std::vector<NodeId>& shaders, const std::string& setting) {
  const std::size_t equals = std::min(setting.find('='), setting.size());
  std::string numbers = setting.substr(std::min(equals + 1, setting.size()));
  std::ranges::replace(numbers, ',', ' ');
  std::istringstream stream(numbers + " ");
  std::vector<double> value;
  for (double number = 0; stream >> number;) value.push_back(number);
  const std::string flag = "--set " + setting + ": ";
  if (value.empty() || !stream.eof()) return refuse(flag + "write NAME=NUMBER, or NAME=X,Y for a vector");

  std::string absence = shaders.empty() ? "there is no --shader to set it in" : "";
  bool found = false;
  for (const NodeId shader : shaders) {
    const Result<effects::Parameter> parameter = graph.parameter(shader, setting.substr(0, equals));
    if (!parameter) {
      absence += (absence.empty() ? "" : "; ") + parameter.error().message;
    } else if (const Status set = graph.set(*parameter, value); !set) {
      return refuse(flag + set.error().message);
    }
    found |= parameter.has_value();
  }
  return found ? Status() : refuse(flag + absence);
}

}  // namespace

Status build_chain(effects::Graph& graph, NodeId input, std::uint32_t width_px, std::uint32_t height_px,
                   const ChainFlags& flags, const LoadOptions& links) {
  NodeId last = input;
  if (!flags.filter.empty() && flags.filter != "none") {
    const Result<NodeId> filtered = add_filter_list(graph, flags, input, width_px, height_px, links);
    if (!filtered) return std::unexpected(filtered.error());
    last = *filtered;
  }
  const NodeId previous_frame = flags.shader_files.empty() ? NodeId() : graph.add_feedback();
  std::vector<NodeId> shaders;
  for (const std::string& file : flags.shader_files) {
    Result<std::string> text = read_bytes(file);
    if (!text) return std::unexpected(text.error());
    last = graph.add_shader({file, std::move(*text)}, {last, input, previous_frame}, {file});
    shaders.push_back(last);
  }
  Status status = shaders.empty() ? Status() : graph.connect(previous_frame, 0, last);
  if (status) status = graph.set_output(last).and_then([&] { return graph.compile(); });
  for (const std::string& setting : flags.settings) {
    if (status) status = apply(graph, shaders, setting);
  }
  return status;
}

}  // namespace druse::cli
