#include "openvino/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "tables/cells.hpp"

namespace inferlap::openvino {

using namespace tables;

std::optional<std::string> TakeStatus(std::string_view& text) {
  constexpr std::string_view kPythonPrefix = "Status.";
  for (const std::string_view status : {"EXECUTED", "NOT_RUN", "OPTIMIZED_OUT"}) {
    if (!text.ends_with(status)) continue;
    text.remove_suffix(status.size());
    if (text.ends_with(kPythonPrefix)) text.remove_suffix(kPythonPrefix.size());
    return std::string(status);
  }
  return std::nullopt;
}

std::optional<std::string> CheckTotal(Counters& table) {
  if (!table.total) return std::nullopt;
  double sum = 0;
  for (const Row& row : table.rows) sum += row.real_time;
  // Rows are rounded to a microsecond, and a total to as little as two decimals or six digits.
  const double rounding = (static_cast<double>(table.rows.size()) / 2 + 6) * kMicroseconds;
  table.is_whole = std::abs(sum - *table.total) <= rounding + 1e-5 * sum;
  if (table.is_whole) return std::nullopt;
  return fmt::format("has a total of {:.3f} ms, but its rows add up to {:.3f} ms",
                     *table.total / kMilliseconds, sum / kMilliseconds);
}

void ReadReportEntry(std::string_view key, std::string_view value, RunFacts& facts) {
  const auto is = [&](std::initializer_list<std::string_view> keys) {
    return std::find(keys.begin(), keys.end(), key) != keys.end();
  };
  if (is({"topology"})) facts.model = value;
  if (is({"target device", "target_device"})) facts.settings[kDeviceSetting] = value;
  if (is({"batch size", "batch_size"})) facts.settings[kBatchSetting] = value;
  if (is({"number of parallel infer requests", "nireq"})) facts.settings[kRequestsSetting] = value;
  Statistics& latency = facts.latency;
  if (is({"total number of iterations", "iterations_num"})) latency.count = ParseCount(value);

  const std::optional<double> time = ParseTime(value, kMilliseconds);
  if (!time) return;
  if (is({"first inference time (ms)", "first_inference_time"})) facts.first_inference = time;
  if (is({"latency (ms)", "Median latency (ms)", "latency_median"})) latency.median = time;
  if (is({"avg latency", "Average latency (ms)", "latency_avg"})) latency.mean = time;
  if (is({"min latency", "Min latency (ms)", "latency_min"})) latency.min = time;
  if (is({"max latency", "Max latency (ms)", "latency_max"})) latency.max = time;
  if (is({"latency (90 percentile) (ms)"})) latency.p90 = time;
  if (is({"latency (99 percentile) (ms)"})) latency.p99 = time;
  // C++'s JSON has any percentile under "latency_median". This key is sorted after that one.
  if (is({"percentile_boundary"}) && value != "50") {
    if (value == "90") latency.p90 = latency.median;
    if (value == "99") latency.p99 = latency.median;
    latency.median.reset();
  }
  const auto phase = [&](std::string_view name, std::initializer_list<std::string_view> keys) {
    const auto same = [&](const Phase& known) { return known.name == name; };
    if (!is(keys) || std::any_of(facts.start_up.begin(), facts.start_up.end(), same)) return;
    facts.start_up.insert(name == "reading" ? facts.start_up.begin() : facts.start_up.end(),
                          {std::string(name), *time});
  };
  phase("reading",
        {"read model time (ms)", "read network time (ms)", "read_model_time", "read_network_time"});
  phase("compiling", {"compile model time (ms)", "load network time (ms)", "compile_model_time",
                      "load_model_time", "load_network_time"});
  phase("importing", {"import model time (ms)", "import network time (ms)", "import_model_time",
                      "import_network_time"});
}

}  // namespace inferlap::openvino
