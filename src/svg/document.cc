#include "druse/document.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/excerpt.h"
#include "base/file.h"
#include "base/format.h"
#include "css/color.h"
#include "svg/converter.h"
#include "svg/structure.h"

namespace druse {
namespace svg {

struct DocumentState {
  DocumentState(const LoadOptions& options, const std::filesystem::path& folder)
      : converter(scene, options, folder) {}

  Scene scene;
  Converter converter;
  const Dom* dom = nullptr;
  Root root;
  std::vector<Origin> origins;  ///< Ordered by node.
  std::unordered_map<const Element*, Node> nodes_with_id;
};

namespace {

Result<std::unique_ptr<DocumentState>> load_state(std::string_view bytes, const LoadOptions& options,
                                                  std::string name, const std::filesystem::path& folder) {
  if (bytes.size() > options.limits.bytes) {
    return fail(ErrorCode::kLimit, formatted("it is larger than the limit of {} bytes", options.limits.bytes),
                {name});
  }
  auto state = std::make_unique<DocumentState>(options, folder);
  Converter& converter = state->converter;
  converter.report().spend_bytes(bytes.size());
  const Result<const SourceFile*> file =
      converter.open(bytes, name, {options.resources_dir.empty() ? folder : options.resources_dir});
  if (!file) return std::unexpected(file.error());
  state->dom = &(*file)->dom;
  if (!options.only_id.empty()) {
    const Element* only = state->dom->find(options.only_id);
    if (only == nullptr) {
      return fail(ErrorCode::kInvalidArgument,
                  formatted("no element has the id {}", excerpt(options.only_id)), {name});
    }
    converter.draw_only(*only);
  }

  state->root = convert_root(converter, **file, state->scene.root());
  if (std::optional<Error> error = converter.report().error()) {
    if (error->location.file.empty()) error->location.file = std::move(name);
    return std::unexpected(std::move(*error));
  }
  state->origins = converter.take_origins();
  std::ranges::stable_sort(state->origins, {}, [](const Origin& origin) { return origin.node.id; });
  for (const Origin& origin : state->origins) {
    if (!origin.instanced && origin.element->attribute("id"))
      state->nodes_with_id[origin.element] = origin.node;
  }
  return state;
}

}  // namespace
}  // namespace svg

std::optional<Color> parse_color(std::string_view css) {
  return css::parse_whole(css, css::read_color, css::ColorContext{});
}

Result<Document> Document::load(const std::filesystem::path& file, const LoadOptions& options) {
  const Result<std::string> bytes = read_file(file, options.limits.bytes);
  if (!bytes) return std::unexpected(bytes.error());
  return svg::load_state(*bytes, options, file.string(), file.has_parent_path() ? file.parent_path() : ".")
      .transform([](auto state) { return Document(std::move(state)); });
}

Result<Document> Document::parse(std::string_view bytes, const LoadOptions& options, std::string_view name) {
  return svg::load_state(bytes, options, std::string(name), {}).transform([](auto state) {
    return Document(std::move(state));
  });
}

Document::Document(std::unique_ptr<svg::DocumentState> state) : state_(std::move(state)) {}
Document::~Document() = default;
Document::Document(Document&& other) noexcept = default;
Document& Document::operator=(Document&& other) noexcept = default;

Scene& Document::scene() { return state_->scene; }

const Scene& Document::scene() const { return state_->scene; }

Size Document::size() const { return state_->root.size; }

Transform Document::user_transform() const { return state_->root.user_transform; }

std::span<const Warning> Document::warnings() const { return state_->converter.report().warnings(); }

Node Document::node(std::string_view id) const {
  const auto found = state_->nodes_with_id.find(state_->dom->find(id));
  return found != state_->nodes_with_id.end() ? found->second : Node{};
}

std::vector<std::string> Document::ids() const {
  std::vector<std::string> ids;
  for (const svg::Element* element = &state_->dom->root(); element != nullptr;
       element = element->following()) {
    const std::string_view id = element->attribute("id").value_or("");
    if (state_->dom->find(id) == element && state_->nodes_with_id.contains(element)) ids.emplace_back(id);
  }
  return ids;
}

std::optional<ElementInfo> Document::element_info(Node node) const {
  const auto found = std::ranges::lower_bound(state_->origins, node.id, {},
                                              [](const svg::Origin& origin) { return origin.node.id; });
  if (found == state_->origins.end() || found->node != node) return std::nullopt;
  const svg::Element& element = *found->element;
  return ElementInfo{std::string(element.local_name()), std::string(element.attribute("id").value_or("")),
                     svg::unique_selector(element), element.line()};
}

}  // namespace druse
