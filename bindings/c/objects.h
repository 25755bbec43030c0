// What the handles that several parts of the API take stand for.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "druse/c.h"
#include "druse/deadline.h"
#include "druse/document.h"
#include "druse/hit_tester.h"
#include "druse/input_files.h"
#include "druse/inspect.h"
#include "druse/renderer.h"
#include "errors.h"
#include "handles.h"

namespace druse::c {

struct OpenDocument {
  OpenDocument(Document loaded, std::shared_ptr<InputFiles> files)
      : document(std::move(loaded)), input_files(std::move(files)) {}

  Document document;
  std::shared_ptr<InputFiles> input_files;
  std::optional<HitTester> hit_tester;  ///< Made by the first test.
  Diagnostic warning;
};

struct HeldRenderer {
  std::shared_ptr<Device> device;  ///< Null on the CPU back end.
  Renderer renderer;
  std::string adapter = {};  ///< Set once a caller has been pointed to it.
};

inline constexpr Handles<druse_deadline, Deadline> kDeadlines("deadline");
inline constexpr Handles<druse_device, Device> kDevices("device");
inline constexpr Handles<druse_document, OpenDocument> kDocuments("document");
inline constexpr Handles<druse_renderer, HeldRenderer> kRenderers("renderer");
inline constexpr Handles<druse_target, Target> kTargets("target");

/// One that never ends, for a zero handle.
Deadline to_deadline(druse_deadline deadline);
LoadOptions to_load_options(const druse_load_options* options);
/// `fitted` is the transform of a view that names none.
View to_view(const druse_view* view, const Transform& fitted);
druse_counters from_counters(const Counters& counters);
Counters to_counters(const druse_counters& counters);
/// One that is not of a document has no picture.
druse_report add_report(Inspection inspection);
druse_pass_time to_pass_time(const std::string& label, const profile::Summary& summary,
                             bool below_resolution);
/// Null for a zero handle. Throws if they are another device's, whose queries would fail the encoder.
std::shared_ptr<profile::PassTimers> timers_on(const Device& device, druse_timers timers);

/// What a subject takes from its timers, in a form that a build with no WebGPU has too.
struct SubjectTimers {
  std::shared_ptr<profile::FrameTimers> timers = {};
  std::string adapter = {};
  std::function<std::vector<std::string>()> warnings = {};
};

/// Empty for a zero handle.
SubjectTimers subject_timers(druse_timers timers);

}  // namespace druse::c
