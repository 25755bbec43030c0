#include "loaded.h"

#include <cmath>
#include <ostream>
#include <stdexcept>

#include "base/format.h"

namespace druse::svg {
namespace {

Document required(Result<Document> document) {
  if (!document) throw std::runtime_error(to_string(document.error()));
  return std::move(*document);
}

template <typename T>
const T& required(const T* pointer) {
  if (pointer == nullptr) throw std::runtime_error("the shape has no such paint");
  return *pointer;
}

void collect_shapes(const Scene& scene, Node node, std::vector<Node>& shapes) {
  if (!scene.visible(node)) return;
  if (scene.is_shape(node)) shapes.push_back(node);
  for (Node child = scene.first_child(node); child; child = scene.next_sibling(child))
    collect_shapes(scene, child, shapes);
}

}  // namespace

std::string svg_text(std::string_view body, std::string_view root_attributes) {
  return formatted(
      "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' width='100' "
      "height='200' {}>{}</svg>",
      root_attributes, body);
}

Loaded::Loaded(Result<Document> document) : document_(required(std::move(document))) {}

std::vector<Node> Loaded::shapes(std::string_view id) const {
  std::vector<Node> found;
  collect_shapes(scene(), id.empty() ? scene().root() : document_.node(id), found);
  return found;
}

std::vector<Color> Loaded::fill_colors(std::string_view id) const {
  std::vector<Color> colors;
  for (const Node shape : shapes(id)) {
    const Fill* paint = scene().fill(shape);
    const Color* color = paint != nullptr ? std::get_if<Color>(&paint->paint) : nullptr;
    colors.push_back(color != nullptr ? *color : Color::transparent());
  }
  return colors;
}

const Fill& Loaded::fill(std::string_view id) const { return required(scene().fill(shapes(id).at(0))); }

const Stroke& Loaded::stroke(std::string_view id) const { return required(scene().stroke(shapes(id).at(0))); }

Rect Loaded::bounds(Node node) const {
  const Rect exact = scene().bounds(node, scene().world_transform(node)).value_or(Rect{});
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
  return {rounded(exact.x), rounded(exact.y), rounded(exact.width), rounded(exact.height)};
}

std::string Loaded::warnings() const {
  std::string text;
  for (const Warning& warning : document_.warnings()) text += to_string(warning) + "\n";
  return text;
}

std::string load_error(std::string_view bytes, ErrorCode code, const LoadOptions& options) {
  const Result<Document> document = Document::parse(bytes, options, "a.svg");
  if (document) throw std::runtime_error("the document loaded");
  if (document.error().code != code)
    throw std::runtime_error("wrong code for " + to_string(document.error()));
  return to_string(document.error());
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

std::string numbered(std::string_view pattern, int count) {
  std::string text;
  for (int number = 1, before = 0; number <= count; before = number++)
    text += std::vformat(pattern, std::make_format_args(number, before));
  return text;
}

std::string gzip(std::string_view text) {
  using namespace std::string_literals;
  std::uint32_t crc = ~0U;
  for (const char c : text) {
    crc ^= static_cast<unsigned char>(c);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0xEDB88320U);
  }
  const auto little_endian = [](std::size_t value, int count) {
    std::string bytes;
    for (; count-- > 0; value >>= 8U) bytes += static_cast<char>(value);
    return bytes;
  };
  return "\x1F\x8B\x08\0\0\0\0\0\0\x03\x01"s + little_endian(text.size(), 2) +
         little_endian(~text.size(), 2) + std::string(text) + little_endian(~crc, 4) +
         little_endian(text.size(), 4);
}

}  // namespace druse::svg

namespace druse {

void PrintTo(const Rect& rect, std::ostream* stream) {
  *stream << formatted("({}, {}) {} x {}", rect.x, rect.y, rect.width, rect.height);
}

void PrintTo(const Color& color, std::ostream* stream) {
  *stream << formatted("rgba({}, {}, {}, {})", color.red, color.green, color.blue, color.alpha);
}

}  // namespace druse
