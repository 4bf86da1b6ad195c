#include "inferlap/model/report_builder.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/join.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap::report_builder_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Values = std::vector<Nanos>;

ReportEvent Timed(std::string name, const Values& starts, const Values& durations) {
  Values stops = starts;
  for (std::size_t i = 0; i < stops.size(); ++i) stops[i] += durations[i];
  return {.name = std::move(name),
          .measurements = {{std::string(kWallTime), 0, durations},
                           {std::string(kWallStart), 0, starts},
                           {std::string(kWallStop), 0, stops}}};
}

// Two inferences, each of two GPU workloads and a copy that waits for them.
Report GpuReport() {
  ReportEvent first = Timed("ClPadWorkload_Execute", {1100, 21'100}, {100, 100});
  first.measurements.push_back({"OpenClKernelTimer/0: pad GWS[4,1,1] LWS[1,1,1]", 0, {3000, 3100}});
  ReportEvent second = Timed("ClMeanWorkload_Execute", {1300, 21'300}, {200, 200});
  second.measurements.push_back({"OpenClKernelTimer/0: sum", 0, {1000, 1100}});
  second.measurements.push_back({"OpenClKernelTimer/1: scale", 0, {500, 600}});
  second.guid = 2;
  ReportEvent copy = Timed("CopyMemGeneric_Execute", {1600, 21'600}, {5000, 5000});
  copy.children = {Timed("Synchronize buffers", {1610, 21'610}, {4900, 4950})};
  ReportEvent execute{.name = std::string(kExecuteEvent), .children = {first, second, copy}};
  ReportEvent root = Timed(std::string(kInferenceSection), {1000, 21'000}, {6000, 6000});
  root.children = {Timed("PrepareInputs", {1010, 21'010}, {20, 20}), execute};
  return {.bytes = 1000, .sections = {root}};
}

Model Build(Report report, const Limits& limits = {}) {
  ReportModelBuilder builder(limits);
  builder.OnReport(std::move(report));
  return builder.Finish();
}

void ExpectInvariants(const Model& model) {
  const auto expect_in_range = [](const Span& span) {
    ASSERT_LE(std::abs(span.start), kMaxTime);
    if (!span.Finished()) return;
    ASSERT_GE(span.duration, 0);
    ASSERT_LE(span.End(), kMaxTime);
  };
  std::size_t executions = 0;
  for (const Inference& inference : model.inferences) {
    expect_in_range(inference.span);
    Nanos last = inference.span.start;
    for (const Execution& execution : model.ExecutionsOf(inference)) {
      expect_in_range(execution.span);
      ASSERT_EQ(execution.inference, model.inferences.IdOf(inference));
      ASSERT_GE(execution.span.start, std::exchange(last, execution.span.start));
      ++executions;
    }
  }
  ASSERT_EQ(executions, model.executions.size());
  for (const KernelRun& run : model.kernel_runs) {
    expect_in_range(run.span);
    ASSERT_GE(run.span.start, model.executions[run.execution].span.start);
    ASSERT_EQ(model.kernels[run.kernel].layer, model.executions[run.execution].layer);
  }
  ASSERT_TRUE(std::is_sorted(
      model.overheads.begin(), model.overheads.end(), [](const Overhead& a, const Overhead& b) {
        return std::tie(a.inference, a.span.start) < std::tie(b.inference, b.span.start);
      }));
}

TEST(ReportModel, GpuWorkCostsItsKernelsAndTheWaitNothing) {
  const Model model = Build(GpuReport());
  EXPECT_THAT(model.costs, ElementsAre(3000, 1500, 100, 3100, 1700, 50));
  ASSERT_EQ(model.overheads.size(), 4);
  EXPECT_FALSE(model.overheads[0].waits_for_gpu);
  EXPECT_TRUE(model.overheads[1].waits_for_gpu);
  EXPECT_EQ(model.overheads[1].execution, ExecutionId(2));
}

TEST(ReportModel, KernelsArePlacedEndToEnd) {
  const Model model = Build(GpuReport());
  Values starts;
  for (const KernelRun& run : model.kernel_runs) starts.push_back(run.span.start);
  EXPECT_THAT(starts, ElementsAre(1100, 4100, 5100, 21'100, 24'200, 25'300));
  EXPECT_EQ(model.kernels[0].name, "pad");
  EXPECT_EQ(model.kernels[0].launch, "GWS[4,1,1] LWS[1,1,1]");
  EXPECT_FALSE(model.networks[0].starts_are_placed);
}

TEST(ReportModel, MadeUpIdsAvoidTheReportsOwn) {
  const Model model = Build(GpuReport());
  std::set<Guid> ids = {model.networks[0].id};
  for (const Layer& layer : model.layers) ids.insert(layer.id);
  for (const Workload& workload : model.workloads) ids.insert(workload.id);
  for (const Inference& inference : model.inferences) ids.insert(inference.id);
  for (const Execution& execution : model.executions) ids.insert(execution.id);
  EXPECT_EQ(ids.size(), 1 + 3 + 3 + 2 + 6);
  EXPECT_EQ(model.workloads[1].id, 2);
}

TEST(ReportModel, WithoutStartsExecutionsArePlaced) {
  Report report = GpuReport();
  report.sections[0].measurements.resize(1);
  const Model model = Build(report);
  EXPECT_TRUE(model.networks[0].starts_are_placed);
  EXPECT_EQ(model.inferences[1].span, (Span{6000, 6000}));
  EXPECT_EQ(model.executions[4].span, (Span{6120, 200}));
}

TEST(ReportModel, LimitsAreNamed) {
  EXPECT_THAT([] { Build(GpuReport(), {.layers = 2}); },
              ThrowsMessage<LimitError>(HasSubstr("layer count limit")));
  EXPECT_THAT([] { Build(GpuReport(), {.memory_bytes = 1000}); },
              ThrowsMessage<LimitError>(HasSubstr("memory limit")));
}

TEST(ReportModel, SupersededReportsCostNoMemory) {
  ReportModelBuilder builder({.memory_bytes = 10'000});
  for (int i = 0; i < 100; ++i) builder.OnReport(GpuReport());
  const Model model = builder.Finish();
  EXPECT_EQ(model.census.reports, 100);
  EXPECT_EQ(model.inferences.size(), 2);
}

void Spoil(ReportEvent& event, std::mt19937& random) {
  const Values odd = {kUnreadableValue, kMaxReportValue, -kMaxReportValue, 0, -1, 1100, 1L << 31};
  for (ReportMeasurement& measurement : event.measurements) {
    if (random() % 16 == 0) measurement.values.resize(random() % 4);
    for (Nanos& value : measurement.values) {
      if (random() % 16 == 0) value = odd[random() % odd.size()];
    }
  }
  for (ReportEvent& child : event.children) Spoil(child, random);
}

TEST(ReportModel, KeepsItsInvariantsWhateverTheValues) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    Report report = GpuReport();
    Spoil(report.sections[0], random);
    const Model model = Build(std::move(report));
    ASSERT_NO_FATAL_FAILURE(ExpectInvariants(model)) << round;
    ASSERT_EQ(Summarize(model).networks.size(), model.networks.size());
  }
}

TEST(ReportJoin, BringsKernelsAndWaitsToTheCapturesClock) {
  Model capture = Build(GpuReport());
  capture.census = {};
  capture.kernels.clear();
  capture.kernel_runs.clear();
  capture.overheads.clear();
  capture.costs.clear();
  for (Layer& layer : capture.layers) layer.op.clear();
  for (Inference& inference : capture.inferences) inference.span.start += 1'000'000;
  for (Execution& execution : capture.executions) execution.span.start += 1'000'000;

  const Model joined = JoinReport(capture, Build(GpuReport()));
  ExpectInvariants(joined);
  EXPECT_EQ(joined.layers[1].op, "Mean");
  EXPECT_THAT(joined.costs, ElementsAre(3000, 1500, 100, 3100, 1700, 50));
  ASSERT_EQ(joined.overheads.size(), 2);
  EXPECT_EQ(joined.overheads[1].span, (Span{1'021'610, 4950}));
}

TEST(ReportJoin, RefusesAnInputInTheOthersPlace) {
  const Model capture = Load(INFERLAP_SOURCE_DIR "/fixtures/captures/simple.bin");
  Model report = Load(INFERLAP_SOURCE_DIR "/fixtures/reports/simple.json");
  report.census.reports = 0;  // It is only a count, and decides nothing.
  EXPECT_THAT([&] { JoinReport(report, report); },
              ThrowsMessage<Error>(HasSubstr("simple.json is a profiler report itself")));
  EXPECT_THAT([&] { JoinReport(capture, capture); },
              ThrowsMessage<Error>(HasSubstr("simple.bin is a capture, where")));
  EXPECT_FALSE(JoinReport(capture, report).layers[1].op.empty());
}

TEST(ReportJoin, PassesOverInferencesThatTheCaptureLost) {
  Model capture = Load(INFERLAP_SOURCE_DIR "/fixtures/captures/armnn-23.02.bin");
  std::vector<InferenceId>& inferences = capture.networks[0].inferences;
  inferences.erase(inferences.begin() + 1, inferences.begin() + 3);
  const Model joined =
      JoinReport(capture, Load(INFERLAP_SOURCE_DIR "/fixtures/reports/armnn-23.02.json"));
  EXPECT_EQ(joined.layers[joined.networks[0].layers[1]].op, "Constant");
  EXPECT_THAT(joined.diagnostics, testing::IsEmpty());
}

}  // namespace
}  // namespace inferlap::report_builder_test
