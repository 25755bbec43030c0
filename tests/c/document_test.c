#include <math.h>
#include <stdio.h>
#include <string.h>

#include "rig.h"

static uint32_t corner_of(const char* svg, const druse_load_options* options) {
  const druse_document document = parse(svg, options);
  const uint32_t corner = at(snapshot(document), 0, 0);
  druse_document_release(document);
  return corner;
}

static void load_options_change_the_picture(void) {
  CHECK(corner_of(HALVES, SIZED(druse_load_options, .stylesheet = "#left { fill: lime }")) == LIME);
  CHECK(corner_of(HALVES, SIZED(druse_load_options, .only_id = "right")) == CLEAR);

  const char* themed =
      SVG("<style>@media (prefers-color-scheme: dark) { rect { fill: blue } }</style>"
          "<rect width='9' height='9' fill='red'/>");
  CHECK(corner_of(themed, NULL) == RED);
  CHECK(corner_of(themed, SIZED(druse_load_options, .dark = 1)) == BLUE);

  const char* abutting = SVG("<path d='M0 0h.5v9H0z' fill='red'/><path d='M.5 0H9v9H.5z' fill='red'/>");
  CHECK(corner_of(abutting, NULL) != RED);
  CHECK(corner_of(abutting, SIZED(druse_load_options, .seamless = 1)) == RED);

  const char* welsh = SVG("<rect systemLanguage='cy' width='9' height='9' fill='red'/>");
  CHECK(corner_of(welsh, NULL) == CLEAR);
  CHECK(corner_of(welsh, SIZED(druse_load_options, .languages = (const char*[]){"fr", "cy", NULL})) == RED);
}

static void a_saved_document_loads_and_links_read_only_what_is_allowed(void) {
  druse_document document = parse(HALVES, NULL);
  OK(druse_document_save(document, "halves.svg"));
  druse_document_release(document);
  OK(druse_document_load("halves.svg", NULL, &document));
  CHECK(at(snapshot(document), 39, 0) == BLUE);
  druse_document_release(document);

  const char* linking = SVG("<image href='halves.svg' width='40' height='20'/>");
  CHECK(corner_of(linking, NULL) == CLEAR);
  CHECK(corner_of(linking, SIZED(druse_load_options, .resources_dir = ".")) == RED);
  CHECK(corner_of(linking, SIZED(druse_load_options, .resources_dir = ".", .no_external_files = 1)) == CLEAR);
  CHECK(remove("halves.svg") == 0);
}

static void content_that_is_not_drawn_gets_a_warning(void) {
  const druse_document document = parse(SVG("\n<image href='absent.png' width='9' height='9'/>"), NULL);
  size_t count;
  OK(druse_document_count_warnings(document, &count));
  CHECK(count == 1);
  const druse_diagnostic* warning;
  OK(druse_document_get_warning(document, 0, &warning));
  CHECK(warning->status == DRUSE_OK && warning->not_drawn && warning->line == 2);
  CHECK(strcmp(warning->file, "test.svg") == 0 && strstr(warning->message, "absent.png") != NULL);
  REFUSED(druse_document_get_warning(document, 1, &warning), "index 1 is not below 1");
  druse_document_release(document);
}

static void a_limit_admits_a_document_at_it_and_refuses_one_past_it(void) {
  const size_t size = strlen(HALVES);
  CHECK(corner_of(HALVES, SIZED(druse_load_options, .limits = SIZED(druse_limits, .bytes = size))) == RED);
  druse_document document;
  FAILS(druse_document_parse(HALVES, size, NULL,
                             SIZED(druse_load_options, .limits = SIZED(druse_limits, .bytes = size - 1)),
                             &document),
        DRUSE_ERROR_LIMIT, "bytes");
  FAILS(druse_document_parse(HALVES, size, NULL,
                             SIZED(druse_load_options, .limits = SIZED(druse_limits, .elements = 1)),
                             &document),
        DRUSE_ERROR_LIMIT, "elements");
}

static void a_deadline_ends_loading_and_drawing(void) {
  druse_deadline deadline;
  OK(druse_deadline_create(INFINITY, &deadline));
  const druse_load_options* options = SIZED(druse_load_options, .deadline = deadline);
  const druse_snapshot_options* drawing = SIZED(druse_snapshot_options, .deadline = deadline);
  const druse_document document = parse(HALVES, options);
  Picture drawn;
  OK(druse_snapshot_to_pixels(renderer, document, drawing, drawn.bytes, sizeof drawn));

  OK(druse_deadline_cancel(deadline));
  druse_document refused;
  FAILS(druse_document_parse(HALVES, strlen(HALVES), NULL, options, &refused), DRUSE_ERROR_CANCELLED,
        "cancelled");
  FAILS(druse_snapshot_to_pixels(renderer, document, drawing, drawn.bytes, sizeof drawn),
        DRUSE_ERROR_CANCELLED, "cancelled");
  druse_deadline_release(deadline);
  REFUSED(druse_document_parse(HALVES, strlen(HALVES), NULL, options, &refused),
          "deadline handle was released");

  OK(druse_deadline_create(0, &deadline));
  FAILS(druse_document_parse(HALVES, strlen(HALVES), NULL, SIZED(druse_load_options, .deadline = deadline),
                             &refused),
        DRUSE_ERROR_LIMIT, "");
  druse_deadline_release(deadline);
  druse_document_release(document);
}

static void a_document_keeps_its_fonts(void) {
  druse_fonts fonts;
  OK(druse_fonts_create(SIZED(druse_font_options, .no_system_fonts = 1), &fonts));
  const druse_document document = parse(SVG("<text y='20' font-size='40' fill='red'>.</text>"),
                                        SIZED(druse_load_options, .fonts = fonts));
  druse_fonts_release(fonts);
  CHECK(at(snapshot(document), 10, 5) == CLEAR);
  OK(druse_element_set_text(find(document, "text"),
                            "\xE2\x96\x88"));  // A full block, from the built-in font.
  CHECK(at(snapshot(document), 10, 5) == RED);
  druse_document_release(document);
}

static void animations_start_at_a_time_and_seek(void) {
  const char* sliding =
      SVG("<rect width='10' height='20' fill='red'>"
          "<animate attributeName='x' from='0' to='40' dur='4s'/></rect>");
  const druse_document document = parse(sliding, SIZED(druse_load_options, .time_seconds = &(double){1}));
  CHECK(at(snapshot(document), 9, 0) == CLEAR && at(snapshot(document), 10, 0) == RED);
  OK(druse_document_seek(document, 3));
  CHECK(at(snapshot(document), 29, 0) == CLEAR && at(snapshot(document), 30, 0) == RED);
  double seconds;
  OK(druse_document_get_duration(document, &seconds));
  CHECK(seconds == 4);
  druse_document_release(document);
}

const Test document_tests[] = {TEST(load_options_change_the_picture),
                               TEST(a_saved_document_loads_and_links_read_only_what_is_allowed),
                               TEST(content_that_is_not_drawn_gets_a_warning),
                               TEST(a_limit_admits_a_document_at_it_and_refuses_one_past_it),
                               TEST(a_deadline_ends_loading_and_drawing),
                               TEST(a_document_keeps_its_fonts),
                               TEST(animations_start_at_a_time_and_seek),
                               {0}};
