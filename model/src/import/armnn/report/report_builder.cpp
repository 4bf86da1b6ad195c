#include "inferlap/model/report_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "import/armnn/armnn.hpp"
#include "import/armnn/report/gpu_costs.hpp"
#include "import/armnn/report/inference_events.hpp"
#include "import/armnn/report/logged_times.hpp"
#include "import/armnn/report/network_filler.hpp"
#include "import/armnn/report/schedule.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap {
namespace report {

// The model and the schedule that a report becomes take about this many times its own memory.
constexpr std::uint64_t kGrowthInModel = 4;

struct KeptReport {
  Report report;
  InferenceEvents events;  // They stay where they are when the report moves.
  std::size_t run = 0;
  std::uint64_t first_inference_hash = 0;
};

// What a log tells of one run of a program.
struct LoggedRun {
  Process process;
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> fallback_positions;
  bool has_report = false;
  LoggedTimes times;
};

namespace {

void AddPhase(std::vector<StartupPhase>& phases, std::string_view name, Nanos duration) {
  auto phase = std::find_if(phases.begin(), phases.end(),
                            [&](const StartupPhase& known) { return known.name == name; });
  if (phase == phases.end()) phase = phases.insert(phase, {std::string(name), 0});
  phase->duration = AddTimes(phase->duration, duration);
}

void AddSectionTime(const Report& report, std::string_view section, std::string_view phase,
                    std::vector<StartupPhase>& phases) {
  const ReportEvent* const event = FindSection(report, section);
  const ReportMeasurement* const times = event ? FindMeasurement(*event, kWallTime) : nullptr;
  if (times == nullptr) return;
  for (const Nanos duration : times->values) {
    if (duration >= 0) AddPhase(phases, phase, duration);
  }
}

// A report's own times are exact, where the log's are rounded.
std::vector<StartupPhase> MergePhases(const std::vector<StartupPhase>& reported,
                                      const std::vector<StartupPhase>& logged) {
  std::vector<StartupPhase> merged;
  for (const std::string_view name :
       {kInitialisationPhase, kParsingPhase, kOptimisationPhase, kLoadingPhase}) {
    const auto has_name = [&](const StartupPhase& phase) { return phase.name == name; };
    const auto& source =
        std::any_of(reported.begin(), reported.end(), has_name) ? reported : logged;
    std::copy_if(source.begin(), source.end(), std::back_inserter(merged), has_name);
  }
  return merged;
}

bool IsSound(const Report& report) { return report.whole && !report.damaged; }

// A workload without an event leaves a gap, which is far longer than the profiler's own overhead.
bool LacksLayers(const Report& report, const Schedule& schedule) {
  constexpr double kLeastLostShare = 0.05;
  constexpr double kLeastUntimedShare = 1.0 / 3;
  constexpr Nanos kLeastUntimedGap = 250'000;
  if (report.is_piece) return true;
  if (!IsSound(report)) return schedule.ShareOutsideSteps() > kLeastLostShare;
  const std::vector<Step>& steps = schedule.Steps();
  const bool only_copies = std::all_of(steps.begin(), steps.end(), [](const Step& step) {
    return step.kind != Step::Kind::kWorkload || step.event->name.ends_with("MemGeneric_Execute");
  });
  return (only_copies ? schedule.ShareOutsideSteps()
                      : schedule.ShareInStandingGaps(kLeastUntimedGap)) >= kLeastUntimedShare;
}

// A changed digit leaves no mark, but also leaves nearly all the other times the same.
bool AreAlikeButForDamage(const KeptReport& a, const KeptReport& b) {
  if (a.report.damaged || b.report.damaged) return ShareOfFirstTimes(a.events, b.events) > 0.5;
  return LookCumulative(a.events, b.events) && ShareOfFirstTimes(a.events, b.events) > 0.8;
}

// Whether a later report of the same network is the better one. One that was cut off or damaged
// lacks layers, so the sound one before it serves better unless that is far behind.
bool Supersedes(const KeptReport& later, const KeptReport& earlier) {
  const std::uint64_t times = CountTimes(later.events);
  const std::uint64_t earlier_times = CountTimes(earlier.events);
  if (IsSound(later.report) != IsSound(earlier.report)) {
    return IsSound(later.report) ? 2 * times >= earlier_times : times > 2 * earlier_times;
  }
  // The table has no kernels and no GUIDs.
  return later.report.form == ReportForm::kJson ? times >= earlier_times : times > earlier_times;
}

}  // namespace
}  // namespace report

struct ReportModelBuilder::State {
  explicit State(const Limits& limits_to_keep) : limits(limits_to_keep), runs(1) {
    model.census.format = armnn::kReportFormat;
  }

  void CountMemory(std::uint64_t added, std::uint64_t freed = 0) {
    bytes = bytes + added - freed;
    if (bytes <= limits.memory_bytes) return;
    throw LimitError(
        fmt::format("it needs more than the memory limit of {}. Raise --max-memory to read it",
                    FormatBytes(limits.memory_bytes)));
  }

  // The position of the kept report that is of the same network as `next`.
  [[nodiscard]] std::optional<std::size_t> FindNetwork(const report::KeptReport& next) {
    const auto same = by_first_inference.find(next.first_inference_hash);
    if (same != by_first_inference.end() && BeginAlike(kept[same->second].events, next.events)) {
      return same->second;
    }
    const auto similar = by_first_time.find(HashOfFirstTime(next.events));
    if (similar != by_first_time.end()) {
      const report::KeptReport& earlier = kept[similar->second];
      const bool one_is_cut = !earlier.report.whole || !next.report.whole;
      if (one_is_cut && BeginAlike(earlier.events, next.events)) return similar->second;
    }
    // Damage may have taken what the hashes are made of. A log prints its networks in turn.
    constexpr std::size_t kMostInTurn = 32;
    for (std::size_t i = kept.size(); i-- > kept.size() - std::min(kept.size(), kMostInTurn);) {
      if (!report::AreAlikeButForDamage(kept[i], next)) continue;
      if (!kept[i].report.damaged && !next.report.damaged) {
        model.Note({Problem::kDamagedReport, 1, next.report.offset,
                    "it differs from an earlier one on their first inference"});
      }
      return i;
    }
    return std::nullopt;
  }

  void Keep(report::KeptReport next) {
    next.first_inference_hash = HashOfFirstInference(next.events);
    const std::size_t position = FindNetwork(next).value_or(kept.size());
    if (position == kept.size()) {
      runs.back().has_report = true;
      kept.push_back({.run = runs.size() - 1});
    } else if (!report::Supersedes(next, kept[position])) {
      return;
    }
    CountMemory(report::kGrowthInModel * next.report.bytes,
                report::kGrowthInModel * kept[position].report.bytes);
    by_first_inference[next.first_inference_hash] = position;
    by_first_time[HashOfFirstTime(next.events)] = position;
    next.run = kept[position].run;
    kept[position] = std::move(next);
  }

  // Returns the process of each run that has one.
  std::vector<ProcessId> AddProcesses() {
    std::vector<std::vector<StartupPhase>> reported(runs.size());
    std::vector<bool> used(runs.size());
    for (const report::KeptReport& entry : kept) {
      used[entry.run] = true;
      auto& phases = reported[entry.run];
      report::AddSectionTime(entry.report, kOptimizeSection, kOptimisationPhase, phases);
      report::AddSectionTime(entry.report, kLoadSection, kLoadingPhase, phases);
    }
    std::vector<ProcessId> ids(runs.size());
    for (std::size_t run = 0; run < runs.size(); ++run) {
      if (kept.empty() ? runs[run].times.Empty() : !used[run]) continue;
      Process& process = runs[run].process;
      process.startup = report::MergePhases(reported[run], process.startup);
      ids[run] = model.processes.Add(std::move(process));
    }
    return ids;
  }

  // Networks are numbered from 1, so that they are easy to select.
  [[nodiscard]] report::IdSource ReserveIds() const {
    report::IdSource ids;
    std::size_t layers = 0;
    for (std::size_t i = 0; i < kept.size(); ++i) {
      ids.Reserve(i + 1);
      for (const report::InferenceEvents::Part& part : kept[i].events.parts) {
        if (part.event->guid) ids.Reserve(*part.event->guid);
        layers += part.is_workload ? 1 : 0;
      }
      for (const ReportDetails& details : kept[i].report.details) {
        if (details.guid) ids.Reserve(*details.guid);
        layers += kept[i].events.HasTimes() ? 0 : 1;
      }
    }
    if (layers > limits.layers) {
      throw LimitError(fmt::format("it holds {} layers, past the layer count limit of {}", layers,
                                   limits.layers));
    }
    return ids;
  }

  Limits limits;
  Model model;
  std::vector<report::LoggedRun> runs;
  std::vector<report::KeptReport> kept;
  std::optional<report::KeptReport> untimed;  // The last report with details but no inference.
  std::optional<report::KeptReport> piece;    // It is used only if no report is timed.
  std::unordered_map<std::uint64_t, std::size_t> by_first_inference;
  std::unordered_map<std::uint64_t, std::size_t> by_first_time;
  std::uint64_t bytes = 0;
};

ReportModelBuilder::ReportModelBuilder(const Limits& limits)
    : state_(std::make_unique<State>(limits)) {}

ReportModelBuilder::~ReportModelBuilder() = default;

void ReportModelBuilder::OnReport(Report report) {
  ++state_->model.census.reports;
  report::KeptReport next{.report = std::move(report), .run = state_->runs.size() - 1};
  next.events = report::FindInferenceEvents(next.report);
  if (next.events.inferences != nullptr) {
    state_->Keep(std::move(next));
  } else if (next.events.is_piece) {
    state_->CountMemory(report::kGrowthInModel * next.report.bytes);
    state_->piece = std::move(next);
  } else if (!next.report.details.empty()) {
    state_->untimed = std::move(next);
  }
}

void ReportModelBuilder::OnVersion(const LoggedVersion& version) {
  if (state_->runs.back().has_report || !state_->runs.back().times.Empty()) {
    state_->CountMemory(sizeof(report::LoggedRun));
    state_->runs.emplace_back();
  }
  state_->runs.back().process.runtime = ReleaseOf("ArmNN v" + version.version);
}

void ReportModelBuilder::OnPhase(const LoggedPhase& phase) {
  if (phase.name == kLoadingPhase) ++state_->runs.back().times.networks_loaded;
  report::AddPhase(state_->runs.back().process.startup, phase.name,
                   std::clamp<Nanos>(phase.duration, 0, kMaxReportValue));
}

void ReportModelBuilder::OnFallback(const LoggedFallback& fallback) {
  report::LoggedRun& run = state_->runs.back();
  std::vector<Fallback>& fallbacks = run.process.fallbacks;
  const auto [entry, is_new] = run.fallback_positions.try_emplace(
      {fallback.op, fallback.backend, fallback.reason}, fallbacks.size());
  if (is_new) {
    state_->CountMemory(2 * (sizeof(Fallback) + fallback.reason.size()));
    fallbacks.push_back({fallback.op, fallback.backend, fallback.reason, 1, fallback.by_delegate});
  } else {
    ++fallbacks[entry->second].count;
  }
}

void ReportModelBuilder::OnProblem(const Diagnostic& diagnostic) { state_->model.Note(diagnostic); }

void ReportModelBuilder::OnInference(const LoggedInference& inference) {
  if (!state_->kept.empty()) return;
  state_->CountMemory(sizeof(Nanos) + sizeof(Inference));
  report::LoggedTimes& times = state_->runs.back().times;
  (inference.of_one_network ? times.of_networks : times.of_model)
      .push_back(std::clamp<Nanos>(inference.duration, 0, kMaxReportValue));
}

bool ReportModelBuilder::HasLoggedTimes() const {
  return std::any_of(state_->runs.begin(), state_->runs.end(),
                     [](const report::LoggedRun& run) { return !run.times.Empty(); });
}

Model ReportModelBuilder::Finish() {
  const std::unique_ptr<State> state =
      std::exchange(state_, std::make_unique<State>(state_->limits));
  Model& model = state->model;
  // A report that was cut off or damaged before its first workload adds nothing to others.
  const auto is_empty_remnant = [](const report::KeptReport& entry) {
    return !report::IsSound(entry.report) && entry.events.parts.empty();
  };
  if (!std::all_of(state->kept.begin(), state->kept.end(), is_empty_remnant)) {
    std::erase_if(state->kept, is_empty_remnant);
  }
  if (state->kept.empty() && state->piece) state->kept.push_back(std::move(*state->piece));
  if (state->kept.empty() && state->untimed) state->kept.push_back(std::move(*state->untimed));

  const std::vector<ProcessId> processes = state->AddProcesses();
  for (std::size_t run = 0; state->kept.empty() && run < processes.size(); ++run) {
    if (processes[run]) report::AddLoggedTimes(state->runs[run].times, processes[run], model);
  }
  report::IdSource ids = state->ReserveIds();
  Nanos end = 0;
  for (const report::KeptReport& entry : state->kept) {
    const NetworkId network =
        model.networks.Add({.id = model.networks.size() + 1, .process = processes[entry.run]});
    report::NetworkFiller filler(model, ids, entry.report, network);
    if (!entry.events.HasTimes()) {
      filler.AddDescribedLayers();
      continue;
    }
    const report::Schedule schedule(entry.events, end, model);
    filler.AddSchedule(schedule);
    model.networks[network].lacks_layers = report::LacksLayers(entry.report, schedule);
    if (entry.events.inferences_are_lost) {
      model.Note({Problem::kDamagedReport, 1, entry.report.offset, "its inferences have no times"});
      for (const InferenceId id : model.networks[network].inferences) {
        model.inferences[id].span.duration = kNoTime;
      }
    }
    end = schedule.End();
  }
  report::SetGpuCosts(model);
  return std::move(model);
}

}  // namespace inferlap
