#include "inferlap/model/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/averages.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap {
namespace {

// Removes rows from a table, and remembers where the others went.
template <typename Row>
class Renumbering {
 public:
  template <typename Keep>
  Renumbering(Table<Row>& table, Keep keep) {
    std::size_t kept = 0;
    for (Row& row : table) {
      ids_.push_back(keep(row) ? Id<Row>(kept++) : Id<Row>());
      if (ids_.back() && &table[ids_.back()] != &row) table[ids_.back()] = std::move(row);
    }
    table.resize(kept);
  }

  // Changes `id` to the row's new one, and says whether it still has one.
  bool Update(Id<Row>& id) const {
    if (id) id = ids_[id.index];
    return static_cast<bool>(id);
  }

  void Update(std::vector<Id<Row>>& ids) const {
    for (Id<Row>& id : ids) Update(id);
    std::erase(ids, Id<Row>());
  }

 private:
  std::vector<Id<Row>> ids_;
};

// As std::erase_if, but the predicate may change the rows that it keeps.
template <typename Row, typename Keep>
void KeepRows(std::vector<Row>& rows, Keep keep) {
  std::size_t kept = 0;
  for (Row& row : rows) {
    if (keep(row)) rows[kept++] = row;
  }
  rows.resize(kept);
}

bool IsCalled(const Network& network, const std::string& name) {
  return name.empty() || name == network.name || name == std::to_string(network.id) ||
         name == fmt::format("{}:{}", network.process.index, network.id);
}

void RequireMatch(const Model& model, const Selection& selection) {
  constexpr std::size_t kMostListed = 10;
  bool named = selection.network.empty();
  std::vector<std::string> offers;
  for (const Network& network : model.networks) {
    if (offers.size() < kMostListed) {
      offers.push_back(fmt::format("{} with {}", DisplayName(model, network),
                                   FormatCount(network.inferences.size(), "inference")));
    }
    if (!IsCalled(network, selection.network)) continue;
    named = true;
    if (selection.first == 0 || selection.first < network.inferences.size()) return;
  }
  const std::string missing = named
                                  ? fmt::format("no inference {} (the first is 0)", selection.first)
                                  : fmt::format("no network \"{}\"", selection.network);
  if (offers.empty()) offers.emplace_back("no networks");
  throw Error(fmt::format("{} has {}. It has {}", model.name, missing, fmt::join(offers, ", ")));
}

// From the first start to the last end.
std::pair<Nanos, Nanos> TimeOfInferences(const Model& model) {
  Nanos from = kMaxTime;
  Nanos to = -kMaxTime;
  for (const Inference& inference : model.inferences) {
    if (!inference.span.Started()) continue;
    from = std::min(from, inference.span.start);
    to = std::max(to, inference.span.Finished() ? inference.span.End() : kMaxTime);
  }
  return {from, to};
}

// Counters and other entities belong to no inference, so they are kept by time.
void KeepTime(Model& model, Nanos from, Nanos to) {
  const auto outside = [&](const auto& point) { return point.time < from || point.time > to; };
  std::erase_if(model.instants, outside);
  for (Network& network : model.networks) {
    std::erase_if(network.losses, [&](const Loss& loss) {
      return loss.span.start >= to || loss.span.End() <= from;
    });
  }
  for (Counter& counter : model.counters) std::erase_if(counter.samples, outside);
  std::erase_if(model.counters, [](const Counter& counter) { return counter.samples.empty(); });
  std::erase_if(model.others, [&](const OtherEntity& other) {
    return other.span.Started() &&
           (other.span.start > to || (other.span.Finished() && other.span.End() < from));
  });
}

}  // namespace

Model Select(Model model, const Selection& selection) {
  const bool ranged = selection.first > 0 || selection.end;
  if (selection.network.empty() && !ranged) return model;
  if (ranged && HasAverages(model)) {
    throw Error(fmt::format("{} holds only averages of its layers, so no inferences can be chosen",
                            model.name));
  }
  RequireMatch(model, selection);

  const Renumbering networks(model.networks,
                             [&](Network& row) { return IsCalled(row, selection.network); });
  const Renumbering layers(model.layers, [&](Layer& row) { return networks.Update(row.network); });
  const Renumbering kernels(model.kernels, [&](Kernel& row) { return layers.Update(row.layer); });
  const Renumbering workloads(
      model.workloads, [&](Workload& row) { return !row.layer || layers.Update(row.layer); });
  const Renumbering inferences(model.inferences, [&](Inference& row) {
    return networks.Update(row.network) && row.number >= selection.first &&
           (!selection.end || row.number < *selection.end);
  });
  const bool tells_by_time = !model.LostData();
  Nanos from = 0;
  Nanos to = 0;
  std::tie(from, to) = TimeOfInferences(model);
  Table<Nanos, Execution> costs;
  const Renumbering executions(model.executions, [&](Execution& row) {
    // Where the input does not tell an execution's inference, its time must.
    const bool in_range =
        !ranged || (tells_by_time && row.span.start >= from && row.span.start < to);
    const bool by_layer = layers.Update(row.layer) && in_range && !row.inference;
    if (!inferences.Update(row.inference) && !by_layer) return false;
    workloads.Update(row.workload);
    if (!model.costs.empty()) costs.Add(model.CostOf(row));
    return true;
  });
  model.costs = std::move(costs);

  for (Network& network : model.networks) {
    layers.Update(network.layers);
    inferences.Update(network.inferences);
  }
  for (Layer& layer : model.layers) {
    layers.Update(layer.inputs);
    layers.Update(layer.parent);
  }
  for (Inference& inference : model.inferences) {
    ExecutionId first(inference.execution_count > 0 ? inference.first_execution
                                                    : ExecutionId::kNone);
    inference.first_execution = executions.Update(first) ? first.index : 0;
  }
  KeepRows(model.kernel_runs, [&](KernelRun& row) {
    return executions.Update(row.execution) && kernels.Update(row.kernel);
  });
  KeepRows(model.overheads, [&](Overhead& row) {
    executions.Update(row.execution);
    return inferences.Update(row.inference);
  });
  if (ranged) KeepTime(model, from, to);
  return model;
}

}  // namespace inferlap
