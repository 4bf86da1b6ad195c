// Turns each run of benchmark_app into a network, with the mean over its infer requests.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "import/name_parts.hpp"
#include "import/openvino/openvino.hpp"
#include "inferlap/model/units.hpp"
#include "support/among.hpp"

namespace inferlap::openvino {

using namespace tables;

namespace {

// Averages the tables of several requests. They are not runs of their own: requests of one stream
// even report the same numbers.
class MeanTable {
 public:
  // Returns false, and adds nothing, if the table belongs to another model.
  bool Add(const Counters& table) {
    std::vector<Key> keys;
    std::map<Key, std::size_t> repeats;
    std::size_t known = 0;
    for (const Row& row : table.rows) {
      // The log cuts names, so equal ones may be different layers.
      Key key{row.name, row.type, 0};
      std::get<2>(key) = repeats[key]++;
      known += positions_.count(key);
      keys.push_back(key);
    }
    if (tables_ > 0 && 10 * known < 8 * std::max(keys.size(), rows_.size())) return false;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const auto [position, is_new] = positions_.emplace(keys[i], rows_.size());
      if (is_new) rows_.push_back({&table.rows[i]});
      rows_[position->second].real_time += table.rows[i].real_time;
      rows_[position->second].cpu_time += table.rows[i].cpu_time.value_or(0);
    }
    ++tables_;
    return true;
  }

  [[nodiscard]] std::vector<Row> Rows() const {
    std::vector<Row> means;
    for (const Sum& sum : rows_) {
      Row& row = means.emplace_back(*sum.first);
      row.real_time = sum.real_time / static_cast<double>(tables_);
      row.cpu_time = sum.cpu_time / static_cast<double>(tables_);
    }
    return means;
  }

  [[nodiscard]] std::size_t Tables() const { return tables_; }

 private:
  using Key = std::tuple<std::string_view, std::string_view, std::size_t>;
  struct Sum {
    const Row* first;
    double real_time = 0;
    double cpu_time = 0;
  };

  std::map<Key, std::size_t> positions_;
  std::vector<Sum> rows_;
  std::size_t tables_ = 0;
};

// Whole tables are preferred, and a request that never ran may have only zeros.
std::vector<MeanTable> MeanTablesOf(const Benchmark& benchmark) {
  const auto rank = [](const Counters& table) {
    const auto took_time = [](const Row& row) { return row.real_time > 0; };
    return std::tuple(!table.rows.empty(),
                      std::any_of(table.rows.begin(), table.rows.end(), took_time), table.is_whole);
  };
  std::tuple best(true, false, false);
  for (const Counters& table : benchmark.tables) best = std::max(best, rank(table));
  std::vector<MeanTable> means;
  for (const Counters& table : benchmark.tables) {
    if (rank(table) != best) continue;
    if (means.empty() || !means.back().Add(table)) means.emplace_back().Add(table);
    if (!table.is_whole) break;
  }
  return means;
}

// The counters do not name the device, but each plugin names its kernels in its own way.
std::string_view DeviceOfKernel(std::string_view kernel) {
  const std::string_view family = kernel.substr(0, kernel.find('_'));
  if (Mentions(kernel, "_gpu") || Mentions(kernel, "ocl") || Mentions(kernel, "jit:")) return "GPU";
  if (Among(kernel, {"DPU", "Shave", "DMA"})) return "NPU";
  if (kernel.starts_with("MyriadX")) return "Myriad";
  if (Among(family, {"jit", "brgconv", "brgemm", "acl", "ref", "unknown"}) ||
      Mentions(kernel, "_mlas") || Mentions(kernel, "_acl")) {
    return "CPU";
  }
  return {};
}

// Such as "ref_any_f32" and "permute_ref__f16".
bool IsReferenceKernel(std::string_view kernel) {
  return Mentions(fmt::format("_{}_", kernel), "_ref_");
}

std::string BackendOfRow(const Row& row, std::string_view device) {
  if (row.kernel == "CPU") return std::string(kHost);
  if (!IsReferenceKernel(row.kernel)) return std::string(device);
  return fmt::format("{}{}{}", device, device.empty() ? "" : " ", kReferenceMark);
}

void AddRows(const std::vector<Row>& rows, bool from_log, NetworkId network,
             TableBuilder& builder) {
  // With HETERO the device changes along the way. A kernel whose name shows no device is taken to
  // be on the previous kernel's.
  std::string_view device;
  for (auto row = rows.begin(); row != rows.end() && device.empty(); ++row) {
    device = DeviceOfKernel(row->kernel);
  }
  double on_host = 0;
  for (const Row& row : rows) {
    if (const std::string_view own = DeviceOfKernel(row.kernel); !own.empty()) device = own;
    const Average average{.per_inference = row.real_time, .mean = row.real_time};
    const bool is_cut = from_log && row.name.ends_with("...");
    Layer layer{.name = row.name,
                .backend = BackendOfRow(row, device),
                .op = row.type,
                .properties = {builder.MakeProperty("status", row.status)},
                .name_is_generated = is_cut,
                .average = average};
    if (const double host = row.cpu_time.value_or(0); host > 0 && host != row.real_time) {
      layer.properties.push_back(builder.MakeProperty("cpuTime", FormatDuration(host)));
      if (layer.backend == kHost) on_host += host;
    }
    const LayerId id = builder.AddLayer(network, std::move(layer));
    if (!Among(row.kernel, {"", "undef", "<none>", "NONE"})) {
      builder.AddKernel({.name = row.kernel, .layer = id, .average = average});
    }
    if (is_cut) {
      builder.NoteLimitation(
          "the log cuts long names short (-report_type average_counters writes them in full)");
    }
    if (row.type == "If" && device == "GPU") {
      builder.NoteLimitation("on the GPU an If reports almost none of its time");
    }
  }
  if (on_host > 0) {
    builder.NoteLimitation(
        fmt::format("steps that run on the host take another {}, which is not counted in the "
                    "layers' times on the device",
                    FormatDuration(on_host)));
  }
  builder.SumLayers(network, {});
}

void NoteSettings(const Benchmark& benchmark, std::size_t tables, TableBuilder& builder) {
  const auto setting = [&](const char* key) {
    const auto found = benchmark.facts.settings.find(key);
    return found == benchmark.facts.settings.end() ? "1" : found->second;
  };
  const std::string requests = tables > 1 ? std::to_string(tables) : setting(kRequestsSetting);
  if (requests != "1") {
    builder.NoteLimitation(
        fmt::format("its times are means of {} requests that shared the device (-hint latency "
                    "times one request alone)",
                    requests));
  }
  if (const std::string batch = setting(kBatchSetting); batch != "1" && batch != "?") {
    builder.NoteLimitation(fmt::format("each time is for a whole batch of {}", batch));
  }
}

}  // namespace

void Fill(const Profile& profile, const LoadOptions& /*options*/, TableBuilder& builder) {
  Model& model = builder.Unfinished();
  for (const Benchmark& benchmark : profile.benchmarks) {
    for (const Counters& table : benchmark.tables) model.census.records += table.rows.size();
    const std::vector<MeanTable> means = MeanTablesOf(benchmark);
    if (means.empty() && !benchmark.facts.latency.HasTime()) continue;
    const NetworkId network = builder.AddBenchmark(benchmark.facts);
    if (means.empty()) ++model.census.records;
    for (const MeanTable& mean : means) {
      AddRows(mean.Rows(), benchmark.from_log,
              &mean == means.data() ? network : builder.AddNetworkToBenchmark({}), builder);
    }
    NoteSettings(benchmark, means.empty() ? 0 : means.front().Tables(), builder);
    if (benchmark.is_sorted)
      builder.NoteLimitation("its layers are not in the order in which they ran");
  }
  if (!model.layers.empty() || profile.benchmarks.empty() || !profile.benchmarks[0].from_log)
    return;
  model.why_not_alone =
      "is a log of benchmark_app with no table of layers. Run it with -pc, or give the file that "
      "-report_type average_counters wrote as the input and add this log with --report.";
}

}  // namespace inferlap::openvino
