// Draws a stranger's SVG file as a PNG thumbnail, on the CPU and within limits, and outlines what a CSS
// selector matches:
//
//     from_c in.svg out.png [SELECTOR]
#include <stdio.h>
#include <stdlib.h>

#include "druse/c.h"

static void check(druse_status status) {
  if (status == DRUSE_OK) return;
  fprintf(stderr, "from_c: %s\n", druse_last_error()->text);
  exit(1);
}

static void outline(druse_document document, const char* selector) {
  druse_element found[100];
  const size_t capacity = sizeof found / sizeof *found;
  size_t count;
  check(druse_document_find_all(document, selector, found, capacity, &count));
  for (size_t i = 0; i < count && i < capacity; ++i) {
    check(druse_element_set_stroke(found[i], &(druse_color){1, 0, 1, 1}));
  }
}

static void print_warnings(druse_document document) {
  size_t count;
  check(druse_document_count_warnings(document, &count));
  for (size_t i = 0; i < count; ++i) {
    const druse_diagnostic* warning;
    check(druse_document_get_warning(document, i, &warning));
    fprintf(stderr, "%s\n", warning->text);
  }
}

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    fputs("usage: from_c IN.svg OUT.png [SELECTOR]\n", stderr);
    return 2;
  }
  druse_renderer renderer;
  check(druse_renderer_create(DRUSE_NO_DEVICE, NULL, &renderer));

  // One deadline covers both the load and the drawing.
  druse_deadline deadline;
  check(druse_deadline_create(120, &deadline));
  const druse_limits limits = {.struct_size = sizeof limits, .bytes = 10 << 20, .elements = 100000};
  const druse_load_options load = {
      .struct_size = sizeof load, .limits = &limits, .deadline = deadline, .no_external_files = 1};
  druse_document document;
  check(druse_document_load(argv[1], &load, &document));
  if (argc == 4) outline(document, argv[3]);
  print_warnings(document);

  const druse_view view = {.struct_size = sizeof view, .background = {1, 1, 1, 1}};
  const druse_snapshot_options thumbnail = {.struct_size = sizeof thumbnail,
                                            .width_px = 256,
                                            .height_px = 256,
                                            .view = &view,
                                            .deadline = deadline};
  check(druse_snapshot_save_png(renderer, document, &thumbnail, argv[2]));

  druse_document_release(document);  // With the handles of its elements.
  druse_deadline_release(deadline);
  druse_renderer_release(renderer);
  return 0;
}
