// A probe's requests and replies in JSON, for both ends.
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "druse/profile/probe.h"

// NOLINTBEGIN(misc-use-internal-linkage): the library finds these by argument-dependent lookup.
namespace druse {

static void to_json(nlohmann::json& json, const Counters& counters) {
  json = nlohmann::json::object();
  for (const CounterField& field : kCounterFields) {
    if (counters.*field.member != 0) json[field.name] = counters.*field.member;
  }
}

static void from_json(const nlohmann::json& json, Counters& counters) {
  for (const CounterField& field : kCounterFields)
    counters.*field.member = json.value(field.name, std::uint64_t{0});
}

namespace profile {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SourceLines, file, line, first_line, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Survey::Pass, label, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Survey::Element, label, pass, draws, source, layers_per_pixel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Survey, adapter, width_px, height_px, passes, elements,
                                                switches, has_timers, times_elements, has_pixel_ratio,
                                                timer_period_ns, warnings, notes)
NLOHMANN_JSON_SERIALIZE_ENUM(Timing::Kind, {{Timing::Kind::kOff, "off"},
                                            {Timing::Kind::kPasses, "passes"},
                                            {Timing::Kind::kWhole, "whole"},
                                            {Timing::Kind::kElement, "element"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Timing, kind, element)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Trial::Window, left, top, right, bottom)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Trial, frames, scale, density, draw_factor, window,
                                                passes_off, elements_off, switches_off)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TrialResult::Stamps, index, begin_ticks, end_ticks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TrialResult::Frame, cpu_begin_ms, cpu_end_ms, stamps,
                                                counters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TrialResult, elapsed_ms, frames)
// NOLINTEND(misc-use-internal-linkage)

namespace {

using Message = nlohmann::json;

std::string line_of(const Message& message) {
  return message.dump(-1, ' ', false, Message::error_handler_t::replace);
}

template <typename Reply>
Result<Reply> request(const RemoteProbe::Ask& ask, const char* name, const Message& argument) try {
  const Result<std::string> text = ask(line_of({{name, argument}}));
  DRUSE_TRY(text);
  const Message reply = Message::parse(*text);
  if (reply.contains("error")) return fail(ErrorCode::kUnsupported, reply.at("error").get<std::string>());
  return reply.get<Reply>();
} catch (const Message::exception& error) {
  return fail(ErrorCode::kParse, std::string("the probe's reply cannot be read: ") + error.what());
}

template <typename Reply>
std::string reply_with(const Result<Reply>& result) {
  return line_of(result ? Message(*result) : Message{{"error", result.error().message}});
}

}  // namespace

Result<Survey> Probe::set_pixel_ratio(double /*ratio*/) {
  return fail(ErrorCode::kUnsupported, "this probe has no pixel ratio");
}

Result<Survey> RemoteProbe::survey() { return request<Survey>(ask_, "survey", Message::object()); }
Result<TrialResult> RemoteProbe::run(const Trial& trial) { return request<TrialResult>(ask_, "run", trial); }
Result<Survey> RemoteProbe::set_pixel_ratio(double ratio) {
  return request<Survey>(ask_, "set_pixel_ratio", ratio);
}

std::string answer(Probe& probe, std::string_view request) try {
  const Message message = Message::parse(request);
  if (message.contains("survey")) return reply_with(probe.survey());
  if (message.contains("run")) return reply_with(probe.run(message.at("run").get<Trial>()));
  return reply_with(probe.set_pixel_ratio(message.at("set_pixel_ratio")));
} catch (const Message::exception& error) {
  return line_of({{"error", std::string("the request cannot be read: ") + error.what()}});
}

}  // namespace profile
}  // namespace druse
