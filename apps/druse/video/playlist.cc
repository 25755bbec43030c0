#include "video/playlist.h"

#include <cctype>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "video/ffmpeg.h"

namespace druse::cli {
namespace {

/// https://ffmpeg.org/ffmpeg-formats.html#concat-1, with
/// https://ffmpeg.org/ffmpeg-utils.html#Quoting-and-escaping
std::string name_in_concat_line(const std::string& line) {
  std::istringstream stream(line);
  std::string word;
  if (!(stream >> word >> std::ws) || word != "file") return {};
  std::string name;
  bool is_quoted = false;
  for (char c = 0; stream.get(c) && (is_quoted || std::isspace(static_cast<unsigned char>(c)) == 0);) {
    if (c == '\'') {
      is_quoted = !is_quoted;
    } else if (is_quoted || c != '\\' || stream.get(c)) {
      name += c;
    }
  }
  return name;
}

/// https://www.rfc-editor.org/rfc/rfc8216#section-4.1
std::string name_in_hls_line(const std::string& line) {
  if (line.starts_with('#')) return std::string(after(line, "URI=\"", "\""));
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

/// None unless it is a playlist.
std::vector<std::string> names_in(const std::filesystem::path& file) {
  std::ifstream lines(file);
  std::string signature(8, '\0');
  lines.read(signature.data(), std::ssize(signature));
  const bool is_hls = signature.starts_with("#EXTM3U");
  std::vector<std::string> names;
  if (!is_hls && signature != "ffconcat") return names;
  for (std::string line; std::getline(lines, line);) {
    std::string name = is_hls ? name_in_hls_line(line) : name_in_concat_line(line);
    if (name.starts_with("file:")) name.erase(0, name.find(':') + 1);
    if (!name.empty()) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace

std::vector<std::string> read_parts(const std::string& playlist) {
  namespace fs = std::filesystem;
  std::set<std::string> parts;
  for (std::vector<fs::path> pending = {playlist}; !pending.empty();) {
    std::error_code error;
    const fs::path named = fs::absolute(pending.back(), error);
    pending.pop_back();
    // A playlist's names start from its folder, even if it is itself a link to elsewhere.
    const fs::path folder = fs::canonical(named.parent_path(), error);
    const fs::path file = folder / named.filename();
    if (error || !fs::is_regular_file(file, error) || !parts.insert(file).second) continue;
    for (const std::string& name : names_in(file)) pending.push_back(folder / name);
  }
  return {parts.begin(), parts.end()};
}

}  // namespace druse::cli
