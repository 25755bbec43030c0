#include "render/job.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "console.h"

namespace druse::cli {
namespace {

/// The target, the buffer that it is read back through, and the image.
constexpr double kPictureBytesPerPixel = 3 * 4;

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
  picture_ = {};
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
      return frame(Area::around(*box), settings_.size);
  }
  Result<Framing> page = settings_.input.area(*document_).and_then([this](const Area& area) {
    return frame(area, settings_.size);
  });
  if (!page || !settings_.export_drawing) return page;
  const std::optional<Rect> drawing = drawn_bounds(scene, scene.root());
  if (const std::optional<Framing> cropped = drawing ? page->cropped(*drawing) : std::nullopt)
    return *cropped;
  return fail(ErrorCode::kInvalidArgument, "--export-area-drawing: nothing is drawn on the page");
}

Status RenderJob::check_memory(double bytes) const {
  const std::optional<double>& most_mib = settings_.max_memory_mib;
  if (!most_mib || bytes <= *most_mib * kBytesPerMib) return {};
  return fail(ErrorCode::kLimit, "drawing needs " + fixed(bytes / kBytesPerMib, 1) +
                                     " MiB, past the limit of " + shortest(*most_mib) +
                                     " (raise it with --max-memory)");
}

Status RenderJob::draw_picture(Renderer& renderer) {
  const Result<Framing> framing = choose_framing();
  if (!framing) return std::unexpected(framing.error());
  outcome_.framing = *framing;
  const std::uint64_t pixels = std::uint64_t{framing->width_px} * framing->height_px;
  if (pixels > settings_.max_pixels) {
    return fail(ErrorCode::kLimit, "a picture of " + std::to_string(framing->width_px) + " x " +
                                       std::to_string(framing->height_px) + " px is past the limit of " +
                                       std::to_string(settings_.max_pixels) +
                                       " pixels (raise it with --max-pixels)");
  }
  const double picture_bytes = static_cast<double>(pixels) * kPictureBytesPerPixel;
  if (Status fits = check_memory(picture_bytes); !fits) return fits;

  const Scene& scene = document_->scene();
  const View view = {.transform = framing->transform, .background = settings_.background};
  Result<Image> image = renderer.snapshot(scene, view, framing->width_px, framing->height_px, deadline_);
  if (!image) return std::unexpected(image.error());
  if (Status fits = check_memory(picture_bytes + static_cast<double>(renderer.memory().resident_bytes));
      !fits) {
    return fits;
  }
  picture_ = *std::move(image);
  if (is_blank(picture_, settings_.background))
    outcome_.warnings.push_back(blank_warning(scene, outcome_.file));
  return deadline_.check();
}

Status RenderJob::write_picture() {
  const std::string output =
      settings_.output_dir.empty()
          ? settings_.output
          : (std::filesystem::path(settings_.output_dir) / (stem_of(outcome_.file) + ".png")).string();
  return write_png(picture_, output).transform([&] { outcome_.output = output; });
}

}  // namespace druse::cli
