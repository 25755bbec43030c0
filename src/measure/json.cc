// All that the profiler writes or reads as JSON: reports, traces and baselines.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "druse/profile/report.h"
#include "measure/baseline.h"

namespace druse::profile {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json json_of(const Counters& counters) {
  Json json = Json::object();
  for (const CounterField& field : kCounterFields) json[field.name] = counters.*field.member;
  return json;
}

Json json_of(const Summary& summary) {
  return {{"median_ms", summary.median_ms}, {"p90_ms", summary.p90_ms},   {"p99_ms", summary.p99_ms},
          {"max_ms", summary.max_ms},       {"mean_ms", summary.mean_ms}, {"count", summary.count}};
}

Json json_of(const Estimate& cost) {
  return {{"cost_ms", cost.value_ms},
          {"low_ms", cost.low_ms},
          {"high_ms", cost.high_ms},
          {"significant", cost.significant},
          {"pairs", cost.count}};
}

Json json_of(const RealLoad& load) {
  const Estimate& median = load.median;
  Json json = json_of(load.summary);
  json.update({{"noise", median.value_ms > 0 ? median.high_ms / median.value_ms - 1 : 0},
               {"cpu_ms", load.cpu_ms},
               {"frames_per_loop", load.frames_per_loop}});
  return json;
}

Json json_of(const TimerCheck& timers) {
  const auto if_timed = [&](double value) {
    return timers.verdict != Verdict::kUnsupported && !timers.on_cpu ? Json(value) : Json();
  };
  return {{"verdict", to_string(timers.verdict)},
          {"reasons", timers.reasons},
          {"resolution_ms", if_timed(timers.resolution_ms)},
          {"gpu_ms", if_timed(timers.gpu_ms)},
          {"split_inflation", if_timed(timers.split_inflation)},
          {"cpu_bound", timers.cpu_bound},
          {"on_cpu", timers.on_cpu}};
}

Json json_of(const Diagnosis& diagnosis) {
  Json causes = Json::array();
  for (const Bound cause : diagnosis.undivided_causes) causes.push_back(to_string(cause));
  return {{"bound", to_string(diagnosis.bound)},      {"fill_ms", diagnosis.fill_ms},
          {"overdraw_ms", diagnosis.overdraw_ms},     {"geometry_ms", diagnosis.geometry_ms},
          {"submission_ms", diagnosis.submission_ms}, {"other_ms", diagnosis.other_ms},
          {"undivided_ms", diagnosis.undivided_ms},   {"undivided_causes", std::move(causes)}};
}

Json json_of(const SourceLines& source) {
  if (source.file.empty() && source.line == 0) return {};
  return {{"file", source.file}, {"line", source.line}};
}

Json json_of(const PassCost& pass) {
  Json json = {{"label", pass.label}, {"index", pass.index}};
  json.update(json_of(pass.summary));
  const Estimate interval = pass.ablation.value_or(pass.median);
  json.update({{"low_ms", interval.low_ms},
               {"high_ms", interval.high_ms},
               {"below_resolution", pass.below_resolution},
               {"source", json_of(pass.source)}});
  if (pass.ablation) json["ablation"] = json_of(*pass.ablation);
  return json;
}

Json json_of(const ElementCost& element) {
  Json json = {
      {"id", element.id}, {"selector", element.selector}, {"tag", element.tag}, {"line", element.line}};
  json.update(json_of(element.cost));
  json["source"] = json_of(element.source);
  return json;
}

Json json_of(const SharedCost& cause) {
  Json json = {
      {"kind", cause.kind}, {"name", cause.name}, {"users", cause.users}, {"line", cause.source.line}};
  json.update(json_of(cause.cost));
  return json;
}

Json json_of(const PixelRatioLoad& load) {
  return {{"ratio", load.ratio},
          {"width", load.width_px},
          {"height", load.height_px},
          {"real_load", json_of(load.load)}};
}

Json json_of(const FrameRecord::Span& span) {
  return {{"label", span.label}, {"offset_ms", span.offset_ms}, {"duration_ms", span.duration_ms}};
}

Json json_of(const FrameRecord& frame);

template <typename Item>
Json json_of(const std::vector<Item>& items) {
  Json json = Json::array();
  for (const Item& item : items) json.push_back(json_of(item));
  return json;
}

Json json_of(const FrameRecord& frame) {
  return {{"frame", frame.number},           {"cpu_ms", frame.cpu_ms},
          {"gpu_ms", frame.gpu_ms},          {"cpu_spans", json_of(frame.cpu_spans)},
          {"passes", json_of(frame.passes)}, {"counters", json_of(frame.counters)}};
}

Json json_of(const Report& report) {
  return {{"format", kFormat},
          {"adapter", report.setup.adapter},
          {"file", report.setup.name},
          {"workload", report.setup.workload},
          {"width", report.setup.width_px},
          {"height", report.setup.height_px},
          {"real_load", json_of(report.real_load)},
          {"pixel_ratios", json_of(report.pixel_ratios)},
          {"timers", json_of(report.timers)},
          {"ranked_by", report.ranked_by_ablation ? "ablation" : "timers"},
          {"passes", json_of(report.passes)},
          {"hottest", report.hottest.empty() ? Json() : Json(report.hottest)},
          {"bound", to_string(report.diagnosis.bound)},
          {"advice", report.diagnosis.advice},
          {"diagnosis", json_of(report.diagnosis)},
          {"hottest_diagnosis", report.hottest_diagnosis ? json_of(*report.hottest_diagnosis) : Json()},
          {"elements", json_of(report.elements)},
          {"shared", json_of(report.shared)},
          {"spread_evenly", report.spread_evenly},
          {"counters", json_of(report.counters)},
          {"worst_frames", json_of(report.worst_frames)},
          {"warnings", report.warnings},
          {"notes", report.notes}};
}

enum class Track : std::uint8_t { kCpu = 1, kGpu };

Json track_name(Track track, std::string_view name) {
  return {{"name", "thread_name"}, {"ph", "M"}, {"pid", 1}, {"tid", track}, {"args", {{"name", name}}}};
}

Json slice(Track track, std::string_view name, double begin_ms, double duration_ms) {
  return {{"name", name},
          {"ph", "X"},
          {"pid", 1},
          {"tid", track},
          {"ts", 1000 * begin_ms},
          {"dur", 1000 * duration_ms}};
}

void add_frame(Json& events, Track track, const FrameRecord& frame, double begin_ms) {
  const bool cpu = track == Track::kCpu;
  Json whole =
      slice(track, "frame " + std::to_string(frame.number), begin_ms, cpu ? frame.cpu_ms : frame.gpu_ms);
  whole["args"] = json_of(frame.counters);
  events.push_back(std::move(whole));
  for (const FrameRecord::Span& span : cpu ? frame.cpu_spans : frame.passes) {
    events.push_back(slice(track, span.label, begin_ms + span.offset_ms, span.duration_ms));
  }
}

}  // namespace

std::string to_json(const Report& report) { return dump(json_of(report), 2); }

std::string points_to_json(std::span<const Report> points) {
  if (points.empty()) return to_json(Report());
  Json json = json_of(*std::ranges::max_element(
      points, {}, [](const Report& point) { return point.real_load.summary.median_ms; }));
  if (points.size() > 1) {
    for (const Report& point : points) json["points"].push_back(json_of(point));
  }
  return dump(json, 2);
}

std::string to_chrome_trace(const Report& report) {
  std::map<std::uint64_t, const FrameRecord*> frames;
  for (const FrameRecord& frame : report.worst_frames) frames[frame.number] = &frame;
  for (const FrameRecord& frame : report.recent_frames) frames[frame.number] = &frame;

  Json events = Json::array({track_name(Track::kCpu, "CPU")});
  if (!report.timers.on_cpu) events.push_back(track_name(Track::kGpu, "GPU"));
  double gpu_free_ms = 0;
  for (const auto& [number, frame] : frames) {
    const double begin_ms = frame->cpu_begin_ms - frames.begin()->second->cpu_begin_ms;
    add_frame(events, Track::kCpu, *frame, begin_ms);
    if (frame->passes.empty()) continue;
    // WebGPU does not relate the two clocks, so GPU work is drawn as early as it could have begun.
    const double gpu_begin_ms = std::max(begin_ms + frame->cpu_ms, gpu_free_ms);
    add_frame(events, Track::kGpu, *frame, gpu_begin_ms);
    gpu_free_ms = gpu_begin_ms + frame->gpu_ms;
  }
  return dump(
      {{"traceEvents", std::move(events)},
       {"displayTimeUnit", "ms"},
       {"otherData", {{"adapter", report.setup.adapter}, {"timers", to_string(report.timers.verdict)}}}},
      -1);
}

Result<Baseline> parse_baseline(std::string_view json, std::string_view workload) try {
  const Json whole = Json::parse(json);
  if (whole.at("format") != kFormat)
    return fail(ErrorCode::kUnsupported, "the baseline has another format number");
  Json report = whole;
  for (const Json& point : whole.value("points", Json::array())) {
    if (point.at("workload").get<std::string>() == workload) report = point;
  }
  const std::string verdict = report.at("timers").at("verdict");
  Baseline baseline = {.setup = {.adapter = report.at("adapter"),
                                 .workload = report.at("workload"),
                                 .width_px = report.at("width"),
                                 .height_px = report.at("height")},
                       .median_ms = report.at("real_load").at("median_ms"),
                       .noise = report.at("real_load").at("noise"),
                       .counters = report.at("counters"),
                       .ranked_by_ablation = report.at("ranked_by") == "ablation",
                       .timers_usable = verdict == "trusted" || verdict == "coarse"};
  for (const Json& pass : report.at("passes")) {
    const double median_ms = pass.at("median_ms");
    baseline.passes[pass.at("label").get<std::string>()] = {
        .median_ms = median_ms,
        .most_ms = pass.contains("ablation") ? pass.at("ablation").at("high_ms").get<double>() : median_ms};
  }
  if (baseline.median_ms <= 0) return fail(ErrorCode::kParse, "the baseline's real load is not positive");
  return baseline;
} catch (const Json::exception& error) {
  return fail(ErrorCode::kParse, std::string("not a profile in JSON: ") + error.what());
}

}  // namespace druse::profile
