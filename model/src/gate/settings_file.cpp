// Reads gate settings from JSON. It is strict, because a setting that is silently dropped leaves
// the gate guarding something other than what its owner believes.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <initializer_list>
#include <limits>

#include "inferlap/decoder/error.hpp"
#include "inferlap/decoder/internal/strict_json.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {
namespace {

using SettingsJson = nlohmann::json;

constexpr std::string_view kSettingsSchema = "inferlap.gate/1";

// Reads the keys of one JSON object. Its errors say where in the file the object is.
class SettingsObject {
 public:
  SettingsObject(const SettingsJson& json, std::string path,
                 std::initializer_list<std::string_view> keys)
      : json_(json), path_(std::move(path)) {
    const std::string place = path_.empty() ? "the top level" : path_;
    if (!json.is_object()) throw Error(fmt::format("{} must be an object", place));
    for (auto item = json.begin(); item != json.end(); ++item) {
      if (std::find(keys.begin(), keys.end(), item.key()) != keys.end()) continue;
      throw Error(fmt::format("unknown key \"{}\" in {}; the keys there are {}", item.key(), place,
                              fmt::join(keys, ", ")));
    }
  }

  // Returns null if the key is absent.
  [[nodiscard]] const SettingsJson* Find(const char* key) const {
    const auto found = json_.find(key);
    return found == json_.end() ? nullptr : &*found;
  }

  [[noreturn]] void Fail(std::string_view key, std::string_view cause) const {
    throw Error(fmt::format("{}{}{}: {}", path_, path_.empty() ? "" : ".", key, cause));
  }

  [[nodiscard]] std::optional<bool> Flag(const char* key) const {
    const SettingsJson* value = Find(key);
    if (value == nullptr) return std::nullopt;
    if (!value->is_boolean()) Fail(key, "must be true or false");
    return value->get<bool>();
  }

  [[nodiscard]] std::optional<std::string> Text(const char* key) const {
    const SettingsJson* value = Find(key);
    if (value == nullptr) return std::nullopt;
    if (!value->is_string()) Fail(key, "must be text");
    std::string text = value->get<std::string>();
    if (text.empty() || text.find('\0') != std::string::npos) {
      Fail(key, "must not be empty or hold a NUL character");
    }
    return text;
  }

  // Reads one name, or a list of names.
  [[nodiscard]] std::vector<std::string> Names(const char* key) const {
    std::vector<std::string> names;
    const SettingsJson* value = Find(key);
    if (value == nullptr) return names;
    for (const SettingsJson& name : value->is_array() ? *value : SettingsJson::array({*value})) {
      if (!name.is_string() || name.get<std::string>().empty()) {
        Fail(key, "must be a name, or a list of names");
      }
      names.push_back(name.get<std::string>());
    }
    return names;
  }

  [[nodiscard]] std::optional<std::uint32_t> Count(const char* key) const {
    const SettingsJson* value = Find(key);
    if (value == nullptr) return std::nullopt;
    if (!value->is_number_unsigned() ||
        value->get<std::uint64_t>() > std::numeric_limits<std::uint32_t>::max()) {
      Fail(key, "must be a whole number, 0 or more");
    }
    return value->get<std::uint32_t>();
  }

  // A bare number is read as it would be in a flag.
  [[nodiscard]] std::optional<double> Amount(const char* key,
                                             double (*parse)(std::string_view)) const {
    const SettingsJson* value = Find(key);
    if (value == nullptr) return std::nullopt;
    if (!value->is_string() && !value->is_number()) {
      Fail(key, R"(must be a number with its unit, such as "5%" or "12ms")");
    }
    try {
      return parse(value->is_string() ? value->get<std::string>()
                                      : fmt::to_string(value->get<double>()));
    } catch (const Error& error) {
      Fail(key, error.what());
    }
  }

 private:
  const SettingsJson& json_;
  std::string path_;
};

void ReadBudgets(const SettingsObject& section, const std::optional<std::string>& pattern,
                 GateSettings& settings) {
  if (const auto limit = section.Amount("median", ParseTimeLimit)) {
    settings.budgets.push_back({pattern, BudgetStatistic::kMedian, *limit});
  }
  if (const auto limit = section.Amount("p99", ParseTimeLimit)) {
    settings.budgets.push_back({pattern, BudgetStatistic::kP99, *limit});
  }
}

void ReadLayerEntry(const SettingsJson& json, std::size_t position, GateSettings& settings) {
  const SettingsObject entry(json, fmt::format("layers[{}]", position),
                             {"match", "threshold", "ignore", "median", "p99"});
  const std::optional<std::string> pattern = entry.Text("match");
  if (!pattern) entry.Fail("match", "is missing; give a layer's name or a pattern");
  if (json.size() == 1) entry.Fail("match", "sets nothing; add threshold, ignore, median or p99");
  LayerRule rule{*pattern, entry.Amount("threshold", ParsePercentage), entry.Flag("ignore")};
  if (rule.threshold || rule.ignore.has_value()) settings.rules.push_back(std::move(rule));
  ReadBudgets(entry, pattern, settings);
}

GateSettings ReadSettings(const SettingsJson& json) {
  const SettingsObject top(json, "",
                           {"$schema", "schema", "threshold", "min_impact", "allow_fallback",
                            "warmup", "inference", "layers", "require_backend"});
  if (const auto schema = top.Text("schema"); schema && *schema != kSettingsSchema) {
    top.Fail("schema", fmt::format("must be \"{}\"", kSettingsSchema));
  }
  GateSettings settings;
  settings.threshold = top.Amount("threshold", ParsePercentage).value_or(settings.threshold);
  settings.min_impact = top.Amount("min_impact", ParsePercentage).value_or(settings.min_impact);
  settings.allow_fallback = top.Flag("allow_fallback").value_or(settings.allow_fallback);
  settings.warmup = top.Count("warmup");
  settings.required_backends = top.Names("require_backend");
  if (const SettingsJson* value = top.Find("inference")) {
    const SettingsObject inference(
        *value, "inference", {"threshold", "median", "p99", "tail_threshold", "first_threshold"});
    settings.inference_threshold = inference.Amount("threshold", ParsePercentage);
    settings.tail_threshold = inference.Amount("tail_threshold", ParsePercentage);
    settings.first_threshold = inference.Amount("first_threshold", ParsePercentage);
    ReadBudgets(inference, std::nullopt, settings);
  }
  if (const SettingsJson* layers = top.Find("layers")) {
    if (!layers->is_array()) top.Fail("layers", "must be a list");
    for (std::size_t i = 0; i < layers->size(); ++i) ReadLayerEntry((*layers)[i], i, settings);
  }
  return settings;
}

}  // namespace
}  // namespace inferlap::gate

namespace inferlap {

GateSettings ParseGateSettings(std::string_view json, std::string_view name) {
  try {
    return gate::ReadSettings(strict_json::Parse(json, "a settings file"));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  }
}

}  // namespace inferlap
