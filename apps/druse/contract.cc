#include <algorithm>

#include "back_end.h"
#include "command.h"
#include "console.h"
#include "contract_rules.h"
#include "druse/document.h"
#include "input.h"
#include "json.h"

namespace druse::cli {
namespace {

/// What became of one file. With neither member set it passed.
struct Verdict {
  std::vector<std::string> faults = {};
  /// Why the file proves nothing: it has no frames, or counters of blank ones.
  std::optional<std::string> skipped = {};
};

/// The paths, with each folder replaced by the SVG files under it.
Result<std::vector<std::string>> find_files(std::span<const std::string> paths) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
    } else {
      for (fs::recursive_directory_iterator entry(path, error); !error && entry != end(entry);
           entry.increment(error)) {
        const fs::path extension = entry->path().extension();
        if (extension == ".svg" || extension == ".svgz") files.push_back(entry->path().string());
      }
    }
    if (error) return fail(ErrorCode::kIo, error.message(), {path});
  }
  std::ranges::sort(files);
  return files;
}

bool is_blank(const Image& image) {
  return std::ranges::all_of(image.pixels, [](std::uint8_t value) { return value == 0; });
}

class ContractCommand : public Command {
 public:
  std::vector<Flag> flags() override;
  ExitStatus run(const CommonOptions& common) override;

 private:
  Verdict judge(const std::string& file, const BackEnd& back_end, Renderer& renderer) const;
  Result<Verdict> play_workloads(Document& document, const BackEnd& back_end, Renderer& renderer) const;

  std::vector<std::string> paths_;
  std::uint32_t size_px_ = 128;
  std::uint32_t frames_ = 4;
  bool strict_ = false;
  SvgInput input_;
};

std::vector<Flag> ContractCommand::flags() {
  return input_.flags_after({
      {"PATH", "", &paths_, "SVG files, and folders to search for them"},
      {"--size",
       "PX",
       &size_px_,
       "Fit each document inside a square of this side; 128 by default",
       {{1, 1e9}}},
      {"--frames",
       "",
       &frames_,
       "Frames to spread each motion over; 4 by default",
       {},
       {"2", "4", "8", "10", "20", "40"}},
      {"--strict", "", &strict_, "A file that is refused or blank fails, and is not just skipped"},
  });
}

Result<Verdict> ContractCommand::play_workloads(Document& document, const BackEnd& back_end,
                                                Renderer& renderer) const {
  const Result<Framing> framing = input_.frame_in_square(document, size_px_);
  if (!framing) return std::unexpected(framing.error());
  Result<Target> target = renderer.create_target(framing->width_px, framing->height_px);
  if (!target) return std::unexpected(target.error());

  Verdict verdict;
  Scene& scene = document.scene();
  for (const WorkloadKind kind : kWorkloadKinds) {
    WorkloadRun run(kind, scene, {framing->transform}, renderer, *target, Workload::kPeriodFrames / frames_);
    Result<PicturePair> pictures =
        run.warm_up(frames_).and_then([&] { return run.measure(frames_); }).and_then([&](double) {
          return run.pictures(back_end.create_renderer());
        });
    if (!pictures) return std::unexpected(pictures.error());
    if (kind == WorkloadKind::kIdle && is_blank(pictures->warm) && is_blank(pictures->fresh)) {
      return Verdict{.skipped = "the picture is blank"};
    }
    const Evidence evidence = {
        kind,        run.workload().edited_shapes(), scene.has_filters_or_patterns(),
        run.worst(), std::move(*pictures),           renderer.backend() == Backend::kCpu};
    for (const std::string& rule : broken_rules(evidence)) {
      verdict.faults.push_back(std::string(to_string(kind)) + ": " + rule);
    }
  }
  return verdict;
}

Verdict ContractCommand::judge(const std::string& file, const BackEnd& back_end, Renderer& renderer) const {
  Result<Document> document = input_.load(file);
  Result<Verdict> verdict =
      document ? play_workloads(*document, back_end, renderer) : Verdict{.skipped = document.error().message};
  if (!verdict) return {{verdict.error().message}};
  return strict_ && verdict->skipped ? Verdict{{*verdict->skipped}} : std::move(*verdict);
}

ExitStatus ContractCommand::run(const CommonOptions& common) {
  if (const Status usable = input_.prepare(); !usable) return wrong_usage(usable.error().message);
  const Result<std::vector<std::string>> files = find_files(paths_);
  if (!files) return failed(files.error());
  // Allocations are counted on this thread, so it does all the drawing unless --threads says otherwise.
  RendererOptions& options = input_.renderer_options();
  options.threads = std::max(options.threads, 1U);
  const Result<BackEnd> back_end = BackEnd::open(input_, common.adapter, Work::kOpenEnded);
  if (!back_end) return failed(back_end.error());
  // One renderer serves every file, so that state left behind by one shows in the next.
  Renderer renderer = back_end->create_renderer();

  std::uint64_t passed = 0;
  std::uint64_t broken = 0;
  std::uint64_t skipped = 0;
  Json results = Json::array();
  Progress progress(files->size());
  for (const std::string& file : *files) {
    progress.start(file);
    const Verdict verdict = judge(file, *back_end, renderer);
    ++(verdict.skipped ? skipped : verdict.faults.empty() ? passed : broken);
    Json faults = Json::array();
    for (const std::string& fault : verdict.faults) {
      faults.push_back(fault);
      if (!common.json) print(std::string("FAIL ").append(file).append(": ").append(fault).append("\n"));
    }
    if (verdict.skipped && !common.json) print("skip " + file + ": " + *verdict.skipped + "\n");
    results.push_back(
        Json::object({{"file", file}, {"faults", std::move(faults)}, {"skipped", verdict.skipped}}));
  }

  if (common.json) {
    print_json(*back_end,
               {{"passed", passed}, {"failed", broken}, {"skipped", skipped}, {"files", std::move(results)}});
  } else {
    print("contract: " + std::to_string(passed) + " passed, " + std::to_string(broken) + " failed, " +
          std::to_string(skipped) + " skipped\n");
  }
  if (broken > 0) return ExitStatus::kFailed;
  return passed > 0 ? ExitStatus::kDone : failed({ErrorCode::kInvalidArgument, "no file drew any pixels"});
}

}  // namespace

std::unique_ptr<Command> contract_command() { return std::make_unique<ContractCommand>(); }

}  // namespace druse::cli
