#include <string.h>

#include "rig.h"

#define FRAGMENT(color) \
  "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {\n return " color "; }"
#define INPUT(number) "textureLoad(input" #number ", vec2u(at.xy), 0)"

static druse_graph create_graph(void) {
  druse_graph graph;
  OK(druse_graph_create(device, kWidth, kHeight, NULL, &graph));
  return graph;
}

static Picture next_frame(druse_graph graph) {
  Picture drawn;
  OK(druse_graph_render(graph, 0, (druse_timers){0}));
  OK(druse_graph_read(graph, drawn.bytes, sizeof drawn));
  return drawn;
}

static Picture halves(void) {
  const druse_document document = parse(HALVES, NULL);
  const Picture drawn = snapshot(document);
  druse_document_release(document);
  return drawn;
}

static void a_filtered_document_follows_its_edits_and_its_view(void) {
  const druse_graph graph = create_graph();
  const druse_document document = parse(HALVES, NULL);
  druse_node source, inverted;
  OK(druse_graph_add_document(graph, document, NULL, &source));
  OK(druse_graph_add_filter(graph, "invert(1)", source, NULL, &inverted));
  OK(druse_graph_set_output(graph, inverted));
  CHECK(at(next_frame(graph), 0, 0) == 0x00FFFFFFU && at(next_frame(graph), 20, 0) == 0xFFFF00FFU);

  OK(druse_element_set_attribute(find(document, "#left"), "fill", "lime"));
  CHECK(at(next_frame(graph), 0, 0) == 0xFF00FFFFU);
  OK(druse_graph_set_view(graph, source,
                          SIZED(druse_view, .transform = &(druse_transform){1, 0, 0, 1, -20, 0})));
  CHECK(at(next_frame(graph), 0, 0) == 0xFFFF00FFU && at(next_frame(graph), 20, 0) == CLEAR);
  druse_document_release(document);
  CHECK(at(next_frame(graph), 0, 0) == 0xFFFF00FFU);

  REFUSED(druse_graph_set_view(graph, inverted, NULL), "is not a document");
  REFUSED(druse_graph_add_filter(graph, "sparkle(2)", source, NULL, &inverted), "sparkle");
  OK(druse_graph_remove(graph, source));
  REFUSED(druse_graph_set_view(graph, source, NULL), "is not a document");
  druse_graph_release(graph);
}

static void a_parameter_changes_the_picture_and_creates_nothing(void) {
  const druse_graph graph = create_graph();
  const Picture source = halves();
  druse_node image, shader;
  OK(druse_graph_add_image(graph, kWidth, kHeight, source.bytes, sizeof source, &image));
  OK(druse_graph_add_shader(
      graph, "struct Parameters { added: vec3f }\n" FRAGMENT(INPUT(0) " + vec4f(parameters.added, 0)"),
      &image, 1, NULL, &shader));
  OK(druse_graph_set_output(graph, shader));
  CHECK(at(next_frame(graph), 0, 0) == RED);

  work_done();
  OK(druse_graph_set_parameter(graph, shader, "added", (double[]){0, 0.2, 1}, 3));
  OK(druse_graph_render(graph, 0, (druse_timers){0}));
  OK(druse_graph_render(graph, 0, (druse_timers){0}));
  const druse_counters work = work_done();
  CHECK(work.submits == 1 && work.creates == 0);
  CHECK(at(next_frame(graph), 0, 0) == 0xFF33FFFFU);
  REFUSED(druse_graph_set_parameter(graph, shader, "added", (double[]){1}, 1), "takes 3");
  REFUSED(druse_graph_set_parameter(graph, shader, "absent", (double[]){1}, 1), "it has added");
  druse_graph_release(graph);
}

static void feedback_adds_up_the_frames_of_a_video(void) {
  const druse_graph graph = create_graph();
  druse_node inputs[2], sum;
  OK(druse_graph_add_video(graph, kWidth, kHeight, &inputs[0]));
  OK(druse_graph_add_feedback(graph, &inputs[1]));
  OK(druse_graph_add_shader(graph, FRAGMENT("max(" INPUT(0) ", " INPUT(1) ")"), inputs, 2, NULL, &sum));
  OK(druse_graph_connect(graph, inputs[1], 0, sum));
  OK(druse_graph_set_output(graph, sum));

  Picture frame = halves();
  OK(druse_graph_set_pixels(graph, inputs[0], frame.bytes, sizeof frame));
  CHECK(at(next_frame(graph), 0, 0) == RED);
  memcpy(frame.bytes, (uint8_t[]){0, 255, 0, 255}, 4);
  OK(druse_graph_set_pixels(graph, inputs[0], frame.bytes, sizeof frame));
  CHECK(at(next_frame(graph), 0, 0) == (RED | LIME));
  OK(druse_graph_clear(graph, inputs[1]));
  CHECK(at(next_frame(graph), 0, 0) == LIME);
  REFUSED(druse_graph_set_pixels(graph, inputs[0], frame.bytes, 4), "3200 bytes");
  druse_graph_release(graph);
}

static void a_hosts_textures_are_read_and_swapped(void) {
  const WGPUTextureUsage usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding;
  WGPUTexture first = create_texture(usage), second = create_texture(usage);
  WGPUCommandEncoder encoder = begin_commands();
  clear_texture(encoder, first, (WGPUColor){1, 0, 0, 1}, NULL);
  clear_texture(encoder, second, (WGPUColor){0, 0, 1, 1}, NULL);
  submit(encoder);

  const druse_graph graph = create_graph();
  druse_node node;
  OK(druse_graph_add_texture(graph, first, &node));
  OK(druse_graph_set_output(graph, node));
  CHECK(at(next_frame(graph), 0, 0) == RED);
  OK(druse_graph_set_texture(graph, node, second));
  wgpuTextureRelease(first);
  wgpuTextureRelease(second);
  CHECK(at(next_frame(graph), 0, 0) == BLUE);
  WGPUTexture output;
  OK(druse_graph_get_texture(graph, &output));
  CHECK(wgpuTextureGetWidth(output) == kWidth &&
        wgpuTextureGetFormat(output) == WGPUTextureFormat_RGBA8Unorm);
  druse_graph_release(graph);
}

static void a_shader_that_does_not_compile_is_reported_and_the_old_one_runs_on(void) {
  const druse_graph graph = create_graph();
  druse_node shader;
  OK(druse_graph_add_shader(graph, FRAGMENT("vec4f(0, 1, 0, 1)"), NULL, 0, NULL, &shader));
  OK(druse_graph_set_output(graph, shader));
  CHECK(at(next_frame(graph), 0, 0) == LIME);

  OK(druse_graph_set_shader(graph, shader, FRAGMENT("unknown"), "first.wgsl"));
  CHECK(druse_graph_compile(graph) != DRUSE_OK);
  CHECK(strcmp(druse_last_error()->file, "first.wgsl") == 0 && druse_last_error()->line == 2);

  OK(druse_graph_set_shader(graph, shader, FRAGMENT("unknown"), "second.wgsl"));
  const druse_diagnostic* warning = NULL;
  for (int frame = 0; frame < 100000 && warning == NULL; ++frame) {
    CHECK(at(next_frame(graph), 0, 0) == LIME);
    OK(druse_graph_take_warning(graph, &warning));
  }
  CHECK(warning != NULL && strcmp(warning->file, "second.wgsl") == 0 && warning->line == 2);
  OK(druse_graph_take_warning(graph, &warning));
  CHECK(warning == NULL);
  druse_graph_release(graph);
}

static void too_much_filter_work_names_the_graphs_own_option(void) {
  const druse_document document = parse(
      "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='20'>"
      "<rect width='30' height='10' style='filter: blur(2px)'/></svg>",
      NULL);
  for (int of_document = 0; of_document < 2; ++of_document) {
    druse_graph graph;
    druse_node node;
    OK(druse_graph_create(device, kWidth, kHeight, SIZED(druse_graph_options, .max_filter_work = 1), &graph));
    if (of_document) {
      OK(druse_graph_add_document(graph, document, NULL, &node));
    } else {
      OK(druse_graph_add_video(graph, kWidth, kHeight, &node));
      OK(druse_graph_add_filter(graph, "blur(2px)", node, NULL, &node));
    }
    OK(druse_graph_set_output(graph, node));
    CHECK(druse_graph_render(graph, 0, (druse_timers){0}) == DRUSE_ERROR_LIMIT);
    CHECK(strstr(druse_last_error()->message, "(raise it with druse_graph_options.max_filter_work)") != NULL);
    druse_graph_release(graph);
  }
  druse_document_release(document);
}

const Test effects_tests[] = {TEST(too_much_filter_work_names_the_graphs_own_option),
                              TEST(a_filtered_document_follows_its_edits_and_its_view),
                              TEST(a_parameter_changes_the_picture_and_creates_nothing),
                              TEST(feedback_adds_up_the_frames_of_a_video),
                              TEST(a_hosts_textures_are_read_and_swapped),
                              TEST(a_shader_that_does_not_compile_is_reported_and_the_old_one_runs_on),
                              {0}};
