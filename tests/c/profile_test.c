#include <math.h>
#include <string.h>

#include "rig.h"

static druse_timers create_timers(uint32_t max_passes) {
  druse_timers timers;
  OK(druse_timers_create(device, SIZED(druse_timer_options, .max_passes = max_passes, .max_sample_ms = 1e6),
                         &timers));
  return timers;
}

static druse_timers_info flushed(druse_timers timers) {
  druse_timers_info info = EMPTY(druse_timers_info);
  OK(druse_timers_flush(timers));
  OK(druse_timers_get_info(timers, &info));
  return info;
}

static uint64_t samples_of(druse_timers timers, const char* label) {
  for (size_t i = 0; i < flushed(timers).passes; ++i) {
    druse_pass_time pass = EMPTY(druse_pass_time);
    OK(druse_timers_get_pass(timers, i, &pass));
    CHECK(pass.median_ms >= 0 && pass.median_ms <= pass.max_ms);
    if (strcmp(pass.label, label) == 0) return pass.samples;
  }
  return 0;
}

static void the_passes_of_a_plain_program_are_timed_with_no_submit_of_druses(void) {
  const druse_timers timers = create_timers(2);
  WGPUTexture texture = create_texture(WGPUTextureUsage_RenderAttachment);
  const char* labels[] = {"land", "roads", "one too many"};
  work_done();
  for (int frame = 0; frame < 5; ++frame) {
    OK(druse_timers_begin_frame(timers));
    WGPUCommandEncoder encoder = begin_commands();
    for (size_t i = 0; i < COUNT(labels); ++i) {
      druse_timestamp_writes writes;
      OK(druse_timers_add_pass(timers, labels[i], &writes));
      CHECK((writes.query_set != NULL) == (i < 2));
      clear_texture(encoder, texture, (WGPUColor){0}, &writes);
    }
    OK(druse_timers_resolve(timers, encoder));
    submit(encoder);
    OK(druse_timers_end_frame(timers));
  }
  CHECK(work_done().submits == 0);
  const druse_timers_info info = flushed(timers);
  CHECK(info.passes == 2 && info.untimed_passes == 5 && info.skipped_frames == 0 &&
        info.rejected_samples == 0);
  CHECK(samples_of(timers, "land") == 5 && samples_of(timers, "roads") == 5);
  REFUSED(druse_timers_get_pass(timers, 2, &EMPTY(druse_pass_time)), "index 2 is not below 2");
  wgpuTextureRelease(texture);
  druse_timers_release(timers);
}

static void timers_take_calls_out_of_order_and_refuse_absurd_sizes(void) {
  druse_timers timers = create_timers(0);
  druse_timestamp_writes writes;
  WGPUCommandEncoder encoder = begin_commands();
  OK(druse_timers_add_pass(timers, "early", &writes));
  CHECK(writes.query_set == NULL);
  OK(druse_timers_resolve(timers, encoder));
  OK(druse_timers_end_frame(timers));
  CHECK(flushed(timers).passes == 0);

  WGPUTexture texture = create_texture(WGPUTextureUsage_RenderAttachment);
  OK(druse_timers_begin_frame(timers));
  OK(druse_timers_add_pass(timers, "orphan", &writes));
  clear_texture(encoder, texture, (WGPUColor){0}, &writes);
  OK(druse_timers_resolve(timers, encoder));
  druse_timers_release(timers);
  submit(encoder);
  wgpuTextureRelease(texture);

  REFUSED(druse_timers_create(device, SIZED(druse_timer_options, .max_passes = UINT32_MAX), &timers),
          "max_passes");
  REFUSED(druse_timers_create(device, SIZED(druse_timer_options, .ring_frames = UINT32_MAX), &timers),
          "ring_frames");
}

static void recorded_frames_and_graphs_are_timed_by_stage(void) {
  const druse_timers timers = create_timers(0);
  const druse_document document = parse(HALVES, NULL);
  druse_target target;
  OK(druse_target_create(device, kWidth, kHeight, &target));
  OK(druse_renderer_render(renderer, document, NULL, target, NULL));
  for (int frame = 0; frame < 3; ++frame) {
    OK(druse_target_invalidate(target));
    OK(druse_timers_begin_frame(timers));
    WGPUCommandEncoder encoder = begin_commands();
    OK(druse_renderer_record(renderer, document, NULL, target, encoder, timers, NULL));
    OK(druse_timers_resolve(timers, encoder));
    submit(encoder);
    OK(druse_renderer_submitted(renderer));
    OK(druse_timers_end_frame(timers));
  }
  CHECK(samples_of(timers, "shade") == 3);

  druse_graph graph;
  druse_node shader;
  OK(druse_graph_create(device, kWidth, kHeight, NULL, &graph));
  OK(druse_graph_add_shader(graph, "@fragment fn main() -> @location(0) vec4f { return vec4f(clock.time); }",
                            NULL, 0, SIZED(druse_shader_options, .name = "pulse"), &shader));
  OK(druse_graph_set_output(graph, shader));
  for (int frame = 0; frame < 2; ++frame) OK(druse_graph_render(graph, frame, timers));
  CHECK(samples_of(timers, "pulse") == 2);
  Picture drawn;
  OK(druse_graph_read(graph, drawn.bytes, sizeof drawn));
  CHECK(at(drawn, 0, 0) == WHITE);
  druse_graph_release(graph);
  druse_target_release(target);
  druse_document_release(document);
  druse_timers_release(timers);
}

/// A frame of stages, as a subject.
typedef struct StagedFrame {
  druse_timers timers;
  druse_stage stages[3];
  int passes_filled;
} StagedFrame;

static void fill_render_pass(void* frame, WGPURenderPassEncoder pass) {
  ((StagedFrame*)frame)->passes_filled += pass != NULL;
}

static void fill_compute_pass(void* frame, WGPUComputePassEncoder pass) {
  ((StagedFrame*)frame)->passes_filled += pass != NULL;
}

static druse_status draw_stages(void* user_data) {
  const StagedFrame* frame = user_data;
  OK(druse_timers_begin_frame(frame->timers));
  WGPUCommandEncoder encoder = begin_commands();
  OK(druse_timers_record(frame->timers, encoder, frame->stages, COUNT(frame->stages)));
  OK(druse_timers_resolve(frame->timers, encoder));
  submit(encoder);
  return druse_timers_end_frame(frame->timers);
}

static druse_status wait_for_stages(void* frame) { return druse_timers_flush(((StagedFrame*)frame)->timers); }

static void stages_are_timed_and_clearing_an_unread_target_is_warned_of(void) {
  WGPUTexture texture = create_texture(WGPUTextureUsage_RenderAttachment);
  const WGPURenderPassColorAttachment color = {.view = wgpuTextureCreateView(texture, NULL),
                                               .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                               .loadOp = WGPULoadOp_Clear,
                                               .storeOp = WGPUStoreOp_Store};
  StagedFrame frame = {.timers = create_timers(0)};
  frame.stages[0] = frame.stages[2] =
      *SIZED(druse_stage, .label = "lines", .colors = &color, .color_count = 1, .user_data = &frame,
             .render = fill_render_pass);
  frame.stages[1] = *SIZED(druse_stage, .label = "blur", .reads = &color.view, .read_count = 1,
                           .user_data = &frame, .compute = fill_compute_pass);
  frame.stages[2].label = "labels";
  OK(draw_stages(&frame));
  CHECK(frame.passes_filled == 3 && samples_of(frame.timers, "blur") == 1 &&
        !flushed(frame.timers).warnings[0]);

  frame.stages[1].disabled = 1;
  OK(druse_timers_check_stages(frame.timers, frame.stages, 3));
  CHECK(strstr(flushed(frame.timers).warnings[0], "\"labels\" clears a target that \"lines\" drew") != NULL);
  druse_report report;
  OK(druse_profile_subject(SIZED(druse_subject, .user_data = &frame, .frame = draw_stages,
                                 .read_pixel = wait_for_stages, .timers = frame.timers),
                           SIZED(druse_subject_options, .budget_ms = 20), &report));
  druse_report_info info = EMPTY(druse_report_info);
  OK(druse_report_get_info(report, &info));
  CHECK(info.passes == 2 && strstr(info.warnings[0], "clears a target") != NULL && info.warnings[1] == NULL);

  frame.stages[0].color_count = 0;
  REFUSED(druse_timers_check_stages(frame.timers, frame.stages, 3), "`render` and attachments");
  druse_report_release(report);
  druse_timers_release(frame.timers);
  wgpuTextureViewRelease(color.view);
  wgpuTextureRelease(texture);
}

static int report_has(druse_report report, druse_report_format format, const char* words) {
  druse_buffer text;
  OK(druse_report_to_text(report, format, &text));
  const int found = strstr(text.data, words) != NULL;
  druse_buffer_free(&text);
  return found;
}

static void a_documents_profile_names_passes_and_elements(void) {
  const druse_document document = parse(HALVES, NULL);
  druse_report report;
  OK(druse_profile_document(
      device, document, 16, 8,
      SIZED(druse_profile_options, .name = "<halves>", .budget_ms = 100, .workload = DRUSE_WORKLOAD_PAN),
      &report));
  CHECK(at(snapshot(document), 19, 0) == RED && at(snapshot(document), 20, 0) == BLUE);
  druse_report_info info = EMPTY(druse_report_info);
  OK(druse_report_get_info(report, &info));
  CHECK(info.real_load_ms > 0 && report_has(report, DRUSE_REPORT_JSON, info.timers) &&
        report_has(report, DRUSE_REPORT_JSON, info.bound));
  for (size_t i = 0; i < info.passes; ++i) {
    druse_pass_time pass = EMPTY(druse_pass_time);
    OK(druse_report_get_pass(report, i, &pass));
    CHECK(pass.samples != 0 && report_has(report, DRUSE_REPORT_JSON, pass.label));
  }
  druse_element_cost element = EMPTY(druse_element_cost);
  OK(druse_report_get_element(report, 0, &element));
  CHECK(element.line == 1 && element.low_ms <= element.high_ms && find(document, element.selector).id != 0);
  REFUSED(druse_report_get_element(report, info.elements, &element), "is not below");

  CHECK(report_has(report, DRUSE_REPORT_TEXT, "Real load") &&
        report_has(report, DRUSE_REPORT_JSON, "\"pan\""));
  CHECK(report_has(report, DRUSE_REPORT_HTML, "&lt;halves&gt;") &&
        report_has(report, DRUSE_REPORT_TRACE, "traceEvents"));
  druse_report_release(report);

  druse_deadline deadline;
  OK(druse_deadline_create(INFINITY, &deadline));
  OK(druse_deadline_cancel(deadline));
  FAILS(druse_profile_document(device, document, 16, 8, SIZED(druse_profile_options, .deadline = deadline),
                               &report),
        DRUSE_ERROR_CANCELLED, "cancelled");
  REFUSED(druse_profile_document(device, document, 0, 0, NULL, &report), "");
  druse_deadline_release(deadline);
  druse_document_release(document);
}

static void a_refused_driver_is_timed_but_not_drawn_on(void) {
  const druse_device usual = device;
  WGPUDevice usual_host = host_device;
  if (!open_host_device(/*old_lavapipe=*/1)) return;
  the_passes_of_a_plain_program_are_timed_with_no_submit_of_druses();

  druse_renderer refused;
  OK(druse_renderer_create(device, NULL, &refused));
  const druse_document document = parse(HALVES, NULL);
  Picture drawn;
  FAILS(druse_snapshot_to_pixels(refused, document, NULL, drawn.bytes, sizeof drawn), DRUSE_ERROR_NO_ADAPTER,
        "is refused: old lavapipe");
  druse_document_release(document);
  druse_renderer_release(refused);
  druse_device_release(device);
  wgpuDeviceRelease(host_device);
  device = usual;
  host_device = usual_host;
}

const Test profile_tests[] = {TEST(the_passes_of_a_plain_program_are_timed_with_no_submit_of_druses),
                              TEST(timers_take_calls_out_of_order_and_refuse_absurd_sizes),
                              TEST(recorded_frames_and_graphs_are_timed_by_stage),
                              TEST(stages_are_timed_and_clearing_an_unread_target_is_warned_of),
                              TEST(a_documents_profile_names_passes_and_elements),
                              TEST(a_refused_driver_is_timed_but_not_drawn_on),
                              {0}};
