// Traces of timelines that real Arm NN does not produce on a CPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "inferlap/exporters/export.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "model/scenario.hpp"

namespace inferlap::test {
namespace {

// Each slice as "track: name start+duration", in nanoseconds.
std::vector<std::string> ChromeSlicesOf(const Scenario& scenario) {
  std::ostringstream out;
  FindExportFormat("chrome")->write(scenario.Build(), {}, out);
  const nlohmann::json trace = nlohmann::json::parse(out.str());
  const auto nanos = [](const nlohmann::json& micros) {
    return static_cast<int>(micros.get<double>() * 1000);
  };
  std::map<std::uint64_t, std::string> tracks;
  std::vector<std::string> slices;
  for (const nlohmann::json& event : trace["traceEvents"]) {
    if (event["name"] == "thread_name") tracks[event["tid"]] = event["args"]["name"];
    if (event["ph"] == "M") continue;
    EXPECT_LT(event["tid"], 1U << 31);
    slices.push_back(fmt::format(
        "{}: {} {}+{}", tracks.at(event["tid"]), event["name"].get<std::string>(),
        nanos(event["ts"]),
        event["ph"] == "X" ? std::to_string(nanos(event["dur"])) : event["ph"].get<std::string>()));
  }
  return slices;
}

TEST(ChromeTrace, SpansThatOverlapInPartGetLanesOfTheirOwn) {
  Scenario s;
  s.thread = 140044744509120;
  const Guid network = s.Add("network");
  const Guid a = s.AddWorkload(s.AddLayer(network, "a"));
  const Guid inference = s.BeginInference(network, 1000);
  s.Execute(inference, a, 1000, 2001);
  s.Execute(inference, a, 1500, 2500);
  s.End(inference, 3000);
  EXPECT_THAT(ChromeSlicesOf(s),
              ::testing::ElementsAre("thread 140044744509120: inference 0+2000",
                                     "thread 140044744509120: a 0+1001",
                                     "thread 140044744509120, lane 2: a 500+1000"));
}

TEST(ChromeTrace, AnUnfinishedInferenceDoesNotSwallowLaterOnes) {
  Scenario s;
  const Guid network = s.Add("network");
  s.BeginInference(network, 0);
  s.End(s.BeginInference(network, 10), 20);
  s.BeginInference(network, 30);
  EXPECT_THAT(ChromeSlicesOf(s),
              ::testing::ElementsAre("thread 1, lane 2: inference 0+B", "thread 1: inference 10+10",
                                     "thread 1: inference 30+B"));
}

TEST(ChromeTrace, OtherEntitiesAndLoneEventsHaveTracksOfTheirOwn) {
  Scenario s;
  const Guid dma = s.Add("", "DMA");
  s.Start(dma, 5);
  s.End(dma, 9);
  s.Happen(7);
  EXPECT_THAT(ChromeSlicesOf(s), ::testing::ElementsAre("DMA: DMA 0+4", "events: event 2+i"));
}

TEST(SummaryFormats, SayThatGpuTimesAreEnqueueTimes) {
  Scenario s;
  const Guid network = s.Add("network");
  const Guid workload = s.AddWorkload(s.AddLayer(network, "conv"), "GpuAcc");
  const Guid inference = s.BeginInference(network, 0);
  s.Execute(inference, workload, 1, 9);
  s.End(inference, 10);
  const Model model = s.Build();
  for (const SummaryFormat& format : SummaryFormats()) {
    std::ostringstream out;
    format.write(model, Summarize(model), {}, out);
    EXPECT_THAT(out.str(), ::testing::HasSubstr("enqueue")) << format.name;
  }
}

}  // namespace
}  // namespace inferlap::test
