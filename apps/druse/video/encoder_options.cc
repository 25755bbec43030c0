#include "video/encoder_options.h"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace druse::cli {

EncoderOptions::EncoderOptions(const std::string& text) {
  std::istringstream stream(text);
  words_.assign(std::istream_iterator<std::string>(stream), {});
}

bool EncoderOptions::has(std::string_view names) const {
  return std::ranges::any_of(words_, [&](const std::string& word) { return is_one_of(word, names); });
}

std::string EncoderOptions::value_of(std::string_view names) const {
  return EncoderOptions(*this).take(names);
}

std::string EncoderOptions::take(std::string_view names) {
  std::string value;
  for (auto word = words_.begin(); words_.end() - word >= 2;) {
    if (is_one_of(*word, names)) {
      value = word[1];
      word = words_.erase(word, word + 2);
    } else {
      ++word;
    }
  }
  return value;
}

bool EncoderOptions::concerns(char type) const {
  return has(type == 'a' ? "-acodec -ab -ac -af -aq -ar" : "-scodec") ||
         std::ranges::any_of(words_, [&](const std::string& word) {
           return word.starts_with('-') && !word.starts_with("-metadata") &&
                  !word.starts_with("-disposition") && after(word, ":", ":") == std::string_view(&type, 1);
         });
}

bool EncoderOptions::maps_streams() const {
  return std::ranges::adjacent_find(words_, [](const std::string& name, const std::string& value) {
           return name == "-map" && value.starts_with('0');
         }) != words_.end();
}

}  // namespace druse::cli
