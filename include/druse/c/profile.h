/// Timing the passes of any WebGPU program, and finding what makes a document slow. See docs/profiling.md.
#pragma once

#include "druse/c/device.h"
#include "druse/c/document.h"

#ifndef WEBGPU_H_
typedef struct WGPUComputePassEncoderImpl* WGPUComputePassEncoder;
typedef struct WGPURenderPassEncoderImpl* WGPURenderPassEncoder;
#endif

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

  // These are 0 except in a report.
  double low_ms;  ///< The median's 95% interval.
  double high_ms;
  uint32_t index;          ///< Its place in the frame, from 0.
  druse_bool significant;  ///< It was ranked by ablation, and its interval excludes zero.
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

/// One pass of a frame. Give it `render` and attachments, or `compute`. All of an array must have the same
/// `struct_size`.
typedef struct druse_stage {
  size_t struct_size;
  const char* label;
  const struct WGPURenderPassColorAttachment* colors;
  size_t color_count;
  const struct WGPURenderPassDepthStencilAttachment* depth_stencil;
  /// The views that it samples or loads, so that clearing one that nothing has read can be warned of.
  const WGPUTextureView* reads;
  size_t read_count;
  void* user_data;
  void (*render)(void* user_data, WGPURenderPassEncoder pass);
  void (*compute)(void* user_data, WGPUComputePassEncoder pass);
  uint64_t disabled;
} druse_stage;

/// In place of add_pass: opens a timed pass for each stage, in order, calls the stage to fill it, and ends
/// it.
DRUSE_API druse_status druse_timers_record(druse_timers timers, WGPUCommandEncoder encoder,
                                           const druse_stage* stages, size_t count);
/// For passes that you open yourself: only looks through the stages for what record would warn of.
DRUSE_API druse_status druse_timers_check_stages(druse_timers timers, const druse_stage* stages,
                                                 size_t count);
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
  /// Stages that cleared a target which an earlier one drew and none read, each case once. The list ends in
  /// null, and is valid until this is next asked for.
  const char* const* warnings;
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
  /// The time to measure for. The default is that of 600 to 850 frames, but from 4 s to 60 s. Slow frames
  /// overrun it.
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

/// Its strings and lists are valid until the report is released. The lists end in null.
typedef struct druse_report_info {
  size_t struct_size;
  double real_load_ms;  ///< The median wall time of a frame.
  const char* timers;   ///< "trusted", "coarse", "untrusted" or "unsupported".
  const char* bound;    ///< "fill", "overdraw", "geometry", "submission" or "unclear".
  size_t passes;
  size_t elements;
  size_t shared;
  const char* advice;
  const char* hottest;               ///< Empty if no pass has a measurable cost.
  const char* const* timer_reasons;  ///< Why the timers are not trusted.
  const char* const* warnings;       ///< Wasted work that was seen.
  const char* const* notes;          ///< What limits these results.
  druse_bool ranked_by_ablation;     ///< A pass's times are then what switching it off saves.
  druse_bool spread_evenly;          ///< The elements are many, and none stands out.

  // The real load, divided among its causes.
  double fill_ms;
  double overdraw_ms;
  double geometry_ms;
  double submission_ms;
  double other_ms;
  double undivided_ms;  ///< That of `undivided_causes`, which no experiment told apart.
  const char* const* undivided_causes;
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

/// What taking something from all its users saves. Its strings are valid until the report is released.
typedef struct druse_shared_cost {
  size_t struct_size;
  const char* kind;  ///< "filter", "mask", "clip", "pattern", "marker", "class", "dashing" or "text".
  const char* name;  ///< Such as "#blur" or ".card".
  double cost_ms;
  double low_ms;
  double high_ms;
  uint64_t users;
  uint32_t line;
  druse_bool significant;
} druse_shared_cost;

DRUSE_API druse_status druse_report_get_info(druse_report report, druse_report_info* info);
/// Passes, elements and shared causes come costliest first.
DRUSE_API druse_status druse_report_get_pass(druse_report report, size_t index, druse_pass_time* pass);
DRUSE_API druse_status druse_report_get_element(druse_report report, size_t index,
                                                druse_element_cost* element);
DRUSE_API druse_status druse_report_get_shared(druse_report report, size_t index, druse_shared_cost* shared);

typedef struct druse_comparison {
  uint64_t id;
} druse_comparison;

/// Compares with the text of an earlier DRUSE_REPORT_JSON, which must be of the same workload.
DRUSE_API druse_status druse_report_compare_with_baseline(druse_report report, const char* baseline_json,
                                                          druse_comparison* comparison);
/// There is a regression only if the real load is over the budget by more than its noise.
DRUSE_API druse_status druse_report_compare_with_budget(druse_report report, double budget_ms,
                                                        druse_comparison* comparison);
DRUSE_API void druse_comparison_release(druse_comparison comparison);

/// Its lists end in null, and are valid until the comparison is released.
typedef struct druse_comparison_info {
  size_t struct_size;
  const char* const* regressions;
  const char* const* notes;  ///< What passed, and what was not compared and why.
} druse_comparison_info;

DRUSE_API druse_status druse_comparison_get_info(druse_comparison comparison, druse_comparison_info* info);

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

typedef struct druse_html_options {
  size_t struct_size;
  druse_comparison baseline;  ///< The page then shows the difference from it.
  const void* picture_png;    ///< The frame. A document's report has its own, and ignores this.
  size_t picture_size;
} druse_html_options;

/// As DRUSE_REPORT_HTML, with more to show.
DRUSE_API druse_status druse_report_to_html(druse_report report, const druse_html_options* options,
                                            druse_buffer* html);
