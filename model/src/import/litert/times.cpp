#include "import/litert/times.hpp"

#include <algorithm>
#include <cmath>

#include "import/litert/litert.hpp"
#include "import/name_parts.hpp"
#include "support/sorting.hpp"

namespace inferlap::litert {
namespace {

// For each row, the number of inferences that there were if the row ran once in each. The
// interpreter's own events seldom do that, so they are left out.
std::vector<std::uint64_t> PossibleRunCounts(const Benchmark& benchmark, const Block& graph) {
  std::vector<std::uint64_t> counts;
  for (const Row& row : graph.rows) {
    if (row.times_called == 0 || row.type == "AllocateTensors" ||
        row.type == "ModifyGraphWithDelegate") {
      continue;
    }
    counts.push_back(row.call.count ? *row.call.count / row.times_called : row.times_called);
  }
  for (const Row& row : benchmark.delegate_statistics) counts.push_back(row.times_called);
  std::erase(counts, 0);
  StableSort(counts);
  return counts;
}

}  // namespace

Runs CountRuns(const Benchmark& benchmark, const Block& graph) {
  if (graph.timings.mean && benchmark.delegate_statistics.empty()) return {graph.timings.count};
  const std::vector<std::uint64_t> counts = PossibleRunCounts(benchmark, graph);
  const std::optional<std::uint64_t> measured = benchmark.facts.latency.count;
  if (counts.empty()) return {};
  if (!graph.rows.empty() && graph.rows.front().total) return {counts.front()};
  // The timings are missing if the table is cut off. Before 2.1.2, every table had at least one row
  // that was called once.
  if (!graph.total && benchmark.delegate_statistics.empty() &&
      (counts.front() == 1 || benchmark.has_runs_title)) {
    return {benchmark.has_runs_title ? measured : std::nullopt};
  }
  if (!measured) return {counts.front(), true};
  // The profiler is on during the warm-up too, except perhaps in its first inference.
  const std::uint64_t all = *measured + benchmark.warmup_runs.value_or(0);
  for (const std::uint64_t runs : {all, all - 1, *measured}) {
    if (runs > 0 && std::binary_search(counts.begin(), counts.end(), runs)) return {runs, true};
  }
  return {std::min(counts.front(), std::max<std::uint64_t>(all, 1)), true};
}

Average AverageOfRow(const Row& row, const Block& block, const Runs& runs) {
  const auto run_count = static_cast<double>(std::max<std::uint64_t>(runs.count.value_or(1), 1));
  const auto times_called = static_cast<double>(row.times_called);
  const double printed_mean = row.call.mean.value_or(0);
  tables::Statistics call = row.call;
  if (row.total || runs.calls_are_totals) {
    const double total = row.total.value_or(block.total ? row.share.value_or(0) * *block.total
                                                        : printed_mean * times_called);
    call.count = call.count.value_or(row.times_called);
    if (*call.count > 0) call.mean = total / static_cast<double>(*call.count);
    return tables::AverageOf(call, total / run_count);
  }
  if (!block.timings.mean) return tables::AverageOf(call, printed_mean * times_called);

  // A branch of an IF has figures of only those runs that took it.
  const double own_runs =
      block.timings.count ? static_cast<double>(*block.timings.count) : run_count;
  const double time = row.share.value_or(0) * *block.timings.mean;
  // `times called` is rounded down. If it is exact, the share gives a finer mean than is printed.
  const double rounding = 501 * times_called + 1e-5 * *block.timings.mean;
  if (row.times_called > 0 && std::abs(time - printed_mean * times_called) <= rounding) {
    call.mean = time / times_called;
    call.count = static_cast<std::uint64_t>(std::min(times_called * own_runs, 1e18));
  }
  return tables::AverageOf(call, time * std::min(own_runs / run_count, 1.0));
}

double TimeOfBlock(const Block& block, const Runs& runs) {
  double time = 0;
  for (const Row& row : block.rows) time += AverageOfRow(row, block, runs).per_inference;
  return time;
}

std::optional<std::uint64_t> IndexOfRow(const Row& row) {
  std::string_view name = row.name;
  return TakeNumberedSuffix(name, ":");
}

bool IsKernelRow(const Row& row) {
  return row.name.starts_with(kKernelPrefix) || row.type.starts_with(kKernelPrefix);
}

// A printed table is out of order once a run has more events than rows. But without a delegate,
// nodes run in the order of their indices.
bool KnowsRunOrder(const Block& block) {
  const auto is_placed = [](const Row& row) {
    return row.run_order || !(IsKernelRow(row) || DelegateOfType(row.type));
  };
  return block.rows.size() == 1 || std::all_of(block.rows.begin(), block.rows.end(), is_placed);
}

std::vector<const Row*> InRunOrder(const Block& block) {
  std::vector<const Row*> rows;
  rows.reserve(block.rows.size());
  for (const Row& row : block.rows) rows.push_back(&row);
  if (!KnowsRunOrder(block)) return rows;
  StableSort(rows, [](const Row* a, const Row* b) {
    return std::pair(a->run_order, IndexOfRow(*a)) < std::pair(b->run_order, IndexOfRow(*b));
  });
  return rows;
}

}  // namespace inferlap::litert
