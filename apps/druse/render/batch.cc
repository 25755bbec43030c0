#include "render/batch.h"

#include <utility>
#include <vector>

#include "console.h"
#include "interrupt.h"

namespace druse::cli {
namespace {

/// On a thread of its own, unless the system has none to give.
constexpr std::launch kInBackground = std::launch::async | std::launch::deferred;

std::future<RenderJob> start_writing(RenderJob drawn) {
  return std::async(kInBackground, [job = std::make_shared<RenderJob>(std::move(drawn))] {
    job->write();
    return std::move(*job);
  });
}

}  // namespace

Batch::Batch(const RenderSettings& settings, std::span<const std::string> files)
    : settings_(settings), files_(files), loading_(start_loading(files.front())) {}

std::future<RenderJob> Batch::start_loading(const std::string& file) const {
  // Standard input may never end, and a thread that waited for it would hold up a failure to open the device.
  // Nor may a file's time run out while it waits to be drawn.
  const bool in_turn = settings_.max_memory_mib || settings_.input.has_timeout() || file == kStandardStream;
  return std::async(in_turn ? std::launch::deferred : kInBackground, [&settings = settings_, &file] {
    RenderJob job(settings, file);
    job.load();
    return job;
  });
}

void Batch::run(Renderer& renderer, const std::function<void(const Outcome&)>& report) && {
  Progress progress(files_.size());
  Spool spool(settings_.output_dir);
  std::vector<RenderJob> waiting;
  std::future<RenderJob> writing;
  const auto finish_writing = [&] {
    if (!writing.valid()) return;
    RenderJob job = writing.get();
    if (waiting.empty() && !job.is_spooled()) {
      report(job.outcome());
    } else {
      waiting.push_back(std::move(job));
    }
  };
  for (std::size_t index = 0; index < files_.size() && check_interrupt(); ++index) {
    if (settings_.max_memory_mib) finish_writing();
    progress.start(files_[index]);
    RenderJob job = loading_.get();
    const bool is_last = index + 1 == files_.size();
    if (!is_last) loading_ = start_loading(files_[index + 1]);
    job.draw(renderer, is_last ? nullptr : &spool);
    finish_writing();
    writing = start_writing(std::move(job));
  }
  finish_writing();
  if (!waiting.empty()) stop_gently_on_signals();
  for (RenderJob& job : waiting) {
    if (job.is_spooled()) job.unspool();
    // The command says once that it was interrupted.
    if (check_interrupt()) report(job.outcome());
  }
}

}  // namespace druse::cli
