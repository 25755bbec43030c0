// The experiments on a Subject whose hooks are Python's. druse/_subject.py has checked their types.
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <exception>

#include "../../own_subject.h"
#include "druse/profile/report.h"
#include "module.h"

namespace druse::python {
namespace {

/// A label, `set`, and `restore` or None.
using SwitchFields = std::tuple<std::string, nb::object, nb::object>;

/// Calls Python from experiments that run without the GIL. The first exception is kept, and fails the next
/// frame. The hooks that undo an experiment's changes are still called.
class HookCaller {
 public:
  /// Empty for None. The hook must outlive it.
  template <typename Returned, typename... Arguments>
  void bind(std::function<Returned(Arguments...)>& function, nb::handle hook) {
    if (hook.is_none()) return;
    function = [this, hook](Arguments... arguments) { return call<Returned>(hook, arguments...); };
  }

  void bind(std::function<Status()>& function, nb::handle hook) {
    if (hook.is_none()) return;
    function = [this, hook] {
      if (!raised_) call<void>(hook);
      return status();
    };
  }

  template <typename Returned, typename... Arguments>
  Returned call(nb::handle hook, Arguments... arguments) {
    return guard([&] {
      const nb::object result = hook(arguments...);
      if constexpr (!std::is_void_v<Returned>) return nb::cast<Returned>(result);
    });
  }

  /// Runs `body` with the GIL. If it throws, its result is an empty value.
  template <typename Body>
  std::invoke_result_t<Body> guard(const Body& body) {
    const nb::gil_scoped_acquire acquire;
    try {
      return body();
    } catch (const std::exception&) {
      if (!raised_) raised_ = std::current_exception();
      return std::invoke_result_t<Body>();
    }
  }

  Status status() const { return raised_ ? fail(ErrorCode::kCancelled, "a hook raised") : Status(); }
  void rethrow() const {
    if (raised_) std::rethrow_exception(raised_);
  }

 private:
  std::exception_ptr raised_;
};

/// A subject under a meter, for one call.
class HookedSubject {
 public:
  HookedSubject(const nb::dict& hooks, nb::handle timers) {
    const auto hook = [&](const char* name) { return hooks.get(name, nb::none()); };
    const auto assign = [&]<typename Value>(Value& value, const char* name) {
      if (!hook(name).is_none()) value = nb::cast<Value>(hook(name));
    };
    caller_.bind(subject_.frame, hook("draw"));
    caller_.bind(subject_.read_pixel, hook("read_pixel"));
    caller_.bind(subject_.set_idle_skipping, hook("set_idle_skipping"));
    caller_.bind(subject_.set_dynamic_resolution, hook("set_dynamic_resolution"));
    caller_.bind(subject_.start_loop, hook("start_loop"));
    caller_.bind(subject_.set_scale, hook("set_scale"));
    caller_.bind(subject_.set_density, hook("set_density"));
    caller_.bind(subject_.set_draw_factor, hook("set_draw_factor"));
    caller_.bind(subject_.warnings, hook("warnings"));
    caller_.bind(options_.clock, hook("clock_ms"));
    caller_.bind(options_.progress, hook("progress"));
    bind_counters(hook("counters"));
    bind_run_loop(hook("run_loop"));
    assign(subject_.layers_per_pixel, "layers_per_pixel");
    assign(subject_.sparse_density, "sparse_density");
    assign(subject_.outlines_cost_by_length, "outlines_cost_by_length");
    assign(subject_.draw_calls_are_fixed, "draw_calls_are_fixed");
    assign(subject_.trust_scales, "trust_scales");
    assign(options_.frames_per_loop, "frames_per_loop");
    subject_.stages = switches(nb::cast<std::vector<SwitchFields>>(hook("stages")));
    subject_.timers = frame_timers(timers);
    if (const Status usable = bindings::check_subject(subject_); !usable) raise(usable.error());
  }

  /// Their hooks must outlive them.
  std::vector<profile::Switch> switches(const std::vector<SwitchFields>& fields) {
    std::vector<profile::Switch> parts;
    for (const auto& [label, set, restore] : fields) {
      profile::Switch& part = parts.emplace_back(profile::Switch{.label = label});
      caller_.bind(part.set, set);
      caller_.bind(part.restore, restore);
    }
    return parts;
  }

  /// Waits let go of the GIL, which wgpu-py's polling thread needs.
  template <typename Experiment>
  auto measure(const Experiment& experiment) {
    auto result = [&] {
      const nb::gil_scoped_release release;
      profile::Meter meter(subject_, options_);
      return experiment(meter);
    }();
    caller_.rethrow();
    return unwrap(std::move(result));
  }

 private:
  void bind_counters(nb::handle hook) {
    if (hook.is_none()) return;
    subject_.counters = [this, hook] {
      caller_.guard([&] {
        Counters totals;
        for (const auto& [name, count] : nb::cast<std::map<std::string, std::uint64_t>>(hook())) {
          const auto* field = std::ranges::find(kCounterFields, name, &CounterField::name);
          if (field == kCounterFields.end())
            raise({ErrorCode::kInvalidArgument,
                   "counters gave \"" + name + "\", which is no key of Renderer.counters"});
          totals.*field->member = count;
        }
        if (const Status rising = totals_.follow(totals); !rising) raise(rising.error());
      });
      return totals_.latest();
    };
  }

  void bind_run_loop(nb::handle hook) {
    if (hook.is_none()) return;
    subject_.run_loop = [this, hook](std::uint32_t frames, auto... /*timing*/) -> Result<profile::Loop> {
      std::array<double, 2> times_ms = {};
      if (caller_.status()) times_ms = caller_.call<std::array<double, 2>>(hook, frames);
      return caller_.status().transform([&] { return profile::Loop{times_ms[0], times_ms[1]}; });
    };
  }

  HookCaller caller_;
  bindings::RunningTotals totals_;
  profile::Subject subject_;
  profile::MeterOptions options_;
};

profile::Report profile_subject(const nb::dict& hooks, nb::handle timers, const std::string& name,
                                const std::string& adapter, const std::string& workload,
                                std::uint32_t width_px, std::uint32_t height_px, double budget_ms,
                                bool diagnose) {
  return HookedSubject(hooks, timers).measure([&](profile::Meter& meter) {
    return profile::run_profile(meter, {name, adapter, workload, width_px, height_px},
                                {.budget_ms = budget_ms, .diagnose = diagnose});
  });
}

nb::list ablate_subject(const nb::dict& hooks, nb::handle timers, const nb::list& switches,
                        double budget_ms) {
  HookedSubject subject(hooks, timers);
  const auto parts = subject.switches(nb::cast<std::vector<SwitchFields>>(switches));
  nb::list costs;
  for (const auto& [cost, differences] : subject.measure(
           [&](profile::Meter& meter) { return bindings::warm_up_and_ablate(meter, parts, budget_ms); }))
    costs.append(nb::make_tuple(cost.value_ms, cost.low_ms, cost.high_ms, cost.significant));
  return costs;
}

}  // namespace

void bind_subjects(nb::module_& module) {
  const nb::arg any;
  module.def("profile_subject", profile_subject, any, nb::arg().none(), any, any, any, any, any, any, any);
  module.def("ablate", ablate_subject, any, nb::arg().none(), any, any);
}

}  // namespace druse::python
