#include <stdio.h>
#include <string.h>

#include "rig.h"

static Picture read_target(druse_target target) {
  Picture drawn;
  OK(druse_target_read(target, drawn.bytes, sizeof drawn));
  return drawn;
}

static void a_snapshot_takes_its_size_from_the_page_or_fits_it(void) {
  const druse_document document = parse(HALVES, NULL);
  uint32_t width, height;
  OK(druse_snapshot_get_size(document, NULL, &width, &height));
  CHECK(width == 40 && height == 20);
  const druse_snapshot_options* low = SIZED(druse_snapshot_options, .height_px = 4);
  OK(druse_snapshot_get_size(document, low, &width, &height));
  CHECK(width == 8 && height == 4);
  uint8_t pixels[4 * 8 * 8];
  OK(druse_snapshot_to_pixels(renderer, document, low, pixels, sizeof pixels));
  CHECK(pixel_at(pixels, 8, 3, 3) == RED && pixel_at(pixels, 8, 4, 3) == BLUE);

  const druse_snapshot_options* square = SIZED(druse_snapshot_options, .width_px = 8, .height_px = 8,
                                               .view = SIZED(druse_view, .background = {1, 1, 1, 1}));
  OK(druse_snapshot_to_pixels(renderer, document, square, pixels, sizeof pixels));
  CHECK(pixel_at(pixels, 8, 0, 1) == WHITE && pixel_at(pixels, 8, 0, 2) == RED);
  CHECK(pixel_at(pixels, 8, 7, 5) == BLUE && pixel_at(pixels, 8, 7, 6) == WHITE);
  REFUSED(druse_snapshot_to_pixels(renderer, document, square, pixels, sizeof pixels - 1),
          "255 bytes do not hold 8 x 8");
  druse_document_release(document);
}

static void a_page_fills_a_snapshot_whose_side_was_rounded_up(void) {
  const druse_document document = parse(HALVES, NULL);
  uint8_t pixels[4 * 7 * 4];
  for (uint32_t height = 0; height <= 4; height += 4) {
    const druse_snapshot_options* size = SIZED(druse_snapshot_options, .width_px = 7, .height_px = height);
    OK(druse_snapshot_to_pixels(renderer, document, size, pixels, sizeof pixels));
    CHECK(pixel_at(pixels, 7, 0, 0) == RED && pixel_at(pixels, 7, 6, 3) == BLUE);
  }
  druse_document_release(document);
}

static void a_png_in_memory_is_the_file_and_holds_the_picture(void) {
  const druse_document document = parse(HALVES, NULL);
  druse_buffer png;
  OK(druse_snapshot_to_png(renderer, document, NULL, &png));
  OK(druse_snapshot_save_png(renderer, document, NULL, "halves.png"));
  FAILS(druse_snapshot_save_png(renderer, document, NULL, "absent/halves.png"), DRUSE_ERROR_IO,
        "absent/halves.png");
  char saved[4096];
  FILE* file = fopen("halves.png", "rb");
  CHECK(file != NULL && fread(saved, 1, sizeof saved, file) == png.size &&
        memcmp(saved, png.data, png.size) == 0);
  fclose(file);
  druse_buffer_free(&png);

  const druse_document showing =
      parse(SVG("<image href='halves.png'/>"), SIZED(druse_load_options, .resources_dir = "."));
  const Picture first = snapshot(document), second = snapshot(showing);
  CHECK(at(second, 19, 19) == RED && memcmp(&first, &second, sizeof first) == 0);
  CHECK(remove("halves.png") == 0);
  druse_document_release(showing);
  druse_document_release(document);
}

static int file_starts_with(const char* name, const char* bytes) {
  char start[4] = {0};
  FILE* file = fopen(name, "rb");
  CHECK(file != NULL && fread(start, 1, sizeof start, file) == sizeof start);
  fclose(file);
  return memcmp(start, bytes, strlen(bytes)) == 0;
}

static void a_picture_has_the_format_that_is_named(void) {
  const druse_document document = parse(HALVES, NULL);
  OK(druse_snapshot_save(renderer, document, NULL, NULL, "halves.jpg"));
  OK(druse_snapshot_save(renderer, document, NULL, SIZED(druse_encode_options, .quality = 50),
                         "halves.webp"));
  REFUSED(druse_snapshot_save(renderer, document, NULL, NULL, "halves.pdf"), "cannot be written as .pdf");
  REFUSED(druse_snapshot_save_png(renderer, document, NULL, "halves.jpg"), "the name says JPEG");
  CHECK(file_starts_with("halves.jpg", "\xff\xd8") && file_starts_with("halves.webp", "RIFF"));

  const druse_document showing = parse(SVG("<image href='halves.webp' width='40' height='20'/>"),
                                       SIZED(druse_load_options, .resources_dir = "."));
  REFUSED(druse_snapshot_save(renderer, showing, NULL, NULL, "halves.webp"), "would replace the input");
  CHECK(remove("halves.jpg") == 0 && remove("halves.webp") == 0);

  druse_buffer coarse, fine;
  const druse_image_format jpeg = DRUSE_IMAGE_FORMAT_JPEG;
  OK(druse_snapshot_encode(renderer, document, NULL,
                           SIZED(druse_encode_options, .format = jpeg, .quality = 5), &coarse));
  OK(druse_snapshot_encode(renderer, document, NULL, SIZED(druse_encode_options, .format = jpeg), &fine));
  CHECK(memcmp(fine.data, "\xff\xd8", 2) == 0 && coarse.size < fine.size);
  druse_buffer_free(&coarse);
  druse_buffer_free(&fine);
  REFUSED(druse_snapshot_encode(renderer, document, NULL, SIZED(druse_encode_options, .format = 9), &fine),
          "format");
  druse_document_release(showing);
  druse_document_release(document);
}

static void errors_and_warnings_name_the_options_of_c(void) {
  druse_document document = parse(SVG("<image href='a --time.png' width='4' height='4'/>"), NULL);
  const druse_diagnostic* warning = NULL;
  OK(druse_document_get_warning(document, 0, &warning));
  CHECK(strstr(warning->message, "\"a --time.png\"") != NULL);
  CHECK(strstr(warning->message, "with druse_load_options.resources_dir)") != NULL);
  CHECK(strstr(warning->text, warning->message) != NULL);
  druse_document_release(document);
  const druse_load_options* few = SIZED(druse_load_options, .limits = SIZED(druse_limits, .bytes = 9));
  FAILS(druse_document_parse(HALVES, strlen(HALVES), NULL, few, &document), DRUSE_ERROR_LIMIT,
        "(raise it with druse_limits.bytes)");
}

static void a_renderer_keeps_to_its_options(void) {
  const druse_document document = parse(HALVES, NULL);
  druse_renderer slug;
  OK(druse_renderer_create(device,
                           SIZED(druse_renderer_options, .backend = DRUSE_BACKEND_SLUG,
                                 .max_part_side_px = 16, .max_pixels = kWidth * kHeight),
                           &slug));
  Picture drawn;
  work_done();
  OK(druse_snapshot_to_pixels(slug, document, NULL, drawn.bytes, sizeof drawn));
  const druse_counters work = work_done();
  CHECK(work.submits >= 6 && work.draw_calls != 0);
  CHECK(at(drawn, 0, 0) == RED && at(drawn, 19, 19) == RED && at(drawn, 20, 19) == BLUE);
  druse_buffer png;
  FAILS(druse_snapshot_to_png(slug, document,
                              SIZED(druse_snapshot_options, .width_px = kWidth * kHeight + 1, .height_px = 1),
                              &png),
        DRUSE_ERROR_LIMIT, "800");
  druse_renderer_release(slug);
  druse_document_release(document);
}

static void frames_keep_the_frame_contract(void) {
  const druse_document document = parse(SVG("<rect width='8' height='8' fill='red'/>"), NULL);
  const druse_element square = find(document, "rect");
  druse_target target;
  OK(druse_target_create(device, kWidth, kHeight, &target));
  druse_frame frame = EMPTY(druse_frame);
  work_done();
  OK(druse_renderer_render_and_wait(renderer, document, NULL, target, (druse_deadline){0}, &frame));
  CHECK(frame.drawn && frame.damage.width == kWidth && frame.resident_bytes != 0 &&
        work_done().path_encodes == 1);

  OK(druse_renderer_render(renderer, document, NULL, target, &frame));
  CHECK(!frame.drawn && work_done().submits == 0);

  OK(druse_element_set_fill(square, &(druse_color){0, 1, 0, 1}));
  OK(druse_renderer_render(renderer, document, NULL, target, &frame));
  druse_counters work = work_done();
  CHECK(work.submits == 1 && work.creates == 0 && work.path_encodes == 0 && work.buffer_writes == 1);
  CHECK(frame.drawn && frame.damage.width == 16 && frame.damage.height == 16 && frame.incomplete_frames == 0);
  CHECK(at(read_target(target), 7, 7) == LIME);

  const druse_view* panned = SIZED(druse_view, .transform = &(druse_transform){1, 0, 0, 1, 30, 0});
  work_done();
  OK(druse_renderer_render(renderer, document, panned, target, NULL));
  work = work_done();
  CHECK(work.submits == 1 && work.creates == 0 && work.path_encodes == 0);
  CHECK(at(read_target(target), 29, 0) == CLEAR && at(read_target(target), 30, 0) == LIME);

  OK(druse_target_invalidate(target));
  REFUSED(druse_renderer_render(renderer, document, panned, target, &(druse_frame){0}), "frame->struct_size");
  OK(druse_renderer_render(renderer, document, panned, target, &frame));
  CHECK(frame.drawn);
  druse_target_release(target);
  druse_document_release(document);
}

static void a_frame_is_recorded_in_the_hosts_encoder_and_blitted_to_its_texture(void) {
  const druse_document document = parse(SVG("<rect width='8' height='8' fill='red'/>"), NULL);
  WGPUTexture screen = create_texture(WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_StorageBinding |
                                      WGPUTextureUsage_TextureBinding);
  const druse_destination destination = {.struct_size = sizeof destination,
                                         .view = wgpuTextureCreateView(screen, NULL),
                                         .format = WGPUTextureFormat_RGBA8Unorm,
                                         .width_px = kWidth,
                                         .height_px = kHeight,
                                         .x_px = 10,
                                         .y_px = 5,
                                         .mode = DRUSE_BLIT_OVER};
  druse_target target, on_screen;
  OK(druse_target_create(device, kWidth, kHeight, &target));
  OK(druse_target_adopt(device, screen, &on_screen));
  WGPUTexture adopted;
  OK(druse_target_get_texture(on_screen, &adopted));
  CHECK(adopted == screen);

  // The third frame is dropped, and its edit must still show in the fourth.
  for (int frame = 0; frame < 4; ++frame) {
    if (frame == 2) OK(druse_element_set_attribute(find(document, "rect"), "fill", "lime"));
    if (frame == 1) OK(druse_target_invalidate(target));
    work_done();
    WGPUCommandEncoder encoder = begin_commands();
    clear_texture(encoder, screen, (WGPUColor){0, 0, 1, 1}, NULL);
    OK(druse_renderer_record(renderer, document, NULL, target, encoder, (druse_timers){0}, NULL));
    OK(druse_target_blit(target, encoder, &destination));
    if (frame == 2) {
      wgpuCommandEncoderRelease(encoder);
      OK(druse_renderer_discarded(renderer));
      continue;
    }
    submit(encoder);
    OK(druse_renderer_submitted(renderer));
    const druse_counters work = work_done();
    if (frame == 1) CHECK(work.submits == 0 && work.creates == 0 && work.dispatches != 0);
    const Picture drawn = read_target(on_screen);
    CHECK(at(drawn, 9, 5) == BLUE && at(drawn, 10, 5) == (frame < 2 ? RED : LIME) &&
          at(drawn, 18, 5) == BLUE);
  }
  REFUSED(druse_renderer_record(renderer, document, NULL, target, NULL, (druse_timers){0}, NULL),
          "encoder is null");

  OK(druse_renderer_render(renderer, document, NULL, on_screen, NULL));
  CHECK(at(read_target(on_screen), 0, 0) == LIME && at(read_target(on_screen), 10, 5) == CLEAR);
  wgpuTextureViewRelease(destination.view);
  wgpuTextureRelease(screen);
  druse_target_release(on_screen);
  druse_target_release(target);
  druse_document_release(document);
}

static void what_is_made_from_a_device_outlives_its_handle_and_stays_on_it(void) {
  druse_device second;
  druse_renderer its_renderer;
  druse_target its_target;
  druse_timers its_timers;
  OK(druse_device_create(NULL, &second));
  OK(druse_renderer_create(second, NULL, &its_renderer));
  OK(druse_target_create(second, kWidth, kHeight, &its_target));
  OK(druse_timers_create(second, NULL, &its_timers));
  druse_device_release(second);

  const druse_document document = parse(HALVES, NULL);
  REFUSED(druse_renderer_render(renderer, document, NULL, its_target, NULL), "device");
  WGPUCommandEncoder encoder = begin_commands();
  REFUSED(druse_renderer_record(renderer, document, NULL, its_target, encoder, its_timers, NULL),
          "timers are of another device");
  wgpuCommandEncoderRelease(encoder);

  OK(druse_renderer_render(its_renderer, document, NULL, its_target, NULL));
  druse_renderer_release(its_renderer);
  druse_document_release(document);
  CHECK(at(read_target(its_target), 39, 19) == BLUE);
  druse_timers_release(its_timers);
  druse_target_release(its_target);
}

const Test renderer_tests[] = {TEST(a_snapshot_takes_its_size_from_the_page_or_fits_it),
                               TEST(a_page_fills_a_snapshot_whose_side_was_rounded_up),
                               TEST(a_png_in_memory_is_the_file_and_holds_the_picture),
                               TEST(a_picture_has_the_format_that_is_named),
                               TEST(errors_and_warnings_name_the_options_of_c),
                               TEST(a_renderer_keeps_to_its_options),
                               TEST(frames_keep_the_frame_contract),
                               TEST(a_frame_is_recorded_in_the_hosts_encoder_and_blitted_to_its_texture),
                               TEST(what_is_made_from_a_device_outlives_its_handle_and_stays_on_it),
                               {0}};
