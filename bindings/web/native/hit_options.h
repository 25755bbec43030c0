#pragma once

#include "druse/hit_tester.h"
#include "values.h"

namespace druse::web {

// Each reads what src/hit_options.ts has checked.

inline HitOptions hit_options_from(const val& options) {
  return {transform_from(options["transform"]), options["tolerance"].as<double>(),
          options["pixelRatio"].as<double>()};
}

inline BoxRule box_rule_from(const val& options) { return static_cast<BoxRule>(options["rule"].as<int>()); }

}  // namespace druse::web
