#include "import/armnn/report/logged_times.hpp"

#include <fmt/format.h>

#include "import/armnn/report/schedule.hpp"

namespace inferlap::report {

void AddLoggedTimes(const LoggedTimes& times, ProcessId process, Model& model) {
  const std::vector<Nanos>& durations = times.of_model.empty() ? times.of_networks : times.of_model;
  const std::size_t loaded = times.of_model.empty() ? times.networks_loaded : 1;
  // The parts of a model that the delegate took run in turn.
  const std::size_t parts = loaded > 1 && durations.size() % loaded == 0 ? loaded : 1;
  const std::size_t first_network = model.networks.size();
  for (std::size_t part = 0; part < parts; ++part) {
    model.networks.Add(
        {.id = model.networks.size() + 1, .process = process, .starts_are_placed = true});
  }
  const ThreadId thread = model.threads.Add({.process = process});
  for (std::size_t i = 0; i < durations.size(); ++i) {
    const NetworkId network(first_network + i % parts);
    const Nanos start = model.inferences.empty() ? 0
                                                 : AddTimes(model.inferences.back().span.start,
                                                            model.inferences.back().span.duration);
    model.networks[network].inferences.push_back(
        model.inferences.Add({.id = model.inferences.size() + 1,
                              .span = {start, durations[i]},
                              .network = network,
                              .thread = thread,
                              .number = static_cast<std::uint32_t>(i / parts)}));
  }

  std::string detail =
      "the log times whole inferences, and no layers. For those, run ExecuteNetwork with -e "
      "(--event-based-profiling), or give the TfLite delegate the option enable-internal-profiling";
  if (loaded > 1) {
    detail += fmt::format(". It loads {} networks and does not say which ran, so {}", loaded,
                          parts > 1 ? "they are taken to run in turn" : "their times are mixed");
  }
  model.Note({Problem::kProfileLimitation, 1, std::nullopt, detail});
}

}  // namespace inferlap::report
