// Frames of the caller's own, on a simulated clock and no graphics API.
#include "checks.h"

/// A backdrop under sprites that pile up.
typedef struct Model {
  double now_ms, queued_ms, scale, density;
  druse_bool backdrop, sprites, idle_skipping;
  uint64_t draw_calls, draws_a_frame;
  int fails_when_sparse;
} Model;

static Model model;

static druse_status frame(void* user_data) {
  Model* own = user_data;
  CHECK(!own->idle_skipping);
  own->queued_ms += own->scale * own->scale * (0.5 * own->backdrop + 8 * own->density * own->sprites);
  own->draw_calls += own->draws_a_frame;
  return own->fails_when_sparse && own->density < 1 ? DRUSE_ERROR_GPU : DRUSE_OK;
}

static druse_status read_pixel(void* user_data) {
  Model* own = user_data;
  own->now_ms += own->queued_ms;
  own->queued_ms = 0;
  return DRUSE_OK;
}

static double clock_ms(void* own) { return ((Model*)own)->now_ms; }
static void set_scale(void* own, double scale) { ((Model*)own)->scale = scale; }
static void set_density(void* own, double density) { ((Model*)own)->density = density; }
static void set_idle_skipping(void* own, druse_bool on) { ((Model*)own)->idle_skipping = on; }
static void count(void* own, druse_counters* totals) { totals->draw_calls = ((Model*)own)->draw_calls; }
static void set_flag(void* flag, druse_bool on) { *(druse_bool*)flag = on; }

static const char* const* warnings(void* own) {
  static const char* const list[] = {"<waste>", NULL};
  (void)own;
  return list;
}

static const druse_switch kStages[] = {{sizeof(druse_switch), "backdrop", &model.backdrop, set_flag, NULL},
                                       {sizeof(druse_switch), "sprites", &model.sprites, set_flag, NULL}};

static druse_subject fresh_subject(void) {
  model =
      (Model){.scale = 1, .density = 1, .backdrop = 1, .sprites = 1, .idle_skipping = 1, .draws_a_frame = 2};
  return *SIZED(druse_subject, .user_data = &model, .frame = frame, .read_pixel = read_pixel,
                .clock_ms = clock_ms, .set_idle_skipping = set_idle_skipping, .set_scale = set_scale,
                .set_density = set_density, .stages = kStages, .stage_count = 2, .counters = count,
                .warnings = warnings);
}

static int is_restored(void) {
  return model.scale == 1 && model.density == 1 && model.backdrop && model.sprites && model.idle_skipping;
}

static druse_report profile(const druse_subject* subject, druse_report_info* info) {
  druse_report report;
  OK(druse_profile_subject(subject, SIZED(druse_subject_options, .name = "<map>"), &report));
  info->struct_size = sizeof *info;
  OK(druse_report_get_info(report, info));
  CHECK(is_restored());
  return report;
}

static void overdraw_is_named_only_if_the_density_can_vary(void) {
  druse_subject subject = fresh_subject();
  druse_report_info info;
  druse_report report = profile(&subject, &info);
  CHECK(strcmp(info.bound, "overdraw") == 0 && strcmp(info.hottest, "sprites") == 0 &&
        info.ranked_by_ablation);
  CHECK(strcmp(info.warnings[0], "<waste>") == 0 && info.warnings[1] == NULL && info.overdraw_ms > 7.9);
  druse_pass_time* pass = SIZED(druse_pass_time, .label = NULL);
  OK(druse_report_get_pass(report, 0, pass));
  CHECK(pass->index == 1 && pass->significant && pass->low_ms == 8);
  REFUSED(druse_report_get_shared(report, 0, SIZED(druse_shared_cost, .kind = NULL)), "is not below 0");
  druse_report_release(report);

  subject.set_density = NULL;
  report = profile(&subject, &info);
  CHECK(strcmp(info.bound, "unclear") == 0 && strcmp(info.undivided_causes[1], "overdraw") == 0);
  druse_report_release(report);
}

static void switches_are_ablated_in_their_order(void) {
  const druse_subject subject = fresh_subject();
  druse_cost costs[2] = {{.struct_size = sizeof(druse_cost)}};
  OK(druse_ablate(&subject, kStages, 2, NULL, costs));
  CHECK(costs[0].cost_ms == 0.5 && costs[1].cost_ms == 8 && costs[1].significant && is_restored());
  REFUSED(druse_ablate(&subject, SIZED(druse_switch, .label = "unset"), 1, NULL, costs),
          "switches->set is null");
}

static void a_regression_from_a_baseline_is_listed_and_shown(void) {
  const druse_subject subject = fresh_subject();
  druse_report_info info;
  const druse_report before = profile(&subject, &info);
  model.draws_a_frame = 3;
  const druse_report after = profile(&subject, &info);
  druse_buffer json, html;
  druse_comparison comparison;
  druse_comparison_info* found = SIZED(druse_comparison_info, .notes = NULL);
  OK(druse_report_to_text(before, DRUSE_REPORT_JSON, &json));
  FAILS(druse_report_compare_with_baseline(after, "{", &comparison), DRUSE_ERROR_PARSE, "JSON");
  OK(druse_report_compare_with_baseline(after, json.data, &comparison));
  OK(druse_comparison_get_info(comparison, found));
  CHECK(strcmp(found->regressions[0], "draw_calls rose from 2 to 3 a frame") == 0 && !found->regressions[1]);
  OK(druse_report_to_html(
      after, SIZED(druse_html_options, .baseline = comparison, .picture_png = "PNG", .picture_size = 3),
      &html));
  CHECK(strstr(html.data, "&lt;map&gt;") && strstr(html.data, "2 → 3") && strstr(html.data, "base64,UE5H"));
  druse_comparison_release(comparison);

  OK(druse_report_compare_with_budget(after, 8, &comparison));
  OK(druse_comparison_get_info(comparison, found));
  CHECK(strstr(found->regressions[0], "over the budget") != NULL);
  druse_comparison_release(comparison);
  druse_buffer_free(&json);
  druse_buffer_free(&html);
  druse_report_release(before);
  druse_report_release(after);
}

static void a_failed_frame_or_a_wrong_subject_leaves_no_change(void) {
  druse_subject subject = fresh_subject();
  druse_report report;
  model.fails_when_sparse = 1;
  FAILS(druse_profile_subject(&subject, NULL, &report), DRUSE_ERROR_CANCELLED, "subject->frame returned 7");
  CHECK(report.id == 0 && is_restored());
  model.draws_a_frame = UINT64_MAX;
  REFUSED(druse_profile_subject(&subject, NULL, &report), "running totals");
  subject.sparse_density = &(double){1};
  REFUSED(druse_profile_subject(&subject, NULL, &report), "sparse_density");
  subject.read_pixel = NULL;
  REFUSED(druse_profile_subject(&subject, NULL, &report), "subject->read_pixel is null");
  REFUSED(druse_profile_subject(NULL, NULL, &report), "subject is null");
  CHECK(is_restored());
}

int main(void) {
  overdraw_is_named_only_if_the_density_can_vary();
  switches_are_ablated_in_their_order();
  a_regression_from_a_baseline_is_listed_and_shown();
  a_failed_frame_or_a_wrong_subject_leaves_no_change();
  return 0;
}
