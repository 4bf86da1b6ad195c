// Reads the files of --exportProfile, --exportTimes and --exportLayerInfo.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inferlap/decoder/tensorrt/profile.hpp"
#include "tables/cells.hpp"
#include "tables/json_objects.hpp"
#include "tables/readers.hpp"

namespace inferlap::tensorrt {

using namespace tables;

namespace {

void AppendEscaped(std::string_view name, std::string& json) {
  for (const char c : name) {
    if (static_cast<unsigned char>(c) < ' ') {
      json += fmt::format("\\u{:04x}", c);
      continue;
    }
    if (c == '"' || c == '\\') json += '\\';
    json += c;
  }
}

void AppendWithNulls(std::string_view numbers, std::string& json) {
  while (!numbers.empty()) {
    const auto comes = [&](std::string_view word) { return Skip(numbers, word); };
    if (comes(": -nan(ind)") || comes(": -nan") || comes(": nan") || comes(": inf")) {
      json += ": null";
    } else {
      json += numbers.front();
      numbers.remove_prefix(1);
    }
  }
}

// trtexec escapes nothing in names, and prints a share of no time as "nan". A tool that wrote the
// file again would have done neither, and would not have kept trtexec's spacing.
std::string AsValidJson(std::string_view rest) {
  constexpr std::string_view kBeforeName = R"({ "name" : ")";
  constexpr std::string_view kAfterName = R"(", "timeMs" : )";
  std::string json;
  while (true) {
    const std::size_t start = rest.find(kBeforeName);
    const std::size_t name = start + kBeforeName.size();
    const std::size_t end = start == kNowhere ? kNowhere : rest.find(kAfterName, name);
    if (end == kNowhere) break;
    // A damaged row must not swallow the next.
    const bool is_whole = !Contains(rest.substr(name, end - name), kBeforeName);
    AppendWithNulls(rest.substr(0, is_whole ? name : end), json);
    if (is_whole) AppendEscaped(rest.substr(name, end - name), json);
    rest.remove_prefix(end);
  }
  AppendWithNulls(rest, json);
  return json;
}

class ExportReader final : public WholeReader {
 public:
  ExportReader(Profile& profile, const Limits& limits)
      : WholeReader(profile, limits), benchmark_(profile.benchmarks.emplace_back()) {}

 private:
  void Read(std::string content) override {
    const auto take = [&](const JsonObject& object) { Take(object); };
    if (const auto problem = ReadJsonObjects(AsValidJson(content), GetLimits(), take)) {
      Note(problem->problem, std::min<std::uint64_t>(*problem->offset, content.size()),
           problem->detail);
    } else {
      CheckShares();
    }
  }

  void Take(const JsonObject& object) {
    if (object.parent == "Layers") {
      const std::string_view name = object.Has("Name") ? object["Name"] : object[""];
      ChargeRow(sizeof(Description) + name.size());
      benchmark_.descriptions.push_back(
          {object.offset, std::string(name), std::string(object["LayerType"])});
    } else if (!object.parent.empty()) {
      return;
    } else if (object.Has("name") || object.Has("timeMs")) {
      TakeRow(object);
    } else if (object.Has("count")) {
      benchmark_.iterations = ParseCount(object["count"]);
    } else if (object.Has("computeMs") || object.Has("startComputeMs")) {
      TakeTiming(object);
    }
  }

  void TakeRow(const JsonObject& object) {
    constexpr double kSixDigits = 5e-6;
    const std::optional<double> total = ParseTime(object["timeMs"], kMilliseconds);
    const std::optional<double> mean = ParseTime(object["averageMs"], kMilliseconds);
    if (!total || !object.Has("name") || (!mean && benchmark_.iterations.value_or(0) == 0)) {
      return NoteBadObject(object, "a layer");
    }
    ChargeRow(sizeof(Row) + object["name"].size());
    benchmark_.rows.push_back({object.offset, std::string(object["name"]), *total, mean,
                               ParseTime(object["medianMs"], kMilliseconds), kSixDigits * *total,
                               kSixDigits * mean.value_or(0)});
    percentage_ += ParseNumber(object["percentage"]).value_or(0);
  }

  void TakeTiming(const JsonObject& object) {
    const std::optional<double> start = ParseTime(object["startComputeMs"], kMilliseconds);
    const std::optional<double> compute = ParseTime(object["computeMs"], kMilliseconds);
    if (!start || !compute) return NoteBadObject(object, "an inference");
    Charge(sizeof(Timing));
    benchmark_.timings.push_back(
        {object.offset, *start, *compute, ParseTime(object["latencyMs"], kMilliseconds)});
  }

  void NoteBadObject(const JsonObject& object, std::string_view what) {
    Note(Problem::kDamagedProfile, object.offset,
         fmt::format("line {} has {} with a missing or impossible time", object.line, what));
  }

  // The file has no total, but the shares show that rows were lost or repeated.
  void CheckShares() {
    constexpr double kRounding = 0.5;
    if (percentage_ == 0 || std::abs(percentage_ - 100) < kRounding) return;
    Note(Problem::kDamagedProfile, benchmark_.rows.front().offset,
         fmt::format("its layers' percentages add up to {:.1f}, not to 100", percentage_));
  }

  Benchmark& benchmark_;
  double percentage_ = 0;
};

}  // namespace

std::unique_ptr<Reader> NewJsonReader(Profile& profile, const Limits& limits) {
  return std::make_unique<ExportReader>(profile, limits);
}

bool BeginsLikeJson(Bytes head) {
  const std::string_view start = AsText(head).substr(0, 4096);
  if (const std::string_view key = FirstJsonKey(start, "{"); !key.empty()) {
    return key == "Layers" || (key == "Bindings" && Contains(start, "\"Layers\""));
  }
  const std::string_view key = FirstJsonKey(start, "[{");
  if (key.empty() || Contains(start, "\"ph\"")) return false;
  return Contains(start, "\"timeMs\"") || Contains(start, "\"startComputeMs\"") ||
         (key == "count" && Contains(start, "{ \"count\" : "));
}

}  // namespace inferlap::tensorrt
