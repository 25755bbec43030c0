#pragma once

#include <optional>
#include <string>

#include "druse/color.h"
#include "druse/image.h"
#include "input.h"
#include "size_flags.h"

namespace druse::cli {

/// What `druse render` was asked to do with each file. Several threads read it at once.
struct RenderSettings {
  SvgInput input;
  std::string adapter;
  std::string output;
  std::string output_dir;
  EncodeOptions encoding;

  SizeFlags size;
  Color background = Color::transparent();
  std::string export_id;
  bool export_page = false;
  bool export_drawing = false;

  bool strict = false;
  std::optional<double> max_memory_mib;
};

}  // namespace druse::cli
