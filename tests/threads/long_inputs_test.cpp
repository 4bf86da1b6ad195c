// Inputs so long that reading and summing them takes a second thread. ThreadSanitizer runs these.
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "inferlap/decoder/armnn/report.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/report_builder.hpp"
#include "inferlap/model/summary.hpp"
#include "inferlap/writer/timeline_writer.hpp"
#include "support/fixtures.hpp"

namespace inferlap {
namespace {

// The model shares a loop from 100,000 executions on.
constexpr std::size_t kLayers = 50;
constexpr std::size_t kInferences = 2100;

Model LoadFrom(const std::string& bytes) {
  Input input = Input::FromMemory(test::BytesOf(bytes), "long");
  return Load(input);
}

void ExpectEveryExecutionOnce(const Model& model, Nanos total) {
  EXPECT_TRUE(model.IsWhole());
  const Summary summary = Summarize(model, {.warmup = 0, .by = GroupBy::kBackend});
  ASSERT_EQ(summary.networks.at(0).layers.size(), kLayers);
  for (const LayerSummary& layer : summary.networks[0].layers) {
    EXPECT_EQ(layer.cost.count, kInferences);
  }
  EXPECT_EQ(summary.groups.at(0).cost.total, total);
}

TEST(LongInputs, ACapture) {
  std::ostringstream bytes;
  writer::TimelineWriter timeline(writer::StreamSink(bytes));
  const writer::Network network =
      timeline.DeclareNetwork({"", {kLayers, writer::LayerDescription{.name = "layer"}}});
  for (std::size_t i = 0; i < kInferences; ++i) {
    const writer::Inference inference(network);
    for (std::size_t layer = 0; layer < kLayers; ++layer) {
      const writer::Execution execution(inference, layer);
    }
  }
  timeline.Flush();
  const Model model = LoadFrom(bytes.str());
  Nanos total = 0;
  for (const Execution& execution : model.executions) total += execution.span.duration;
  ExpectEveryExecutionOnce(model, total);
}

// One that begins `offset` into each inference. Inferences are 1 ms apart.
ReportEvent Repeated(std::string_view name, Nanos offset, Nanos duration) {
  ReportEvent event{.name = std::string(name)};
  for (const std::string_view clock : {kWallTime, kWallStart, kWallStop}) {
    event.measurements.push_back({.name = std::string(clock)});
  }
  for (std::size_t i = 1; i <= kInferences; ++i) {
    const Nanos start = static_cast<Nanos>(i) * 1'000'000 + offset;
    event.measurements[0].values.push_back(duration);
    event.measurements[1].values.push_back(start);
    event.measurements[2].values.push_back(start + duration);
  }
  return event;
}

TEST(LongInputs, AReport) {
  ReportEvent execute = Repeated(kExecuteEvent, 0, 900'000);
  for (std::size_t layer = 0; layer < kLayers; ++layer) {
    const Nanos offset = static_cast<Nanos>(layer) * 2000;
    execute.children.push_back(Repeated("RefMeanWorkload_Execute", offset, 1000));
  }
  Report report{.sections = {Repeated(kInferenceSection, 0, 900'000)}};
  report.sections[0].children = {execute};
  ReportModelBuilder builder;
  builder.OnReport(std::move(report));
  ExpectEveryExecutionOnce(builder.Finish(), 1000 * kLayers * kInferences);
}

// Its events are parsed in batches, each on a thread.
TEST(LongInputs, AnOnnxRuntimeProfile) {
  constexpr std::size_t kRuns = 400;
  std::ostringstream text;
  const auto event = [&](const char* category, const std::string& name, std::size_t start,
                         std::size_t duration, const std::string& arguments) {
    text << (text.tellp() == 0 ? "[\n" : ",\n") << R"({"cat":")" << category
         << R"(","pid":1,"tid":1,"dur":)" << duration << R"(,"ts":)" << start
         << R"(,"ph":"X","name":")" << name << R"(","args":{)" << arguments << "}}";
  };
  for (std::size_t run = 0; run < kRuns; ++run) {
    for (std::size_t layer = 0; layer < kLayers; ++layer) {
      const std::string index = std::to_string(layer);
      event("Node", "n" + index + "_kernel_time", 1000 * run + 10 * layer + 5, 7,
            R"("op_name":"Relu","provider":"CPUExecutionProvider","node_index":")" + index + '"');
    }
    event("Session", "SequentialExecutor::Execute", 1000 * run + 1, 890, "");
    event("Session", "model_run", 1000 * run, 900, "");
  }
  const Model model = LoadFrom(text.str() + "\n]\n");
  EXPECT_EQ(model.inferences.size(), kRuns);
  EXPECT_EQ(std::ranges::count(model.executions, 7000,
                               [](const Execution& each) { return each.span.duration; }),
            kRuns * kLayers);
}

}  // namespace
}  // namespace inferlap
