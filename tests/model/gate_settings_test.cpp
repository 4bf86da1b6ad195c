// Gate settings as users write them, rightly and wrongly.
#include "inferlap/model/gate_settings.hpp"

#include <gmock/gmock.h>

#include "inferlap/decoder/error.hpp"

namespace inferlap::gate_settings_test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

TEST(GateSettingsFile, ReadsEveryKey) {
  const GateSettings settings = ParseGateSettings(R"({
    "schema": "inferlap.gate/1",  // A comment.
    "threshold": "7.5%", "min_impact": 0, "allow_fallback": true, "warmup": 3,
    "inference": {"threshold": 10, "p99": "20 ms"},
    "layers": [{"match": "a*", "ignore": false, "threshold": "0.5%"},
               {"match": "b", "median": "1.5µs"}]})",
                                                  "gate.json");
  EXPECT_DOUBLE_EQ(settings.threshold, 0.075);
  EXPECT_EQ(settings.min_impact, 0);
  EXPECT_TRUE(settings.allow_fallback);
  EXPECT_EQ(settings.warmup, 3U);
  EXPECT_EQ(settings.inference_threshold, 0.1);
  ASSERT_EQ(settings.rules.size(), 1);
  EXPECT_EQ(settings.rules[0].threshold, 0.005);
  EXPECT_EQ(settings.rules[0].ignore, std::optional(false));
  ASSERT_EQ(settings.budgets.size(), 2);
  EXPECT_EQ(settings.budgets[0].pattern, std::nullopt);
  EXPECT_EQ(settings.budgets[0].statistic, BudgetStatistic::kP99);
  EXPECT_EQ(settings.budgets[0].limit, 20e6);
  EXPECT_EQ(settings.budgets[1].pattern, "b");
  EXPECT_EQ(settings.budgets[1].limit, 1500);
}

TEST(GateSettingsFile, NamesThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"treshold": 5})", R"(unknown key "treshold" in the top level)"},
      {R"({"layers": [{"match": "a", "p95": "1ms"}]})", R"(unknown key "p95" in layers[0])"},
      {R"({"layers": [{"ignore": true}]})", "layers[0].match: is missing"},
      {R"({"layers": [{"match": "a"}]})", "sets nothing"},
      {R"({"layers": {}})", "layers: must be a list"},
      {R"({"threshold": 0.05})", "threshold: 0.05 could mean 5% or 0.05%"},
      {R"({"threshold": -5})", "is not a percentage"},
      {R"({"threshold": 5, "threshold": 6})", "appears twice"},
      {R"({"inference": {"median": 12}})", "inference.median: \"12\" is not a time with its unit"},
      {R"({"warmup": 1.5})", "warmup: must be a whole number"},
      {R"({"threshold": 1e999})", "not valid JSON"},
      {"{\n\"threshold\" 5}", "line 2"},
      {std::string("{}\0{", 4), "NUL"},
      {"[]", "must be an object"},
      {std::string(100'000, '['), "too deep"},
  };
  for (const auto& wrong : cases) {
    EXPECT_THAT([&] { ParseGateSettings(wrong.first, "gate.json"); },
                ThrowsMessage<Error>(AllOf(StartsWith("gate.json: "), HasSubstr(wrong.second))));
  }
}

TEST(GateSettingsFlags, PatternsMayHoldTheSeparators) {
  const Budget budget = ParseBudget("Conv2D:0:1=x:p99=0.25s");
  EXPECT_EQ(budget.pattern, "Conv2D:0:1=x");
  EXPECT_EQ(budget.limit, 250e6);
  EXPECT_EQ(ParseLayerThreshold("=1+2=20%").pattern, "=1+2");
}

TEST(GateSettingsFlags, RefusesWhatIsNotQuiteAValue) {
  for (const char* text : {"", "%", "5,5%", "nan", "inf%", "5%%", "0x10"}) {
    EXPECT_THROW(ParsePercentage(text), Error) << text;
  }
  for (const char* text : {"12ms", "mean=1ms", "median=", "median=1", "median=1,5ms", "median"}) {
    EXPECT_THROW(ParseBudget(text), Error) << text;
  }
}

}  // namespace
}  // namespace inferlap::gate_settings_test
