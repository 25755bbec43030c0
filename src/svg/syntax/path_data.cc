#include "svg/syntax/path_data.h"

#include <algorithm>
#include <utility>

#include "base/excerpt.h"
#include "druse/path_data.h"
#include "svg/syntax/number_list.h"

namespace druse::svg {
namespace {

class PathParser {
 public:
  explicit PathParser(std::string_view text) : scanner_(text) {}

  ParsedPath parse(std::size_t max_segments) && {
    char command = 0;
    while (!scanner_.at_end() && result_.path.size() <= max_segments) {
      const std::string_view start = scanner_.rest();
      if (start.front() >= 'A') {
        command = start.front();
        scanner_.skip_character();
      } else if (previous_ == 'm') {
        command = command == 'm' ? 'l' : 'L';
      } else if (previous_ == 'z') {
        command = 0;
      }
      const char kind = css::to_lower(command);
      if ((previous_ == 0 && kind != 'm') || !step(kind, command == kind ? pen_ : Point{})) {
        result_.error = start;
        break;
      }
      previous_ = kind;
    }
    return std::move(result_);
  }

 private:
  bool read(double& value, double origin = 0) {
    const std::optional<double> number = scanner_.number();
    if (number) value = origin + *number;
    return number.has_value();
  }
  bool read(Point& point, Point origin) { return read(point.x, origin.x) && read(point.y, origin.y); }

  /// The first control point of a smooth curve.
  Point reflected(char plain, char smooth) const {
    return previous_ == plain || previous_ == smooth ? pen_ * 2 - control_ : pen_;
  }

  bool step(char kind, Point origin) {
    Path& path = result_.path;
    Point end = pen_;
    switch (kind) {
      case 'm':
        if (!read(end, origin)) return false;
        path.move_to(subpath_start_ = end);
        break;
      case 'l':
      case 'h':
      case 'v':
        if ((kind != 'v' && !read(end.x, origin.x)) || (kind != 'h' && !read(end.y, origin.y))) return false;
        path.line_to(end);
        break;
      case 'c':
      case 's': return cubic(kind == 's', origin);
      case 'q':
      case 't': return quadratic(kind == 't', origin);
      case 'a': return arc(origin);
      case 'z':
        if (previous_ != 'z') path.close();
        end = subpath_start_;
        break;
      default: return false;
    }
    pen_ = end;
    return true;
  }

  bool cubic(bool smooth, Point origin) {
    Point first = reflected('c', 's');
    if ((!smooth && !read(first, origin)) || !read(control_, origin) || !read(pen_, origin)) return false;
    result_.path.cubic_to(first, control_, pen_);
    return true;
  }

  bool quadratic(bool smooth, Point origin) {
    control_ = reflected('q', 't');
    if ((!smooth && !read(control_, origin)) || !read(pen_, origin)) return false;
    result_.path.quad_to(control_, pen_);
    return true;
  }

  bool arc(Point origin) {
    Point radii;
    double rotation = 0;
    if (!read(radii, {}) || !read(rotation)) return false;
    const std::optional<bool> large = scanner_.flag();
    const std::optional<bool> sweep = scanner_.flag();
    if (!large || !sweep || !read(pen_, origin)) return false;
    // After a close, the path first adds a move.
    const std::size_t first = result_.path.size() + (previous_ == 'z' ? 1 : 0);
    result_.path.arc_to(radii.x, radii.y, rotation, *large, *sweep, pen_);
    for (std::size_t index = first; index + 1 < result_.path.size(); ++index)
      result_.inner_steps.push_back(index);
    return true;
  }

  NumberScanner scanner_;
  ParsedPath result_;
  Point pen_;
  Point control_;
  Point subpath_start_;
  char previous_ = 0;  ///< The last command, in lower case.
};

}  // namespace

ParsedPath parse_path_data(std::string_view text, std::size_t max_segments) {
  return PathParser(text).parse(max_segments);
}

ParsedPath parse_points(std::string_view text, std::size_t max_segments) {
  ParsedPath result;
  for (NumberScanner scanner(text); !scanner.at_end() && result.path.size() <= max_segments;) {
    const std::string_view start = scanner.rest();
    const std::optional<double> x = scanner.number();
    const std::optional<double> y = scanner.number();
    if (!x || !y) {
      result.error = start;
      break;
    }
    if (result.path.empty()) {
      result.path.move_to({*x, *y});
    } else {
      result.path.line_to({*x, *y});
    }
  }
  return result;
}

}  // namespace druse::svg

namespace druse {

Result<Path> parse_path(std::string_view data) {
  svg::ParsedPath parsed = svg::parse_path_data(data);
  if (parsed.error.empty()) return std::move(parsed.path);
  const std::string_view valid = data.substr(0, data.size() - parsed.error.size());
  return fail(ErrorCode::kParse, "the path data is not valid from " + excerpt(parsed.error),
              {.line = static_cast<std::uint32_t>(std::ranges::count(valid, '\n') + 1),
               .column = static_cast<std::uint32_t>(valid.size() - valid.rfind('\n'))});
}

}  // namespace druse
