#include "render/job.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "console.h"
#include "druse/threads.h"
#include "interrupt.h"
#include "output.h"

namespace druse::cli {
namespace {

std::optional<Rect> drawn_bounds(const Scene& scene, Node node) {
  return scene.painted_bounds(node, scene.world_transform(node));
}

/// Whether every pixel is the background's, but for rounding.
bool is_blank(const Image& image, Color background) {
  const auto& pixels = image.pixels;
  if (!std::equal(pixels.begin() + 4, pixels.end(), pixels.begin())) return false;
  const auto is = [&](std::size_t channel, float wanted) {
    const auto weight = channel == 3 ? 1 : background.alpha;
    return std::abs(static_cast<float>(pixels[channel]) - wanted * 255) * weight < 1;
  };
  return is(0, background.red) && is(1, background.green) && is(2, background.blue) &&
         is(3, background.alpha);
}

Warning blank_warning(const Scene& scene, const std::string& file) {
  const std::string cause = scene.painted_bounds(scene.root())
                                ? "its content is outside the area shown, clipped away or invisible"
                                : "the document draws nothing";
  return {"the picture is blank: " + cause, in_file({}, file).location};
}

}  // namespace

RenderJob::RenderJob(const RenderSettings& settings, std::string file)
    : settings_(settings), outcome_{.file = std::move(file)} {}

template <typename Step>
void RenderJob::run(double& elapsed_ms, const Step& step) {
  if (outcome_.error) return;
  const Stopwatch stopwatch;
  if (const Status done = step(); !done) outcome_.error = in_file(done.error(), outcome_.file);
  elapsed_ms += stopwatch.elapsed_ms();
}

void RenderJob::load() {
  run(outcome_.parse_ms, [&] { return load_document(); });
  run(outcome_.render_ms, [&] {
    return choose_framing().transform(
        [&](const Framing& picture) { outcome_.framing = settings_.size.on_page(picture); });
  });
}

std::uint32_t RenderJob::threads_worth_starting() const {
  // Each is a few times the cost of starting a thread. The time of loading stands for the amount of geometry.
  constexpr double kPixelsForEach = 150'000;
  constexpr double kLoadMsForEach = 3;
  if (outcome_.error || !document_) return 1;
  const double worth =
      static_cast<double>(pixels()) / kPixelsForEach + outcome_.parse_ms / kLoadMsForEach + 1;
  if (document_->scene().has_filters_or_patterns()) return static_cast<std::uint32_t>(usable_cores());
  return worth < 2 ? 1 : static_cast<std::uint32_t>(std::min(worth, static_cast<double>(usable_cores())));
}

void RenderJob::query_elements() {
  run(outcome_.parse_ms, [&] { return load_document(); });
  if (outcome_.error) return;
  std::vector<ElementBounds>& elements = outcome_.elements.emplace();
  for (const std::string& id : document_->ids()) {
    if (const std::optional<Rect> box = drawn_bounds(document_->scene(), document_->node(id)))
      elements.push_back({id, *box});
  }
}

void RenderJob::query_drawing() {
  run(outcome_.parse_ms, [&] {
    return load_document().and_then([&]() -> Status {
      outcome_.bounds = drawn_bounds(document_->scene(), document_->scene().root());
      if (outcome_.bounds) return {};
      return fail(ErrorCode::kInvalidArgument, "--query-bbox: the document draws nothing");
    });
  });
}

void RenderJob::draw(Renderer& renderer, Spool* spool, bool others_wait) {
  run(outcome_.render_ms, [&] { return draw_picture(renderer, spool, others_wait); });
}

bool RenderJob::forget_failure_of_gpu() {
  constexpr std::array kCodes = {ErrorCode::kGpu, ErrorCode::kDeviceLost, ErrorCode::kOutOfMemory};
  if (!outcome_.error || !std::ranges::contains(kCodes, outcome_.error->code)) return false;
  outcome_.error.reset();
  writer_.reset();
  destination_.reset();
  return true;
}

void RenderJob::write() {
  run(outcome_.write_ms, [&] { return finish_picture(); });
  writer_.reset();
  last_rows_ = {};
  if (outcome_.error || !is_spooled()) destination_.reset();
}

void RenderJob::unspool() {
  run(outcome_.write_ms, [&] {
    return check_interrupt().and_then([&] { return settings_.input.check_output(output()); }).and_then([&] {
      return commit();
    });
  });
  destination_.reset();
}

Status RenderJob::load_document() {
  deadline_ = settings_.input.start_deadline();
  Result<Document> document = settings_.input.load_quietly(outcome_.file, deadline_);
  if (!document) return std::unexpected(document.error());
  outcome_.warnings.assign(document->warnings().begin(), document->warnings().end());
  if (const auto missing = std::ranges::find_if(outcome_.warnings, &Warning::not_drawn);
      settings_.strict && missing != outcome_.warnings.end()) {
    return fail(ErrorCode::kUnsupported, missing->message + " (refused by --strict)", missing->location);
  }
  document_ = *std::move(document);
  return {};
}

Result<Framing> RenderJob::choose_framing() const {
  const Scene& scene = document_->scene();
  if (const std::string& id = settings_.export_id; !id.empty()) {
    const std::optional<Rect> box = drawn_bounds(scene, document_->node(id));
    if (!box || box->empty()) {
      return fail(ErrorCode::kInvalidArgument,
                  "no element with the id \"" + id + "\" is drawn (--query-all lists them)");
    }
    if (!settings_.export_page && !settings_.input.has_view_box())
      return settings_.size.framing_for(Area::around(*box));
  }
  Result<Framing> page = settings_.input.area(*document_).and_then([this](const Area& area) {
    return settings_.size.framing_for(area);
  });
  if (!page || !settings_.export_drawing) return page;
  const std::optional<Rect> drawing = drawn_bounds(scene, scene.root());
  if (const std::optional<Framing> cropped = drawing ? page->cropped(*drawing) : std::nullopt)
    return *cropped;
  return fail(ErrorCode::kInvalidArgument, "--export-area-drawing: nothing is drawn on the page");
}

std::string RenderJob::output() const {
  if (settings_.output_dir.empty()) return settings_.output;
  return (std::filesystem::path(settings_.output_dir) / stem_of(outcome_.file)).string() +
         extension_for(settings_.encoding);
}

std::size_t RenderJob::most_held_bytes() const {
  constexpr std::uint64_t kMostHeldPixels = 1U << 26U;
  constexpr double kHeldBytesPerMibOfLimit = 1 << 16;
  if (pixels() > kMostHeldPixels) return 0;
  return settings_.max_memory_mib
             ? static_cast<std::size_t>(*settings_.max_memory_mib * kHeldBytesPerMibOfLimit)
             : SIZE_MAX;
}

Result<ImageWriter> RenderJob::start_writer(Spool* spool) {
  if (const Status allowed = settings_.input.check_output(output()); !allowed)
    return std::unexpected(allowed.error());
  const Framing& framing = outcome_.framing;
  // libwebp's lossless encoder takes several times the picture's own four bytes a pixel.
  constexpr double kWebpMibPerPixel = 30.0 / (1 << 20);
  const double webp_mib = std::ceil(kWebpMibPerPixel * framing.width_px * framing.height_px);
  if (settings_.encoding.format == ImageFormat::kWebp &&
      webp_mib > settings_.max_memory_mib.value_or(webp_mib)) {
    return fail(ErrorCode::kLimit, "WebP is encoded all at once, in about " + shortest(webp_mib) +
                                       " MiB (raise --max-memory, or write PNG or JPEG)");
  }
  std::error_code ignored;
  const bool replaces = std::filesystem::is_regular_file(output(), ignored);
  destination_ = std::make_unique<Destination>(output(), replaces ? spool : nullptr, most_held_bytes());
  return ImageWriter::create(std::bind_front(&Destination::write, destination_.get()), framing.width_px,
                             framing.height_px, settings_.encoding);
}

Status RenderJob::draw_picture(Renderer& renderer, Spool* spool, bool keeps_last_rows) {
  outcome_.backend = renderer.backend();
  Result<ImageWriter> started = start_writer(spool);
  if (!started) return std::unexpected(started.error());
  ImageWriter& writer = writer_.emplace(*std::move(started));
  const auto write_rows = [&](const Image& rows) {
    const Stopwatch stopwatch;
    Status written = writer.write(rows);
    const double elapsed_ms = stopwatch.elapsed_ms();
    outcome_.write_ms += elapsed_ms;
    outcome_.render_ms -= elapsed_ms;
    return written;
  };

  const Framing& framing = outcome_.framing;
  bool blank = true;
  std::uint32_t rows_left = framing.height_px;
  const auto take = [&](const Image& rows) -> Status {
    blank = blank && is_blank(rows, settings_.background);
    rows_left -= rows.height;
    if (rows_left != 0) return write_rows(rows).and_then(check_interrupt);
    if (Status in_time = deadline_.check(); !in_time) return in_time;
    if (!keeps_last_rows) return write_rows(rows);
    last_rows_ = rows;
    return {};
  };
  const Scene& scene = document_->scene();
  const View view = {.transform = framing.transform, .background = settings_.background};
  return renderer.snapshot_rows(scene, view, framing.width_px, framing.height_px, take, deadline_)
      .transform([&] {
        if (blank) outcome_.warnings.push_back(blank_warning(scene, outcome_.file));
      });
}

Status RenderJob::finish_picture() {
  const Status written = last_rows_.height == 0 ? Status() : writer_->write(last_rows_);
  return written.and_then([&] { return writer_->finish(); }).and_then([&] {
    return is_spooled() ? Status() : commit();
  });
}

Status RenderJob::commit() {
  return destination_->commit().transform([&] { outcome_.output = output(); });
}

}  // namespace druse::cli
