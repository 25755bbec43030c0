// The C API with no device, in a program that has no WebGPU header.
#include "checks.h"

enum { kWidth = 40, kHeight = 20, kRowBytes = 4 * kWidth + 8 };

static druse_document document;
static druse_renderer renderer;

static void a_renderer_says_what_draws(void) {
  druse_renderer_info info = {.struct_size = sizeof info};
  OK(druse_renderer_get_info(renderer, &info));
  CHECK(info.backend == DRUSE_BACKEND_CPU && info.threads == 3 && strstr(info.adapter, "3 threads") != NULL);

  druse_renderer other;
  druse_set_thread_limit(1);
  OK(druse_renderer_create(DRUSE_NO_DEVICE, NULL, &other));
  druse_set_thread_limit(0);
  OK(druse_renderer_get_info(other, &info));
  CHECK(info.backend == DRUSE_BACKEND_CPU && info.threads == 1);
  druse_renderer_release(other);
  REFUSED(druse_renderer_create(DRUSE_NO_DEVICE, SIZED(druse_renderer_options, .backend = DRUSE_BACKEND_SLUG),
                                &other),
          "needs a device");
}

static void frames_land_in_the_callers_pixels(void) {
  uint8_t pixels[kHeight][kRowBytes];
  memset(pixels, 9, sizeof pixels);
  druse_target target;
  REFUSED(druse_target_adopt_pixels(NULL, sizeof pixels, kWidth, kHeight, 0, &target), "pixels is null");
  REFUSED(druse_target_adopt_pixels((uint8_t*)pixels, kRowBytes, kWidth, kHeight, 0, &target), "");
  OK(druse_target_adopt_pixels((uint8_t*)pixels, sizeof pixels, kWidth, kHeight, kRowBytes, &target));
  druse_frame frame = {.struct_size = sizeof frame};
  OK(druse_renderer_render(renderer, document, NULL, target, &frame));
  CHECK(frame.drawn && memcmp(pixels[19], "\x66\0\0\x66", 4) == 0);
  CHECK(memcmp(&pixels[19][4 * kWidth - 4], "\0\0\0\0\x09", 5) == 0);
  OK(druse_renderer_render(renderer, document, NULL, target, &frame));
  CHECK(!frame.drawn);
  druse_counters counters = {.struct_size = sizeof counters};
  OK(druse_renderer_get_counters(renderer, &counters));
  CHECK(counters.path_encodes == 1 && counters.creates == 0);

  WGPUTexture texture;
  REFUSED(druse_target_get_texture(target, &texture), "in ordinary memory");
  druse_target_release(target);
}

static void a_target_of_its_own_shows_its_pixels_and_reads_as_a_snapshot_does(void) {
  druse_target target;
  OK(druse_target_create(DRUSE_NO_DEVICE, kWidth, kHeight, &target));
  OK(druse_renderer_render(renderer, document, NULL, target, NULL));
  uint8_t* pixels;
  size_t row_bytes;
  OK(druse_target_get_pixels(target, &pixels, &row_bytes));
  CHECK(memcmp(pixels + 19 * row_bytes, "\x66\0\0\x66", 4) == 0);

  uint8_t read[4 * kWidth * kHeight], snapshot[sizeof read];
  OK(druse_target_read(target, read, sizeof read));
  OK(druse_snapshot_to_pixels(renderer, document, NULL, snapshot, sizeof snapshot));
  CHECK(memcmp(read, "\xff\0\0\x66", 4) == 0 && memcmp(read, snapshot, sizeof read) == 0);
  druse_target_release(target);
}

static void the_limit_on_memory_names_its_option(void) {
  druse_renderer small;
  OK(druse_renderer_create(DRUSE_NO_DEVICE, SIZED(druse_renderer_options, .max_memory_bytes = 1000), &small));
  druse_buffer png;
  FAILS(druse_snapshot_to_png(small, document, SIZED(druse_snapshot_options, .width_px = 999), &png),
        DRUSE_ERROR_LIMIT, "druse_renderer_options.max_memory_bytes");
  druse_renderer_release(small);
}

static void a_profile_is_of_the_cpu(void) {
  druse_report report;
  OK(druse_profile_document(DRUSE_NO_DEVICE, document, 32, 32,
                            SIZED(druse_profile_options, .budget_ms = 20, .no_elements = 1), &report));
  druse_buffer text;
  OK(druse_report_to_text(report, DRUSE_REPORT_TEXT, &text));
  CHECK(strstr(text.data, "shade") && strstr(text.data, "wall clock") && !strstr(text.data, "GPU"));
  druse_buffer_free(&text);
  druse_report_release(report);
}

static void a_graph_filters_a_document_and_refuses_a_shader(void) {
  druse_graph graph;
  OK(druse_graph_create(DRUSE_NO_DEVICE, kWidth, kHeight, SIZED(druse_graph_options, .threads = 2), &graph));
  druse_node node;
  OK(druse_graph_add_document(graph, document, NULL, &node));
  OK(druse_graph_add_filter(graph, "invert(1)", node, NULL, &node));
  OK(druse_graph_set_output(graph, node));
  OK(druse_graph_render(graph, 0, (druse_timers){0}));
  uint8_t pixels[4 * kWidth * kHeight];
  OK(druse_graph_read(graph, pixels, sizeof pixels));
  CHECK(memcmp(pixels, "\0\xff\xff\x66", 4) == 0 && pixels[sizeof pixels - 1] == 0);

  WGPUTexture texture;
  REFUSED(druse_graph_get_texture(graph, &texture), "no device");
  OK(druse_graph_add_shader(graph, "@fragment fn main() {}", NULL, 0, NULL, &node));
  OK(druse_graph_set_output(graph, node));
  FAILS(druse_graph_compile(graph), DRUSE_ERROR_UNSUPPORTED, "WGSL needs a device");
  druse_graph_release(graph);
  FAILS(druse_graph_create(DRUSE_NO_DEVICE, 999, 999, SIZED(druse_graph_options, .max_memory_bytes = 9999),
                           &graph),
        DRUSE_ERROR_LIMIT, "druse_graph_options.max_memory_bytes");
}

int main(void) {
  const char svg[] =
      "<svg width='40' height='20'><rect width='20' height='20' fill='red' fill-opacity='.4'/></svg>";
  OK(druse_document_parse(svg, strlen(svg), NULL, NULL, &document));
  OK(druse_renderer_create(
      DRUSE_NO_DEVICE, SIZED(druse_renderer_options, .backend = DRUSE_BACKEND_CPU, .threads = 3), &renderer));
  a_renderer_says_what_draws();
  frames_land_in_the_callers_pixels();
  a_target_of_its_own_shows_its_pixels_and_reads_as_a_snapshot_does();
  the_limit_on_memory_names_its_option();
  a_profile_is_of_the_cpu();
  a_graph_filters_a_document_and_refuses_a_shader();
  druse_renderer_release(renderer);
  druse_document_release(document);
  return 0;
}
