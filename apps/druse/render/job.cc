#include "render/job.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "console.h"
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
  elapsed_ms = stopwatch.elapsed_ms();
}

void RenderJob::load() {
  run(outcome_.parse_ms, [&] { return load_document(); });
}

void RenderJob::query() {
  if (outcome_.error) return;
  std::vector<ElementBounds>& elements = outcome_.elements.emplace();
  for (const std::string& id : document_->ids()) {
    if (const std::optional<Rect> box = drawn_bounds(document_->scene(), document_->node(id)))
      elements.push_back({id, *box});
  }
}

void RenderJob::draw(Renderer& renderer) {
  run(outcome_.render_ms, [&] { return draw_picture(renderer); });
  document_.reset();
}

void RenderJob::write() {
  run(outcome_.write_ms, [&] { return write_picture(); });
  png_.reset();
  last_rows_ = {};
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
      return framing_for(Area::around(*box), settings_.size);
  }
  Result<Framing> page = settings_.input.area(*document_).and_then([this](const Area& area) {
    return framing_for(area, settings_.size);
  });
  if (!page || !settings_.export_drawing) return page;
  const std::optional<Rect> drawing = drawn_bounds(scene, scene.root());
  if (const std::optional<Framing> cropped = drawing ? page->cropped(*drawing) : std::nullopt)
    return *cropped;
  return fail(ErrorCode::kInvalidArgument, "--export-area-drawing: nothing is drawn on the page");
}

std::string RenderJob::output() const {
  if (settings_.output_dir.empty()) return settings_.output;
  return (std::filesystem::path(settings_.output_dir) / (stem_of(outcome_.file) + ".png")).string();
}

Status RenderJob::draw_picture(Renderer& renderer) {
  const Result<Framing> framing = choose_framing();
  if (!framing) return std::unexpected(framing.error());
  outcome_.framing = *framing;

  bool blank = true;
  std::uint32_t rows_left = framing->height_px;
  const auto take = [&](const Image& rows) -> Status {
    blank = blank && is_blank(rows, settings_.background);
    rows_left -= rows.height;
    if (rows_left != 0) {
      stop_gently_on_signals();
      return write_rows(rows).and_then(check_interrupt);
    }
    if (settings_.max_memory_mib) return write_rows(rows);
    last_rows_ = rows;
    return {};
  };
  const Scene& scene = document_->scene();
  const View view = {.transform = framing->transform, .background = settings_.background};
  return renderer.snapshot_rows(scene, view, framing->width_px, framing->height_px, take, deadline_)
      .and_then([&] {
        if (blank) outcome_.warnings.push_back(blank_warning(scene, outcome_.file));
        return deadline_.check();
      });
}

Status RenderJob::write_rows(const Image& rows) {
  if (!png_) {
    Result<PngWriter> started = start_png(output(), outcome_.framing.width_px, outcome_.framing.height_px);
    if (!started) return std::unexpected(started.error());
    png_ = *std::move(started);
  }
  return png_->write(rows);
}

Status RenderJob::write_picture() {
  const Status written = last_rows_.height == 0 ? Status() : write_rows(last_rows_);
  return written.and_then([&] { return png_->finish(); }).transform([&] { outcome_.output = output(); });
}

}  // namespace druse::cli
