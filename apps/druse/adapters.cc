#include "command.h"
#include "console.h"
#include "druse/device.h"
#include "druse/renderer.h"
#include "json.h"

namespace druse::cli {
namespace {

std::string describe(const AdapterInfo& adapter, bool chosen) {
  return (chosen ? "* " : "  ") + adapter.name + "\n    " + std::string(to_string(adapter.kind)) + ", " +
         adapter.api + ", " + adapter.driver + (adapter.has_timestamps ? ", timers\n" : ", no timers\n") +
         (adapter.problem.empty() ? "" : "    not usable: " + adapter.problem + "\n");
}

Json to_json(const AdapterInfo& adapter) {
  return Json::object({{"name", adapter.name},
                       {"kind", to_string(adapter.kind)},
                       {"api", adapter.api},
                       {"driver", adapter.driver},
                       {"timers", adapter.has_timestamps},
                       {"problem", adapter.problem.empty() ? Json() : Json(adapter.problem)}});
}

class AdaptersCommand : public Command {
 public:
  std::vector<Flag> flags() override { return {}; }

  ExitStatus run(const CommonOptions& common) override {
    const Result<Device> device = Device::create({common.adapter});
    const AdapterInfo* chosen = device ? &device->adapter() : nullptr;
    // What `--backend auto` takes for work that never ends.
    const bool is_named = !common.adapter.empty();
    const bool takes_cpu = !is_named && (chosen == nullptr || chosen->kind == AdapterKind::kSoftware);
    const Renderer cpu;
    if (!common.json) {
      print("  " + cpu.adapter_name() + "\n    the CPU back end, which --backend auto takes " +
            (takes_cpu ? "since there is no GPU\n" : "for short work\n"));
    }
    Json listed = Json::array();
    for (const AdapterInfo& adapter : list_adapters()) {
      listed.push_back(to_json(adapter));
      if (common.json) continue;
      print(describe(adapter,
                     chosen != nullptr && adapter.name == chosen->name && adapter.driver == chosen->driver));
    }
    if (common.json) {
      print_json(chosen != nullptr ? Json(chosen->name) : Json(), takes_cpu ? "cpu" : "tile",
                 {{"cpu", Json::object({{"name", cpu.adapter_name()}, {"threads", cpu.threads()}})},
                  {"adapters", std::move(listed)}});
    }
    return device || !is_named ? ExitStatus::kDone : failed(device.error());
  }
};

}  // namespace

std::unique_ptr<Command> adapters_command() { return std::make_unique<AdaptersCommand>(); }

}  // namespace druse::cli
