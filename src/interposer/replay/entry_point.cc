#include "interposer/replay/entry_point.h"

#include <ranges>

#include "shader_source/tokens.h"

namespace druse::interposer {
namespace {

constexpr std::uint32_t kLinesBefore = 1;
constexpr std::uint32_t kLinesShown = 8;
constexpr std::size_t kLongestLine = 160;

profile::SourceLines lines_around(const Shader& shader, std::uint32_t line) {
  profile::SourceLines source = {.file = shader.label.empty() ? "WGSL" : shader.label,
                                 .line = line,
                                 .first_line = std::max(line - kLinesBefore, 1U)};
  for (const auto text : std::views::split(shader.wgsl, '\n') | std::views::drop(source.first_line - 1) |
                             std::views::take(kLinesShown)) {
    source.lines.emplace_back(std::string_view(text).substr(0, kLongestLine));
  }
  return source;
}

}  // namespace

EntryPoint find_entry_point(const Pipeline& pipeline) {
  const std::vector<shader_source::Token> tokens = shader_source::tokens_of(pipeline.shader->wgsl);
  bool is_of_stage = false;
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    const shader_source::Token& next = tokens[index + 1];
    is_of_stage |= tokens[index].text == "@" && next.text == pipeline.stage;
    if (tokens[index].text == "fn" &&
        (pipeline.entry_point.empty() ? is_of_stage : next.text == pipeline.entry_point))
      return {std::string(next.text), lines_around(*pipeline.shader, next.line)};
  }
  return {pipeline.entry_point};
}

}  // namespace druse::interposer
