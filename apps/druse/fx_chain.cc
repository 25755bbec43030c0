#include "fx_chain.h"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <utility>

#include "console.h"
#include "druse/renderer.h"
#include "input.h"

namespace druse::cli {
namespace {

namespace fs = std::filesystem;
using effects::NodeId;

constexpr std::string_view kFilterFlag = "--filter";

std::unexpected<Error> refuse(std::string reason) {
  return fail(ErrorCode::kInvalidArgument, std::move(reason));
}

std::string as_attribute(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += c == '&' || c == '<' || c == '"' ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return escaped;
}

/// A file that the user names may be read, wherever it is.
void allow_named_files(std::string_view list, LoadOptions& options) {
  constexpr std::string_view kUrl = "url(";
  for (std::size_t at = list.find(kUrl); at != std::string_view::npos; at = list.find(kUrl)) {
    list.remove_prefix(std::min(list.find_first_not_of(" \"'", at + kUrl.size()), list.size()));
    options.allowed_dirs.push_back(fs::path(list.substr(0, list.find_first_of("#)"))).parent_path());
  }
}

/// A rectangle of the picture's size that has the list as its filter, so that units, regions and links
/// mean what they do in SVG.
Result<Document> filtered_rectangle(const std::string& list, std::uint32_t width_px, std::uint32_t height_px,
                                    LoadOptions options) {
  options.stylesheet.clear();
  if (options.resources_dir.empty()) options.resources_dir = ".";
  allow_named_files(list, options);
  const std::string size =
      " width='" + std::to_string(width_px) + "' height='" + std::to_string(height_px) + "'";
  Result<Document> document =
      Document::parse("<svg xmlns='http://www.w3.org/2000/svg'" + size + "><rect id='input'" + size +
                          " filter=\"" + as_attribute(list) + "\"/></svg>",
                      options, kFilterFlag);
  if (!document) return document;
  if (!document->scene().filter(document->node("input"))) {
    return refuse("--filter: \"" + list + "\" is not a list of CSS filter functions and url(FILE#ID)");
  }
  for (const Warning& warning : document->warnings()) {
    if (warning.location.file == kFilterFlag) return fail(ErrorCode::kParse, "--filter: " + warning.message);
    warn(warning);
  }
  return document;
}

std::uint32_t source_count(const Filter& filter) {
  std::uint32_t count = 0;
  for (const fe::Primitive& primitive : filter.primitives) {
    for (const fe::Input& input : primitive.inputs) {
      if (input.kind == fe::Input::Kind::kSource) count = std::max(count, input.index + 1);
    }
  }
  return count;
}

Result<NodeId> add_filter_list(effects::Graph& graph, NodeId input, std::uint32_t width_px,
                               std::uint32_t height_px, Document document) {
  Scene& scene = document.scene();
  const Node rectangle = document.node("input");
  const Filter filter = *scene.filter(rectangle);
  std::vector<NodeId> inputs = {input};
  // Sources such as feImage are drawn once, each by a filter that only shows it.
  for (std::uint32_t source = 0; source < source_count(filter); ++source) {
    const Filter showing = {filter.region, {{fe::Offset{}, {fe::Input::source(source)}}}};
    const Result<Image> image = scene.set_filter(rectangle, std::make_shared<Filter>(showing)).and_then([&] {
      return Renderer(graph.device()).snapshot(scene, {}, width_px, height_px);
    });
    if (!image) return std::unexpected(image.error());
    inputs.push_back(graph.add_image(*image));
  }
  return graph.add_filter(filter, std::move(inputs), {std::string(kFilterFlag)});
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
    const Result<NodeId> filtered =
        filtered_rectangle(flags.filter, width_px, height_px, links).and_then([&](Document document) {
          return add_filter_list(graph, input, width_px, height_px, std::move(document));
        });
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
