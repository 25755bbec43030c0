/// Timing the passes of any WebGPU program, and finding what makes a document slow. See docs/profiling.md.
#pragma once

#include "druse/c/device.h"
#include "druse/c/document.h"

/// The times of the passes that share a label.
typedef struct druse_pass_time {
  size_t struct_size;
  const char* label;  ///< Valid until the timers or the report are released.
  uint64_t samples;
  double median_ms;
  double mean_ms;
  double p90_ms;
  double p99_ms;
  double max_ms;
  uint64_t below_resolution;  ///< True if most samples were shorter than one step of the timer.
} druse_pass_time;

/// Times passes without stalling. Readings come back a few frames late. In each frame call begin_frame, then
/// add_pass before opening each pass, resolve after the last, and end_frame after the submit.
typedef struct druse_timers {
  uint64_t id;
} druse_timers;

typedef struct druse_timer_options {
  size_t struct_size;
  uint32_t max_passes;   ///< In one frame. 64 by default.
  uint32_t ring_frames;  ///< Frames that may be in flight before a sample is skipped. 16 by default.
  double max_sample_ms;  ///< Longer readings are rejected. 200 by default, which software drivers can pass.
} druse_timer_options;

/// What a pass descriptor's `timestampWrites` needs. Leave that out if `query_set` is null, as it is on a
/// device without `timestamp-query` and in a frame that is skipped.
typedef struct druse_timestamp_writes {
  WGPUQuerySet query_set;
  uint32_t begin_index;
  uint32_t end_index;
} druse_timestamp_writes;

DRUSE_API druse_status druse_timers_create(druse_device device, const druse_timer_options* options,
                                           druse_timers* timers);
DRUSE_API void druse_timers_release(druse_timers timers);

DRUSE_API druse_status druse_timers_begin_frame(druse_timers timers);
DRUSE_API druse_status druse_timers_add_pass(druse_timers timers, const char* label,
                                             druse_timestamp_writes* writes);
DRUSE_API druse_status druse_timers_resolve(druse_timers timers, WGPUCommandEncoder encoder);
DRUSE_API druse_status druse_timers_end_frame(druse_timers timers);
/// Waits for the readings in flight.
DRUSE_API druse_status druse_timers_flush(druse_timers timers);

typedef struct druse_timers_info {
  size_t struct_size;
  size_t passes;              ///< The labels that have been timed lately.
  double frame_median_ms;     ///< From the beginning of a frame's first pass to the end of its last.
  uint64_t skipped_frames;    ///< Not timed, so as not to stall, or because their readings were lost.
  uint64_t untimed_passes;    ///< Those beyond `max_passes`.
  uint64_t rejected_samples;  ///< Negative, or beyond `max_sample_ms`.
} druse_timers_info;

DRUSE_API druse_status druse_timers_get_info(druse_timers timers, druse_timers_info* info);
/// The costliest comes first.
DRUSE_API druse_status druse_timers_get_pass(druse_timers timers, size_t index, druse_pass_time* pass);

/// What changes from one measured frame to the next.
typedef uint32_t druse_workload;
enum {
  DRUSE_WORKLOAD_REDRAW = 0,  ///< Nothing, but every cached pixel is discarded.
  DRUSE_WORKLOAD_PAN = 1,
  DRUSE_WORKLOAD_ZOOM = 2,
  DRUSE_WORKLOAD_DRAG = 3,     ///< One shape moves.
  DRUSE_WORKLOAD_ANIMATE = 4,  ///< Every tenth shape gets a new transform and colour.
};

typedef struct druse_profile_options {
  size_t struct_size;
  const char* name;  ///< What reports call the document.
  /// The time to measure for. The default is that of 600 frames, but from 4 s to 60 s. Slow frames overrun
  /// it.
  double budget_ms;
  druse_deadline deadline;
  druse_workload workload;
  druse_bool no_elements;  ///< Leave out the search for costly elements.
} druse_profile_options;

typedef struct druse_report {
  uint64_t id;
} druse_report;

/// Measures frames of the document, fitted into this size, and leaves it as it was. With DRUSE_NO_DEVICE they
/// are those of the CPU back end.
DRUSE_API druse_status druse_profile_document(druse_device device, druse_document document, uint32_t width_px,
                                              uint32_t height_px, const druse_profile_options* options,
                                              druse_report* report);
DRUSE_API void druse_report_release(druse_report report);

/// Its strings are valid until the report is released.
typedef struct druse_report_info {
  size_t struct_size;
  double real_load_ms;  ///< The median wall time of a frame.
  const char* timers;   ///< "trusted", "coarse", "untrusted" or "unsupported".
  const char* bound;    ///< "fill", "overdraw", "geometry", "submission" or "unclear".
  size_t passes;
  size_t elements;
} druse_report_info;

/// What hiding an element saves, with its 95% interval. Its strings are valid until the report is released.
typedef struct druse_element_cost {
  size_t struct_size;
  const char* selector;  ///< Finds this element alone.
  double cost_ms;
  double low_ms;
  double high_ms;
  uint32_t line;
  druse_bool significant;
} druse_element_cost;

DRUSE_API druse_status druse_report_get_info(druse_report report, druse_report_info* info);
/// Passes and elements come costliest first.
DRUSE_API druse_status druse_report_get_pass(druse_report report, size_t index, druse_pass_time* pass);
DRUSE_API druse_status druse_report_get_element(druse_report report, size_t index,
                                                druse_element_cost* element);

typedef uint32_t druse_report_format;
enum {
  DRUSE_REPORT_TEXT = 0,
  DRUSE_REPORT_JSON = 1,
  DRUSE_REPORT_HTML = 2,
  DRUSE_REPORT_TRACE = 3,  ///< Chrome's trace event format.
};

/// The whole report, as `druse profile` writes it.
DRUSE_API druse_status druse_report_to_text(druse_report report, druse_report_format format,
                                            druse_buffer* text);
