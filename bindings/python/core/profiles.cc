#include <dlfcn.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>

#include <exception>

#include "druse/inspect.h"
#include "druse/profile/pass_timers.h"
#include "module.h"

#ifdef DRUSE_DELAY_LOAD
#include "delay_load.h"
#endif

namespace druse::python {
namespace {

constexpr double kLongestSoftwareSampleMs = 600'000;

template <typename Handle>
Handle handle_at(std::uintptr_t address) {
  return reinterpret_cast<Handle>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Timers on a device of wgpu-py. They share nothing with the process's renderers, and their Python owner
/// keeps them to one thread. Whatever may wait lets go of the GIL, which wgpu-py's polling thread needs.
class HostTimers {
 public:
  HostTimers(nb::object host, std::uintptr_t device, std::uintptr_t adapter, std::uint32_t max_passes)
      : host_(std::move(host)) {
    run(Pace::kBrief, {}, {}, [&] {
      return Device::adopt(handle_at<WGPUDevice>(device), handle_at<WGPUAdapter>(adapter))
          .and_then([&](const Device& adopted) {
            adapter_ = adopted.adapter().name;
            profile::TimerOptions options = {.timeline = {.max_passes = max_passes}};
            if (adopted.adapter().kind == AdapterKind::kSoftware) {
              options.timeline.max_sample_ms = kLongestSoftwareSampleMs;
            }
            return profile::PassTimers::create(adopted, options);
          })
          .transform([&](profile::PassTimers timers) { timers_.emplace(std::move(timers)); });
    });
  }
  ~HostTimers() {
    const nb::gil_scoped_release release;
    timers_.reset();
  }
  HostTimers(const HostTimers&) = delete;
  HostTimers& operator=(const HostTimers&) = delete;

  profile::PassTimers* operator->() { return &*timers_; }

  nb::list passes() {
    nb::list passes;
    for (const profile::PassStatistics& pass : timers_->timeline().report()) {
      const profile::Summary& times = pass.summary;
      passes.append(nb::make_tuple(pass.label, times.count, times.median_ms, times.mean_ms, times.p90_ms,
                                   times.p99_ms, times.max_ms, pass.below_resolution));
    }
    return passes;
  }

  /// The first exception of a callback ends the experiments, and is raised from here.
  profile::Report measure(const std::string& name, double budget_ms, const std::function<void()>& draw,
                          const std::function<void()>& wait, const std::function<void(double)>& set_scale) {
    std::exception_ptr raised;
    const auto call = [&raised](const auto& callback, auto... arguments) -> Status {
      try {
        if (!raised) callback(arguments...);
      } catch (const nb::python_error&) {
        raised = std::current_exception();
      }
      return raised ? fail(ErrorCode::kCancelled, "a callback raised") : Status();
    };
    profile::Subject subject = {
        .frame = [&] { return call(draw); }, .read_pixel = [&] { return call(wait); }, .timers = &*timers_};
    if (set_scale) subject.set_scale = [&](double scale) { std::ignore = call(set_scale, scale); };

    Result<profile::Report> report = [&] {
      const nb::gil_scoped_release release;
      profile::Meter meter(std::move(subject));
      return profile::run_profile(meter, {.name = name, .adapter = adapter_}, {.budget_ms = budget_ms});
    }();
    if (raised) std::rethrow_exception(raised);
    return unwrap(std::move(report));
  }

 private:
  nb::object host_;  ///< The device's error callbacks are freed with it, so it outlives the timers.
  std::string adapter_;
  std::optional<profile::PassTimers> timers_;
};

/// The address of wgpuDeviceAddRef, which tells one copy of wgpu-native from another, and the file that it is
/// in.
std::pair<std::uintptr_t, std::filesystem::path> wgpu_library() {
#ifdef DRUSE_DELAY_LOAD
  const void* address = delay_load::address_of("wgpuDeviceAddRef");
#else
  const auto* address = reinterpret_cast<const void*>(&wgpuDeviceAddRef);
#endif
  Dl_info library = {.dli_fname = ""};
  dladdr(address, &library);
  return {reinterpret_cast<std::uintptr_t>(address),
          std::filesystem::path(library.dli_fname).lexically_normal()};
}

void bind_host_timers(nb::module_& module) {
  using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
  module.def("wgpu_library", wgpu_library);
  nb::class_<HostTimers>(module, "HostTimers")
      .def(nb::init<nb::object, std::uintptr_t, std::uintptr_t, std::uint32_t>())
      .def("queries", [](HostTimers& timers) { return reinterpret_cast<std::uintptr_t>(timers->queries()); })
      .def(
          "begin_frame", [](HostTimers& timers) { timers->begin_frame(); }, WithoutGil())
      .def("slot",
           [](HostTimers& timers, std::string_view label) {
             timers->begin_cpu_span(label);
             const profile::QuerySlot slot = timers->slot(label);
             const auto if_any = [](std::uint32_t index) {
               return index != profile::QuerySlot::kNone ? std::optional(index) : std::nullopt;
             };
             return std::array{if_any(slot.begin), if_any(slot.end)};
           })
      .def("forget_slots", [](HostTimers& timers) { timers->forget_slots(); })
      .def(
          "resolve",
          [](HostTimers& timers, std::uintptr_t encoder) {
            timers->resolve(handle_at<WGPUCommandEncoder>(encoder));
          },
          WithoutGil())
      .def(
          "end_frame", [](HostTimers& timers) { timers->end_frame(); }, WithoutGil())
      .def(
          "flush", [](HostTimers& timers) { timers->flush(); }, WithoutGil())
      .def("clear", [](HostTimers& timers) { timers->timeline().clear(); })
      .def("passes", &HostTimers::passes)
      .def("measure", &HostTimers::measure, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

Inspection inspect_shot(SharedRenderer& renderer, SharedDocument& shared, const Shot& shot,
                        const std::string& name, std::string_view workload, double budget_ms,
                        bool find_elements, const Deadline& deadline) {
  const InspectOptions options = {.name = name,
                                  .view = shot.view,
                                  .width_px = shot.width_px,
                                  .height_px = shot.height_px,
                                  .workload = workload_kind(workload).value(),
                                  .budget_ms = budget_ms,
                                  .find_elements = find_elements,
                                  .renderer = renderer.options,
                                  .deadline = deadline};
  return run(Pace::kLong, deadline, {shared.document.resource(), renderer.parts.resource()}, [&] {
    const std::optional<Device>& device = renderer.parts->device;
    return device ? inspect_document(*device, *shared.document, options)
                  : inspect_document(*shared.document, options);
  });
}

}  // namespace

void bind_profiles(nb::module_& module) {
  using profile::Report;
  nb::class_<profile::Comparison>(module, "Comparison")
      .def_ro("regressions", &profile::Comparison::regressions)
      .def_ro("notes", &profile::Comparison::notes);
  nb::class_<Report>(module, "Report")
      .def("to_text", [](const Report& report) { return lenient_text(to_text(report)); })
      .def("to_json", &profile::to_json)
      .def("to_trace", &profile::to_chrome_trace)
      .def("compare_with_baseline",
           [](const Report& report, std::string_view json) {
             return unwrap(compare_with_baseline(report, json));
           })
      .def("compare_with_budget", &profile::compare_with_budget);
  nb::class_<Inspection>(module, "Inspection")
      .def_ro("report", &Inspection::report)
      .def("to_html", [](const Inspection& inspection) {
        return lenient_text(run(Pace::kBrief, {}, {}, [&] { return to_html(inspection); }));
      });
  module.def("inspect", &inspect_shot);
  bind_host_timers(module);
}

}  // namespace druse::python
