// The rules that all of the API follows: handles, errors, structs and threads.
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "rig.h"

static void zero_released_and_forged_handles_give_errors(void) {
  const druse_document document = parse(HALVES, NULL);
  REFUSED(druse_document_seek((druse_document){0}, 0), "druse_document_seek: the document handle is zero");
  REFUSED(druse_document_seek((druse_document){UINT64_MAX}, 0), "did not come from Druse");
  REFUSED(druse_document_seek((druse_document){device.id}, 0), "is of another kind: device");

  druse_device_release((druse_device){document.id});
  OK(druse_document_seek(document, 0));
  druse_document_release(document);
  druse_document_release(document);
  druse_document_release((druse_document){0});
  const druse_document next = parse(HALVES, NULL);
  REFUSED(druse_document_seek(document, 0), "the document handle was released");
  druse_document_release(next);
}

static void null_pointers_give_errors(void) {
  druse_document document;
  REFUSED(druse_document_load(NULL, NULL, &document), "druse_document_load: file is null");
  REFUSED(druse_document_parse(NULL, 1, NULL, NULL, &document), "bytes is null");
  REFUSED(druse_document_parse(HALVES, strlen(HALVES), NULL, NULL, NULL), "document is null");
  REFUSED(druse_device_get_counters(device, NULL), "counters is null");
  druse_device adopted;
  REFUSED(druse_device_adopt(NULL, NULL, &adopted), "host_device is null");
  REFUSED(druse_with_runtime_directory(NULL, NULL), "find_adapter is null");
  druse_buffer_free(NULL);

  document = parse(HALVES, NULL);
  const druse_element left = find(document, "#left");
  REFUSED(druse_element_set_attribute(left, NULL, "1"), "name is null");
  REFUSED(druse_element_set_fill(left, NULL), "color is null");
  REFUSED(druse_element_insert(left, NULL, (druse_element){0}, NULL), "markup is null");
  REFUSED(druse_snapshot_to_pixels(renderer, document, NULL, NULL, sizeof(Picture)), "pixels is null");
  REFUSED(druse_snapshot_save_png(renderer, document, NULL, NULL), "file is null");
  druse_document_release(document);
}

static void a_failed_call_leaves_nothing_to_release(void) {
  druse_document document = {7};
  FAILS(druse_document_load("absent.svg", NULL, &document), DRUSE_ERROR_IO, "absent.svg");
  CHECK(document.id == 0);
  druse_buffer buffer = {(char*)&document, 7};
  REFUSED(druse_document_to_svg(document, &buffer), "is zero");
  CHECK(buffer.data == NULL && buffer.size == 0);
}

static void an_error_has_its_place_and_outlasts_calls_that_succeed(void) {
  const char* broken = SVG("\n\n<rect></circle>");
  druse_document document;
  FAILS(druse_document_parse(broken, strlen(broken), "broken.svg", NULL, &document), DRUSE_ERROR_PARSE,
        "broken.svg:3");
  druse_document_release(parse(HALVES, NULL));
  const druse_diagnostic* error = druse_last_error();
  CHECK(strcmp(error->file, "broken.svg") == 0 && error->line == 3);
  CHECK(error->message[0] != 0 && strstr(error->message, "broken.svg") == NULL);
  CHECK(strstr(error->text, error->message) != NULL);
}

static void options_from_an_older_header_take_defaults_for_the_rest(void) {
  druse_load_options options;
  memset(&options, 0xFF, sizeof options);
  memset(&options, 0, offsetof(druse_load_options, dpi));
  options.dpi = 10;
  options.struct_size = offsetof(druse_load_options, font_size);
  const druse_document document =
      parse("<svg xmlns='http://www.w3.org/2000/svg' width='3in' height='2em'/>", &options);
  double width, height;
  OK(druse_document_get_size(document, &width, &height));
  CHECK(width == 30 && height == 32);
  druse_document_release(document);
}

static void options_from_a_newer_header_are_refused_only_if_they_set_new_members(void) {
  struct {
    druse_font_options known;
    uint64_t added;
  } newer = {{.struct_size = sizeof newer}, 0};
  druse_fonts fonts;
  OK(druse_fonts_create(&newer.known, &fonts));
  druse_fonts_release(fonts);
  newer.added = 1;
  FAILS(druse_fonts_create(&newer.known, &fonts), DRUSE_ERROR_UNSUPPORTED, druse_version());
  newer.known.struct_size = 0;
  REFUSED(druse_fonts_create(&newer.known, &fonts), "options->struct_size is 0");
}

static void results_fill_just_the_size_that_the_caller_states(void) {
  struct {
    druse_device_info known;
    uint64_t added;
  } newer = {{.struct_size = sizeof newer}, 7};
  OK(druse_device_get_info(device, &newer.known));
  CHECK(newer.known.struct_size == sizeof newer && newer.known.device == host_device && newer.added == 0);

  druse_device_info older = {.struct_size = offsetof(druse_device_info, driver), .driver = "untouched"};
  OK(druse_device_get_info(device, &older));
  CHECK(older.adapter[0] != 0 && strcmp(older.driver, "untouched") == 0);
}

static void values_out_of_range_are_refused(void) {
  druse_document document;
  REFUSED(druse_document_load("a.svg", SIZED(druse_load_options, .dpi = NAN), &document), "dpi");
  druse_renderer other;
  REFUSED(druse_renderer_create(device, SIZED(druse_renderer_options, .backend = 9), &other),
          "no back end 9");
  druse_deadline deadline;
  REFUSED(druse_deadline_create(NAN, &deadline), "not a number");
  druse_device absent;
  FAILS(druse_device_create(SIZED(druse_device_options, .adapter = "no such card"), &absent),
        DRUSE_ERROR_NO_ADAPTER, "no such card");
}

static void running_out_of_memory_is_an_error(void) {
  druse_graph graph;
  OK(druse_graph_create(device, 1, 1, NULL, &graph));
  // The copy of 2^62 bytes cannot be allocated, so none is read.
  const uint8_t pixels[4] = {0};
  druse_node node;
  FAILS(druse_graph_add_image(graph, 1U << 30, 1U << 30, pixels, SIZE_MAX, &node), DRUSE_ERROR_OUT_OF_MEMORY,
        "out of memory");
  druse_graph_release(graph);
}

static void* load_edit_and_fail(void* name) {
  CHECK(druse_last_error()->status == DRUSE_OK && druse_last_error()->text[0] == 0);
  for (int i = 0; i < 50; ++i) {
    druse_document document;
    FAILS(druse_document_load(name, NULL, &document), DRUSE_ERROR_IO, name);
    document = parse(HALVES, NULL);
    OK(druse_element_set_attribute(find(document, "#left"), "id", name));
    druse_document_release(document);
    CHECK(strcmp(druse_last_error()->file, name) == 0);
  }
  return NULL;
}

static void threads_have_their_own_documents_and_errors(void) {
  char names[][8] = {"one", "two", "three", "four"};
  pthread_t threads[COUNT(names)];
  for (size_t i = 0; i < COUNT(names); ++i)
    CHECK(pthread_create(&threads[i], NULL, load_edit_and_fail, names[i]) == 0);
  for (size_t i = 0; i < COUNT(names); ++i) CHECK(pthread_join(threads[i], NULL) == 0);
}

const Test rules_tests[] = {TEST(zero_released_and_forged_handles_give_errors),
                            TEST(null_pointers_give_errors),
                            TEST(a_failed_call_leaves_nothing_to_release),
                            TEST(an_error_has_its_place_and_outlasts_calls_that_succeed),
                            TEST(options_from_an_older_header_take_defaults_for_the_rest),
                            TEST(options_from_a_newer_header_are_refused_only_if_they_set_new_members),
                            TEST(results_fill_just_the_size_that_the_caller_states),
                            TEST(values_out_of_range_are_refused),
                            TEST(running_out_of_memory_is_an_error),
                            TEST(threads_have_their_own_documents_and_errors),
                            {0}};
