/// Profiling frames of your own, on any graphics API. docs/profiling.md describes the experiments.
#pragma once

#include "druse/c/profile.h"

/// Turns some part of the frame on and off. All of an array must have the same `struct_size`.
typedef struct druse_switch {
  size_t struct_size;
  const char* label;
  void* user_data;
  void (*set)(void* user_data, druse_bool on);
  void (*restore)(void* user_data);  ///< Only needed if on is not the normal state.
} druse_switch;

/// A frame to measure. `frame` and `read_pixel` are required, and each of the rest lets the profiler find out
/// more. Callbacks run on the caller's thread, and only during the call that was given them. Whatever they
/// were told to change, they are told to change back, also when the call fails.
typedef struct druse_subject {
  size_t struct_size;
  void* user_data;
  /// Records and submits one frame, and does not wait for it. Any status but DRUSE_OK, from this or the next,
  /// ends the call with DRUSE_ERROR_CANCELLED.
  druse_status (*frame)(void* user_data);
  /// Waits for all frames by reading one pixel of the last.
  druse_status (*read_pixel)(void* user_data);

  /// Both are switched off meanwhile, since a frame that skips or shrinks its work hides its cost.
  void (*set_idle_skipping)(void* user_data, druse_bool on);
  void (*set_dynamic_resolution)(void* user_data, druse_bool on);
  /// Told before each loop how many frames will follow its untimed first, so that animation can rewind.
  void (*start_loop)(void* user_data, uint32_t frames);

  /// Those that `frame` uses. Their earlier readings are forgotten, and their warnings go into the report.
  druse_timers timers;
  /// A switch for each pass, under the pass's label. They rank the passes if the timers cannot.
  const druse_switch* stages;
  size_t stage_count;
  /// Fills in running totals, in a struct that is zeroed and sized. Reports call `creates` "other_creates".
  void (*counters)(void* user_data, druse_counters* totals);
  /// More wasted work that was seen, as a list that ends in null. It is copied at once.
  const char* const* (*warnings)(void* user_data);

  /// Draws the same picture with this many times the width and height.
  void (*set_scale)(void* user_data, double scale);
  /// Draws this share of the items (shapes, labels, particles), spread evenly. Backdrops stay.
  void (*set_density)(void* user_data, double density);
  /// Draws the same items with this many times the draw calls.
  void (*set_draw_factor)(void* user_data, uint32_t factor);
  /// How many items cover a covered pixel, on average, if that is known.
  double layers_per_pixel;
  /// The density to try, 0.25 by default. Point to 0 if no share of the items stands for the rest.
  const double* sparse_density;
  /// The scales at which the timers' total must follow the real load. By default there is one, 1.5.
  const double* trust_scales;
  size_t trust_scale_count;
  druse_bool outlines_cost_by_length;  ///< As they do when shaders fill paths.
  druse_bool draw_calls_are_fixed;     ///< They are the same for any number of items.

  /// For frames that are drawn elsewhere, in place of `frame`, `read_pixel`, `start_loop` and `timers`. It
  /// draws once and reads a pixel, then times `frames` back to back and another read. It gives the wall time
  /// of one frame, and the part of that spent recording and submitting.
  druse_status (*run_loop)(void* user_data, uint32_t frames, double* load_ms, double* cpu_ms);
  /// Milliseconds since any fixed moment. The default is the steady clock.
  double (*clock_ms)(void* user_data);
  /// Told what is being measured before each loop.
  void (*progress)(void* user_data, const char* activity);
} druse_subject;

typedef struct druse_subject_options {
  size_t struct_size;
  double budget_ms;  ///< The time to measure for, 10 s by default. Slow frames overrun it.
  druse_deadline deadline;
  uint32_t frames_per_loop;  ///< 40 by default, or fewer if those would not fit the budget.
  druse_bool no_diagnosis;

  /// What the report says was measured. A baseline must have the same workload, and its times are compared
  /// only for the same adapter and size.
  const char* name;
  const char* workload;
  const char* adapter;  ///< By default that of the subject's timers.
  uint32_t width_px;
  uint32_t height_px;
} druse_subject_options;

/// Warms up, and runs every experiment that the subject allows.
DRUSE_API druse_status druse_profile_subject(const druse_subject* subject,
                                             const druse_subject_options* options, druse_report* report);

/// The real load with a switch on, less that with it off, with its 95% interval.
typedef struct druse_cost {
  size_t struct_size;
  double cost_ms;
  double low_ms;
  double high_ms;
  uint32_t pairs;          ///< Of loops.
  druse_bool significant;  ///< The interval excludes zero.
} druse_cost;

/// Warms up, and measures `count` switches into as many `costs`, in the same order. Only the first of those
/// needs its `struct_size`. Of many switches, up to 8 of the costliest are measured afresh, with intervals
/// that hold together, and only they can be significant.
DRUSE_API druse_status druse_ablate(const druse_subject* subject, const druse_switch* switches, size_t count,
                                    const druse_subject_options* options, druse_cost* costs);
