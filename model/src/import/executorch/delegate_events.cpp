#include "import/executorch/delegate_events.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "import/name_parts.hpp"
#include "support/sorting.hpp"

namespace inferlap::executorch {

using namespace tables;

namespace {

using Events = std::span<const ProfileEvent* const>;

ListedExecution ExecutionOf(const ProfileEvent& event, Span span) {
  return {0,
          event.delegate_name.empty()
              ? fmt::format("delegate event {}", event.delegate_number.value_or(0))
              : std::string(event.delegate_name),
          span};
}

// Qualcomm's events start at 0, and end at a value in the unit that their names give. Totals and
// counts stand beside the layers.
DelegateLayers LayersOfQualcomm(Events events, Span call) {
  constexpr std::uint64_t kLargestValue = 1'000'000'000'000;
  DelegateLayers layers;
  bool in_cycles = false;
  std::optional<Nanos> on_accelerator;
  const bool has_ids = std::any_of(events.begin(), events.end(), [](const ProfileEvent* event) {
    return Mentions(event->delegate_name, "OpId_");
  });
  for (const ProfileEvent* event : events) {
    const std::string_view name = event->delegate_name;
    const auto value = static_cast<Nanos>(std::min(event->end, kLargestValue) * 1000);
    const bool is_total = Mentions(name, " time") || name.starts_with("Time for") ||
                          name.ends_with("(count)") || name.ends_with("(bytes)");
    if (name == "Accelerator (execute) time (us)") on_accelerator = value;
    if (has_ids ? !Mentions(name, "OpId_") : is_total) continue;
    layers.executions.push_back(ExecutionOf(*event, {0, value}));
    in_cycles = in_cycles || !name.ends_with("(us)");
  }
  const double busy = in_cycles ? static_cast<double>(on_accelerator.value_or(call.duration))
                                : TotalDuration(layers.executions);
  LayOut(layers.executions, busy, call);
  if (!in_cycles) return layers;
  layers.limitation =
      on_accelerator
          ? "the delegate counts cycles, so its layers' times are estimates: each one's share of "
            "the accelerator's time"
          : "the delegate counts cycles, so its layers' times are estimates: each one's share of "
            "the whole call";
  return layers;
}

// An event that holds others is a heading, such as "execute", and not a layer.
void KeepInnermost(std::vector<ListedExecution>& executions) {
  StableSort(executions, [](const ListedExecution& a, const ListedExecution& b) {
    return a.span.start < b.span.start;
  });
  std::vector<std::size_t> timed;
  for (std::size_t i = 0; i < executions.size(); ++i) {
    if (executions[i].span.duration > 0) timed.push_back(i);
  }
  StableSort(timed, [&](std::size_t a, std::size_t b) {
    return std::pair(executions[a].span.start, -executions[a].span.duration) <
           std::pair(executions[b].span.start, -executions[b].span.duration);
  });
  for (std::size_t i = 0; i + 1 < timed.size(); ++i) {
    Span& outer = executions[timed[i]].span;
    if (executions[timed[i + 1]].span.End() <= outer.End()) outer = {};
  }
  std::erase_if(executions,
                [](const ListedExecution& execution) { return !execution.span.Finished(); });
}

}  // namespace

DelegateLayers LayersOfCall(Events events, const ProfileEvent& call, Span call_span,
                            const Clock& clock) {
  const auto starts_at_zero = [](const ProfileEvent* event) { return event->start == 0; };
  if (call.start != 0 && std::all_of(events.begin(), events.end(), starts_at_zero)) {
    return LayersOfQualcomm(events, call_span);
  }
  std::vector<ListedExecution> on_host;
  std::vector<ListedExecution> on_device;
  for (const ProfileEvent* event : events) {
    if (const std::optional<Span> span = clock.Within(*event, call, call_span)) {
      on_host.push_back(ExecutionOf(*event, *span));
    } else {
      on_device.push_back(
          ExecutionOf(*event, {0, clock.DurationOf(*event).value_or(kMaxTime / 2)}));
    }
  }
  if (on_device.empty()) {
    KeepInnermost(on_host);
    return {std::move(on_host)};
  }
  // A GPU's timestamps are of its own clock, and the host's events only wait for that work.
  const double sum = TotalDuration(on_device);
  if (sum > static_cast<double>(call_span.duration)) {
    return {
        {},
        "a delegate's own events are in an unknown unit, so its whole call is shown as one layer"};
  }
  LayOut(on_device, sum, call_span);
  return {std::move(on_device),
          "a delegate's own events are on another clock, so they were laid end to end"};
}

}  // namespace inferlap::executorch
