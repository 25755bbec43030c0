#include <string.h>

#include "rig.h"

static const druse_element none = {0};

static int same(druse_element a, druse_element b) {
  druse_bool equal;
  OK(druse_element_equals(a, b, &equal));
  return equal != 0;
}

static void attributes_styles_and_classes_are_set_read_and_removed(void) {
  const druse_document document =
      parse(HALVES, SIZED(druse_load_options, .stylesheet = ".lit { fill: white }"));
  const druse_element left = find(document, "#left");
  druse_buffer text;
  OK(druse_element_set_attribute(left, "fill", "lime"));
  OK(druse_element_get_attribute(left, "fill", &text));
  CHECK(holds_text(&text, "lime") && text.data == NULL && at(snapshot(document), 0, 0) == LIME);

  OK(druse_element_set_style(left, "fill", "blue"));
  OK(druse_element_get_style(left, "fill", &text));
  CHECK(holds_text(&text, "blue") && at(snapshot(document), 0, 0) == BLUE);
  OK(druse_element_set_style(left, "fill", NULL));
  OK(druse_element_set_attribute(left, "fill", NULL));
  OK(druse_element_get_attribute(left, "fill", &text));
  CHECK(text.data == NULL && at(snapshot(document), 0, 0) == 0x000000FFU);

  druse_bool is_present;
  OK(druse_element_set_class(left, "lit", 1));
  OK(druse_element_has_class(left, "lit", &is_present));
  CHECK(is_present && at(snapshot(document), 0, 0) == WHITE);
  druse_document_release(document);
}

static void a_seamless_group_lets_nothing_through(void) {
  const druse_document document =
      parse(SVG("<g fill='red'><path d='M0 0h.5v9H0z'/><path d='M.5 0H9v9H.5z'/></g>"), NULL);
  const druse_element group = find(document, "g");
  druse_bool is_seamless;
  OK(druse_element_get_seamless(group, &is_seamless));
  CHECK(!is_seamless && at(snapshot(document), 0, 0) != RED);
  OK(druse_element_set_seamless(group, 1));
  OK(druse_element_get_seamless(group, &is_seamless));
  CHECK(is_seamless && at(snapshot(document), 0, 0) == RED);
  druse_document_release(document);
}

static void typed_setters_move_and_paint(void) {
  const druse_document document = parse(HALVES, NULL);
  const druse_element left = find(document, "#left");
  OK(druse_element_set_transform(left, &(druse_transform){0.5, 0, 0, 0.5, 4.5, 5}));
  OK(druse_element_set_fill(left, &(druse_color){0, 1, 0, 1}));
  OK(druse_element_set_stroke(left, &(druse_color){1, 1, 1, 1}));
  OK(druse_element_set_attribute(left, "stroke-width", "2"));
  OK(druse_element_set_opacity(find(document, "#right"), 0.2F));
  const Picture drawn = snapshot(document);
  CHECK(at(drawn, 3, 10) == CLEAR && at(drawn, 4, 10) == WHITE && at(drawn, 5, 10) == LIME);
  CHECK(at(drawn, 30, 10) == 0x0000FF33U);
  druse_rect box;
  OK(druse_element_get_bounds(left, &box));
  CHECK(box.x == 4.5 && box.y == 5 && box.width == 10 && box.height == 10);
  druse_document_release(document);
}

static void the_tree_is_walked_and_changed(void) {
  const druse_document document = parse(HALVES, NULL);
  druse_element root, first, second, third, parent;
  OK(druse_document_get_root(document, &root));
  OK(druse_element_get_first_child(root, &first));
  OK(druse_element_get_next_sibling(first, &second));
  OK(druse_element_get_next_sibling(second, &third));
  OK(druse_element_get_parent(second, &parent));
  CHECK(same(first, find(document, "#left")) && !same(first, second) && third.id == 0 && same(parent, root));

  OK(druse_element_insert(root, "<path d='M0 0H40V20H0' fill='lime'/>", second, &third));
  CHECK(at(snapshot(document), 0, 0) == LIME && at(snapshot(document), 39, 0) == BLUE);
  OK(druse_element_move(third, root, none));
  CHECK(at(snapshot(document), 39, 0) == LIME);
  druse_buffer text;
  OK(druse_element_get_tag(third, &text));
  CHECK(holds_text(&text, "path"));
  FAILS(druse_element_insert(root, "<g>", none, NULL), DRUSE_ERROR_PARSE, "");

  OK(druse_element_remove(third));
  CHECK(at(snapshot(document), 39, 0) == BLUE);
  REFUSED(druse_element_get_parent(third, &parent), "the element was removed");
  REFUSED(druse_element_move(first, root, third), "the element was removed");
  druse_document_release(document);
}

static void text_stays_text(void) {
  const druse_document document = parse(SVG("<desc/>"), NULL);
  OK(druse_element_set_text(find(document, "desc"), "<g/> & co"));
  druse_buffer text;
  OK(druse_element_get_text(find(document, "desc"), &text));
  CHECK(holds_text(&text, "<g/> & co"));
  OK(druse_document_to_svg(document, &text));
  CHECK(strstr(text.data, "&lt;g/&gt; &amp; co") != NULL);
  druse_buffer_free(&text);
  druse_document_release(document);
}

static void finding_all_counts_past_the_capacity(void) {
  const druse_document document = parse(HALVES, NULL);
  druse_element found[3] = {{7}, {7}, {7}};
  size_t count;
  OK(druse_document_find_all(document, "rect", NULL, 0, &count));
  CHECK(count == 2);
  OK(druse_document_find_all(document, "rect", found, 1, &count));
  CHECK(count == 2 && same(found[0], find(document, "#left")) && found[1].id == 7);
  OK(druse_document_find_all(document, "rect", found, 3, &count));
  CHECK(same(found[1], find(document, "#right")) && found[2].id == 0);
  CHECK(druse_document_find(document, "circle", found) != DRUSE_OK);
  druse_document_release(document);
}

static void hit_tests_follow_edits(void) {
  const druse_document document = parse(HALVES, NULL);
  druse_element hit;
  OK(druse_document_hit_test(document, 22, 10, 0, &hit));
  CHECK(same(hit, find(document, "#right")));
  OK(druse_element_remove(hit));
  OK(druse_document_hit_test(document, 22, 10, 1, &hit));
  CHECK(hit.id == 0);
  OK(druse_document_hit_test(document, 22, 10, 3, &hit));
  CHECK(same(hit, find(document, "#left")));
  druse_document_release(document);
}

static void element_handles_end_with_their_release_or_their_documents(void) {
  const druse_document document = parse(HALVES, NULL);
  const druse_document other = parse(HALVES, NULL);
  const druse_element first = find(document, "#left");
  const druse_element again = find(document, "#left");
  druse_element_release(first);
  REFUSED(druse_element_set_opacity(first, 1), "the element handle was released");
  OK(druse_element_set_opacity(again, 1));
  REFUSED(druse_element_move(again, find(other, "svg"), none), "");
  druse_document_release(document);
  REFUSED(druse_element_set_opacity(again, 1), "the element handle was released");
  druse_element_release(again);
  druse_document_release(other);
}

const Test element_tests[] = {TEST(attributes_styles_and_classes_are_set_read_and_removed),
                              TEST(a_seamless_group_lets_nothing_through),
                              TEST(typed_setters_move_and_paint),
                              TEST(the_tree_is_walked_and_changed),
                              TEST(text_stays_text),
                              TEST(finding_all_counts_past_the_capacity),
                              TEST(hit_tests_follow_edits),
                              TEST(element_handles_end_with_their_release_or_their_documents),
                              {0}};
