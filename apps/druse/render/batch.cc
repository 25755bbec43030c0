#include "render/batch.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "console.h"
#include "druse/threads.h"
#include "gpu_trial.h"
#include "heap.h"
#include "interrupt.h"
#include "output.h"
#include "render/allowance.h"
#include "render/job.h"
#include "render/renderers.h"

namespace druse::cli {
namespace {

/// Of the files that are loaded at once. A document takes many times its file's size.
constexpr std::uint64_t kMostSourceBytesAtOnce = 32U << 20U;
/// One loads, one draws and one writes.
constexpr std::size_t kWorkersForGpu = 3;
/// Replacing a file is mostly waiting for the disk, which takes several at once as fast as one.
constexpr std::size_t kReplacingThreads = 16;

/// Calls `work` on that many threads, of which this is one. It calls `first` before its own turn.
void run_on_threads(std::size_t count, const std::function<void()>& work,
                    const std::function<void()>& first = {}) {
  std::vector<std::future<void>> others;
  // With both policies, work is deferred if the system has no thread to give.
  while (others.size() + 1 < count)
    others.push_back(std::async(std::launch::async | std::launch::deferred, work));
  if (first) first();
  work();
  for (std::future<void>& other : others) other.get();
}

/// Of its SVG, roughly, and 0 if that is unknown.
std::uint64_t size_of(const std::string& file) {
  constexpr std::uint64_t kUsualCompression = 4;
  std::error_code unknown;
  const std::uint64_t bytes = std::filesystem::file_size(file, unknown);
  return unknown ? 0 : bytes * (file.ends_with(".svgz") ? kUsualCompression : 1);
}

Result<BackEnd> open_back_end_and_folder(const RenderSettings& settings) {
  Result<BackEnd> back_end = BackEnd::open(settings.input, settings.adapter, Work::kFinite);
  if (!back_end || settings.output_dir.empty()) return back_end;
  return create_folder(settings.output_dir).and_then([&] { return back_end; });
}

/// Spares the time of freeing it.
template <typename T>
void keep_until_exit(std::unique_ptr<T> object) {
  [[maybe_unused]] static T* volatile kept = nullptr;
  kept = object.release();
}

/// The usual case, in which starting and ending take as long as drawing.
Result<BackEnd> draw_one_on_cpu(const RenderSettings& settings, const std::string& file,
                                const Reporter& report) {
  Result<BackEnd> back_end = open_back_end_and_folder(settings);
  if (!back_end) return back_end;
  auto job = std::make_unique<RenderJob>(settings, file);
  {
    std::optional<HeapPrefaulter> prefaulter;
    if (settings.input.threads() > 1 && !settings.max_memory_mib) prefaulter.emplace(size_of(file));
    job->load();
  }
  RendererOptions options = back_end->options();
  if (options.threads == 0) options.threads = job->threads_worth_starting();
  auto renderer = std::make_unique<Renderer>(options);
  job->draw(*renderer, nullptr, /*others_wait=*/false);
  job->write();
  report(job->outcome());
  keep_until_exit(std::move(job));
  keep_until_exit(std::move(renderer));
  return back_end;
}

class Batch {
 public:
  Batch(const RenderSettings& settings, std::span<const std::string> files, const Reporter& report)
      : settings_(settings), files_(files), report_(report), done_(files.size()) {}

  Result<BackEnd> run();

 private:
  std::size_t count_workers() const;
  void work();
  std::optional<std::size_t> claim_file();
  /// Reports as far as the order allows. True, once, if a GPU should be added.
  bool finish(std::size_t index, std::unique_ptr<RenderJob> job);
  void replace_files();

  const RenderSettings& settings_;
  std::span<const std::string> files_;
  const Reporter& report_;
  std::size_t threads_ = settings_.input.threads();
  std::size_t workers_ = count_workers();
  Spool spool_{settings_.output_dir};
  Allowance source_bytes_{kMostSourceBytesAtOnce};
  Allowance pixels_{kMostPixelsAtOnce};
  std::atomic<std::size_t> loaded_ = 0;
  std::optional<Renderers> renderers_;
  std::shared_future<bool> has_renderers_;

  std::mutex mutex_;  ///< For the rest, and for the console.
  Progress progress_{files_.size()};
  std::vector<std::unique_ptr<RenderJob>> done_;  ///< By file, until they are reported.
  std::size_t claimed_ = 0;
  std::size_t finished_ = 0;
  std::size_t reported_ = 0;
  double drawing_ms_ = 0;
  bool may_add_gpu_ = false;
};

std::size_t Batch::count_workers() const {
  // A memory limit is for the whole program, and a file's time must not run out while it waits for its turn.
  if (settings_.max_memory_mib || settings_.input.has_timeout()) return 1;
  if (BackEnd::starts_on_cpu(settings_.input, settings_.adapter)) return std::min(files_.size(), threads_);
  // Standard input may never end, and a thread that waited for it would hold up a failure to open the device.
  if (std::ranges::contains(files_, kStandardStream)) return 1;
  return std::min({files_.size() + 1, kWorkersForGpu, thread_limit()});
}

std::optional<std::size_t> Batch::claim_file() {
  const std::scoped_lock lock(mutex_);
  if (claimed_ == files_.size() || !check_interrupt()) return std::nullopt;
  progress_.start(files_[claimed_]);
  return claimed_++;
}

void Batch::work() {
  std::optional<Renderer> own;
  while (const std::optional<std::size_t> index = claim_file()) {
    auto job = std::make_unique<RenderJob>(settings_, files_[*index]);
    {
      const Allowance::Share source(source_bytes_, size_of(files_[*index]));
      job->load();
      ++loaded_;
      if (!std::shared_future(has_renderers_).get()) return;
      const Allowance::Share picture(pixels_, job->pixels());
      renderers_->draw(*job, loaded_ == files_.size() ? nullptr : &spool_, own);
      job->write();
    }
    if (finish(*index, std::move(job))) renderers_->add_gpu();
  }
}

bool Batch::finish(std::size_t index, std::unique_ptr<RenderJob> job) {
  const std::scoped_lock lock(mutex_);
  drawing_ms_ += job->outcome().render_ms;
  const double each_ms = drawing_ms_ / static_cast<double>(++finished_);
  done_[index] = std::move(job);
  for (; reported_ < done_.size() && done_[reported_] && !done_[reported_]->is_spooled(); ++reported_)
    report_(std::exchange(done_[reported_], nullptr)->outcome());
  // One slow file among the first few says little about the rest.
  constexpr std::size_t kLeastSample = 8;
  return finished_ >= kLeastSample &&
         gpu_would_pay(each_ms, static_cast<double>(files_.size() - claimed_),
                       static_cast<double>(workers_)) &&
         std::exchange(may_add_gpu_, false);
}

void Batch::replace_files() {
  const auto waiting = std::span(done_).first(claimed_).subspan(reported_);
  if (waiting.empty()) return;
  stop_gently_on_signals();
  std::atomic<std::size_t> next = 0;
  run_on_threads(std::min({waiting.size(), kReplacingThreads, settings_.max_memory_mib ? 1 : thread_limit()}),
                 [&] {
                   for (std::size_t index = next++; index < waiting.size(); index = next++) {
                     if (waiting[index]->is_spooled()) waiting[index]->unspool();
                   }
                 });
  // The command says once that it was interrupted.
  if (!check_interrupt()) return;
  for (const std::unique_ptr<RenderJob>& job : waiting) report_(job->outcome());
}

Result<BackEnd> Batch::run() {
  const std::size_t limit = thread_limit();
  std::optional<Error> failure;
  std::packaged_task<bool()> open([&] {
    const Result<BackEnd> back_end = open_back_end_and_folder(settings_);
    const std::scoped_lock lock(mutex_);
    if (!back_end) {
      failure = back_end.error();
      claimed_ = files_.size();
      return false;
    }
    renderers_.emplace(*back_end, workers_, threads_);
    may_add_gpu_ = back_end->may_move_to_gpu();
    // The workers share --threads for loading and encoding too.
    if (back_end->device() == nullptr) set_thread_limit(limit / workers_);
    return true;
  });
  // Some file is nearly always being written, and a signal would leave it behind under its temporary name.
  if (files_.size() > 1) stop_gently_on_signals();
  has_renderers_ = open.get_future().share();
  // The first files are loaded while a device opens.
  run_on_threads(workers_, [this] { work(); }, std::ref(open));
  set_thread_limit(limit);
  if (!has_renderers_.get()) return std::unexpected(*failure);
  replace_files();
  return renderers_->back_end();
}

}  // namespace

Result<BackEnd> draw_files(const RenderSettings& settings, std::span<const std::string> files,
                           const Reporter& report) {
  const Result<BackEnd> used = files.size() == 1 && BackEnd::starts_on_cpu(settings.input, settings.adapter)
                                   ? draw_one_on_cpu(settings, files.front(), report)
                                   : Batch(settings, files, report).run();
  return check_interrupt().and_then([&] { return used; });
}

}  // namespace druse::cli
