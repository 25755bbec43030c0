#include "gpu/error_log.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "gpu/error_scope.h"
#include "gpu/host.h"

namespace druse::gpu {
namespace {

struct LiveLogs {
  std::mutex mutex;
  std::unordered_map<std::uintptr_t, ErrorLog*> by_number;
  std::uintptr_t last_number = 0;
};

/// It is never destroyed, since a device may outlast any static object.
LiveLogs& live_logs() {
  static auto* const kLogs = new LiveLogs;
  return *kLogs;
}

/// Calls `use` under the lock, unless the log with this number is gone.
template <typename Use>
void with_log(void* number, const Use& use) {
  const std::scoped_lock lock(live_logs().mutex);
  const auto found = live_logs().by_number.find(std::bit_cast<std::uintptr_t>(number));
  if (found != live_logs().by_number.end()) use(*found->second);
}

Error translate(WGPUErrorType type, std::string_view message) {
  if (type == WGPUErrorType_OutOfMemory) return {ErrorCode::kOutOfMemory, "the GPU is out of memory"};
  return {ErrorCode::kGpu, host::cause_in(message)};
}

}  // namespace

ErrorLog::ErrorLog(MemoryBudget& memory) : memory_(memory) {
  questions_.reserve(64);
  const std::scoped_lock lock(live_logs().mutex);
  number_ = ++live_logs().last_number;
  live_logs().by_number[number_] = this;
}

ErrorLog::~ErrorLog() {
  const std::scoped_lock lock(live_logs().mutex);
  live_logs().by_number.erase(number_);
}

WGPUUncapturedErrorCallbackInfo ErrorLog::uncaptured_error_callback() const {
  const auto on_error = [](const WGPUDevice*, WGPUErrorType type, WGPUStringView message, void* number,
                           void*) {
    with_log(number, [&](ErrorLog& log) {
      log.note(type, from_wgpu(message));
      if (ErrorScope* scope = ErrorScope::open_on_this_thread(log)) {
        if (scope->wants_error()) scope->set_error(translate(type, from_wgpu(message)));
      } else if (!log.first_error_) {
        log.first_error_ = translate(type, from_wgpu(message));
      }
    });
  };
  return {.callback = on_error, .userdata1 = std::bit_cast<void*>(number_)};
}

WGPUDeviceLostCallbackInfo ErrorLog::device_lost_callback() const {
  const auto on_loss = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView, void* number, void*) {
    with_log(number, [](ErrorLog& log) { log.is_device_lost_ = true; });
  };
  return {.mode = WGPUCallbackMode_AllowSpontaneous,
          .callback = on_loss,
          .userdata1 = std::bit_cast<void*>(number_)};
}

void ErrorLog::note(WGPUErrorType type, std::string_view message) {
  if (host::tells_of_loss(message)) is_device_lost_ = true;
  if (type == WGPUErrorType_OutOfMemory) memory_.count_failure();
}

void ErrorLog::remember(Error error) {
  const std::scoped_lock lock(live_logs().mutex);
  if (!first_error_) first_error_ = std::move(error);
}

Status ErrorLog::take() {
  if (is_device_lost_) return fail(ErrorCode::kDeviceLost, "the GPU device was lost; create a new one");
  const std::scoped_lock lock(live_logs().mutex);
  if (!first_error_) return {};
  return std::unexpected(*std::exchange(first_error_, std::nullopt));
}

bool ErrorLog::is_answered(Mark mark) const {
  const std::scoped_lock lock(live_logs().mutex);
  const auto oldest = std::ranges::find(questions_, false, &Question::is_for_pipeline);
  return oldest == questions_.end() || oldest->scope > mark;
}

bool ErrorLog::has_compiled(Mark mark) const {
  const std::scoped_lock lock(live_logs().mutex);
  return questions_.empty() || questions_.front().scope > mark;
}

Error ErrorLog::last_late_error() const {
  const std::scoped_lock lock(live_logs().mutex);
  return last_late_error_;
}

void ErrorLog::discard() {
  const std::scoped_lock lock(live_logs().mutex);
  first_error_.reset();
  // One with a handler is for a shader, which another thread may be compiling.
  for (Question& question : questions_) question.is_dropped |= !question.handler;
}

std::optional<Error> ErrorLog::pop_scopes(WGPUDevice device, std::uint32_t count, bool is_dropped,
                                          bool is_for_pipeline, const LateErrorHandler& handler) {
  std::unique_lock lock(live_logs().mutex);
  const Mark scope = ++last_scope_;
  questions_.push_back({.scope = scope,
                        .missing_answers = count,
                        .is_dropped = is_dropped,
                        .is_for_pipeline = is_for_pipeline,
                        .handler = handler});
  lock.unlock();

  const auto on_answer = [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView message, void* number,
                            void* popped) {
    with_log(number, [&](ErrorLog& log) {
      log.answer(std::bit_cast<std::uintptr_t>(popped), type, from_wgpu(message));
    });
  };
  for (std::uint32_t index = 0; index < count; ++index) {
    wgpuDevicePopErrorScope(device, {.mode = WGPUCallbackMode_AllowSpontaneous,
                                     .callback = on_answer,
                                     .userdata1 = std::bit_cast<void*>(number_),
                                     .userdata2 = std::bit_cast<void*>(static_cast<std::uintptr_t>(scope))});
  }

  lock.lock();
  const auto question = std::ranges::find(questions_, scope, &Question::scope);
  question->is_late = question->missing_answers != 0;
  if (question->is_late) return std::nullopt;
  std::optional<Error> error = std::move(question->error);
  questions_.erase(question);
  return error;
}

void ErrorLog::answer(Mark scope, WGPUErrorType type, std::string_view message) {
  // Only as many of the scope's bits as a pointer holds have made the journey.
  const auto question = std::ranges::find_if(
      questions_, [&](const Question& each) { return static_cast<std::uintptr_t>(each.scope) == scope; });
  assert(question != questions_.end() && question->missing_answers != 0);
  if (type != WGPUErrorType_NoError) {
    note(type, message);
    // Running out of memory makes what follows invalid, and so is the cause.
    if (!question->is_dropped && (!question->error || type == WGPUErrorType_OutOfMemory))
      question->error = translate(type, message);
  }
  if (--question->missing_answers != 0 || !question->is_late) return;

  if (question->error && question->handler) {
    question->handler(std::move(*question->error));
  } else if (question->error && !question->is_dropped) {
    ++late_count_;
    last_late_error_ = first_error_ ? *first_error_ : *question->error;
    first_error_ = last_late_error_;
  }
  questions_.erase(question);
}

}  // namespace druse::gpu
