// Charges the work on a device to the executions of nodes that launched it.
#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "import/chrome/kernel_names.hpp"
#include "import/onnxruntime/profile.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::onnxruntime {
namespace {

class Launchers {
 public:
  Launchers(const Profile& profile, const TextPool& texts, const Model& model)
      : texts_(texts), model_(model) {
    for (std::size_t i = 0; i < profile.executions.size(); ++i) {
      const chrome::Slice& slice = profile.executions[i];
      by_order_.emplace(slice.order, ExecutionId(i));
      by_name_[profile.nodes[slice.what].name].emplace_back(i);
    }
    for (const DeviceEvent& event : profile.device_events) {
      if (!event.node_name) continue;
      ++counts_[{event.node_name, event.name}].total;
      shares_clock_ = shares_clock_ && IsWithinRuns(profile, event.span.start);
    }
  }

  // Some releases count the device's time from its own first event.
  [[nodiscard]] bool SharesClock() const { return shares_clock_; }

  // Events must be asked for in the order of their starts.
  ExecutionId Of(const DeviceEvent& event) {
    if (event.launcher) return by_order_.at(*event.launcher);
    const auto named = by_name_.find(texts_[event.node_name]);
    if (!event.node_name || named == by_name_.end()) return {};
    Count& count = counts_[{event.node_name, event.name}];
    return chrome::LauncherOf(model_, named->second, count.taken++, count.total,
                              shares_clock_ ? event.span.start : kNoTime);
  }

 private:
  struct Count {
    std::size_t total = 0;
    std::size_t taken = 0;
  };

  // Work may still run after the host's run has returned, but not long after the last.
  static bool IsWithinRuns(const Profile& profile, Nanos time) {
    if (profile.runs.empty()) return false;
    const Nanos start = profile.runs[0].span.start;
    return time >= start && (time - start) / 2 <= profile.runs.back().span.End() - start;
  }

  const TextPool& texts_;
  const Model& model_;
  std::unordered_map<std::uint32_t, ExecutionId> by_order_;
  std::unordered_map<std::string_view, std::vector<ExecutionId>> by_name_;
  std::map<std::pair<TextId, TextId>, Count> counts_;
  bool shares_clock_ = true;
};

}  // namespace

void AddDeviceEvents(const Profile& profile, const TextPool& texts, ProfileBuilder& builder) {
  if (profile.device_events.empty()) return;
  Model& model = builder.Unfinished();
  Launchers launchers(profile, texts, model);
  std::uint64_t unmatched = 0;
  double unmatched_time = 0;
  for (const DeviceEvent& event : profile.device_events) {
    const ExecutionId execution = launchers.Of(event);
    if (!execution) {
      ++unmatched;
      unmatched_time += static_cast<double>(event.span.duration);
      continue;
    }
    Kernel kernel{.name = std::string(texts[event.name]),
                  .layer = model.executions[execution].layer,
                  .on_gpu = true};
    kernel.short_name = chrome::ShortKernelName(kernel.name);
    if (launchers.SharesClock()) {
      const std::string_view stream = texts[event.stream];
      kernel.stream = stream.empty() ? "GPU" : fmt::format("GPU, stream {}", stream);
    }
    builder.AddKernelRun(
        builder.AddKernel(std::move(kernel)), execution,
        {launchers.SharesClock() ? event.span.start : kNoTime, event.span.duration});
  }
  if (unmatched == 0) return;
  model.Note({Problem::kUnmatchedDeviceWork, unmatched, std::nullopt,
              fmt::format("{} in all, such as copies of weights, inputs and outputs",
                          FormatDuration(unmatched_time))});
}

}  // namespace inferlap::onnxruntime
