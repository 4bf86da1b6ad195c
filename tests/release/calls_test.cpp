// Every function, class and constant of release 0.1's public headers, used as a caller would.
#include <gtest/gtest.h>

#include <sstream>

#include "inferlap/decoder/capture_reader.hpp"
#include "inferlap/decoder/collector.hpp"
#include "inferlap/decoder/encoding.hpp"
#include "inferlap/decoder/input.hpp"
#include "inferlap/decoder/report_reader.hpp"
#include "inferlap/exporters/diff_formats.hpp"
#include "inferlap/exporters/export.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "inferlap/model/breakdown.hpp"
#include "inferlap/model/builder.hpp"
#include "inferlap/model/gate.hpp"
#include "inferlap/model/join.hpp"
#include "inferlap/model/latency.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/report_builder.hpp"
#include "inferlap/model/selection.hpp"
#include "inferlap/model/thinning.hpp"
#include "inferlap/model/units.hpp"
#include "inferlap/runtime/format.hpp"
#include "inferlap/runtime/network_file.hpp"
#include "inferlap/runtime/profile.hpp"
#include "inferlap/runtime/test_engine.hpp"
#include "inferlap/writer/timeline_writer.hpp"
#include "support/fixtures.hpp"

namespace inferlap::release {

static_assert(kArmnnSocket == "gatord_namespace" && kShortestCounterPeriod.count() == 10'000);
static_assert(kOptimizeSection == "optimize_measurements" && kExecuteEvent == "Execute" &&
              kLoadSection == "loaded_network_measurements" &&
              kInferenceSection == "inference_measurements");
static_assert(kWallTime == "Wall clock time" && kWallStart == "Wall clock time (Start)" &&
              kWallStop == "Wall clock time (Stop)");
static_assert(kInitialisationPhase == "initialisation" && kParsingPhase == "parsing" &&
              kOptimisationPhase == "optimisation" && kLoadingPhase == "loading");
static_assert(kUnreadableValue == INT64_MIN && kMaxReportValue == INT64_MAX / 4 &&
              kReportClockPeriod == 0x1'0000'0000 && kNoTime == INT64_MIN &&
              kMaxTime == INT64_MAX / 2 && LayerId::kNone == UINT32_MAX);
static_assert(kGpuBackend == "GpuAcc" && kReferenceBackend == "CpuRef" && !kHowToGetInput.empty());
static_assert(RecordRun::kRecords == 8 && RecordRun::kFirstEvent == 4 &&
              RecordRun::kWireBytes == 260);
static_assert(wire::kMagic == 0x45495434 && wire::kHeaderBytes == 8 &&
              wire::kArmnnPacketBytes == 4096 && wire::kFirstStaticGuid >> 63 == 1 &&
              wire::kStartClassGuid == 17170418158534996719U &&
              wire::kEndClassGuid == 10812061579584851344U && wire::kWellKnownLabels.size() >= 15 &&
              wire::LabelOf(wire::Word::kLayer).text == "layer");
static_assert(runtime::kBackend == "CpuRef" && runtime::kDefaultMaxTensorBytes >= 1 << 30 &&
              runtime::kMaxNetworkFileBytes >= 16 << 20 && runtime::Shape::kMaxRank >= 6 &&
              runtime::kIsPrintable<runtime::Shape> && writer::kMaxTextBytes == 4071);
static_assert(std::is_base_of_v<Error, LimitError> && std::is_base_of_v<std::runtime_error, Error>);

constexpr bool Is(wire::PacketType type, std::uint32_t family, std::uint32_t id) {
  const auto word = static_cast<std::uint32_t>(type);
  return word == wire::HeaderWord(family, id) && wire::FamilyOf(word) == family &&
         wire::IdOf(word) == id;
}
using enum wire::PacketType;
static_assert(Is(kMetadata, 0, 0) && Is(kAcknowledge, 0, 1) && Is(kCounterDirectory, 0, 2) &&
              Is(kRequestDirectories, 0, 3) && Is(kCounterSelection, 0, 4) &&
              Is(kJobCounterSelection, 0, 5) && Is(kTimelineOn, 0, 6) && Is(kTimelineOff, 0, 7) &&
              Is(kMessageDirectory, 1, 0) && Is(kTimeline, 1, 1) && Is(kCounterSample, 3, 0) &&
              Is(kSampleBeforeJob, 3, 8) && Is(kSampleAfterJob, 3, 9));

struct CountingSink : RecordSink {
  void OnLabel(const Label& /*label*/) override {}
  void OnEntity(const Entity& /*entity*/) override {}
  void OnEventClass(const EventClass& /*event_class*/) override {}
  void OnEvent(const Event& /*event*/) override { ++events; }
  void OnRelationship(const Relationship& /*relationship*/) override {}
  bool OnRecordRun(const RecordRun& /*run*/) override { return false; }
  void OnStream() override {}
  void OnPacket(const Packet& /*packet*/) override {}
  void OnMetadata(const Metadata& /*metadata*/) override {}
  void OnMessageDirectory(const MessageDirectory& /*directory*/) override {}
  void OnUnknownMessage(const UnknownMessage& message) override {
    events += message.declaration.id + message.guids.size();
  }
  void OnCounterDirectory(const CounterDirectory& /*directory*/) override {}
  void OnCounterSelection(const CounterSelection& /*selection*/) override {}
  void OnCounterValues(const CounterValues& /*values*/) override {}
  void OnProblem(const Diagnostic& /*diagnostic*/) override {}
  std::size_t events = 0;
};

struct KeepingSink : ReportSink {
  void OnReport(Report report) override { reports.push_back(std::move(report)); }
  void OnVersion(const LoggedVersion& /*version*/) override {}
  void OnPhase(const LoggedPhase& /*phase*/) override {}
  void OnFallback(const LoggedFallback& /*fallback*/) override {}
  void OnProblem(const Diagnostic& /*diagnostic*/) override {}
  std::vector<Report> reports;
};

struct NoOutput : CaptureOutput {
  void Write(Bytes /*bytes*/) override {}
  void Close() override {}
};

template <typename Expected, typename Actual>
void Gives(Actual&& /*result*/) {
  static_assert(std::is_same_v<Expected, std::remove_cvref_t<Actual>>);
}

// These four are compiled and linked, but never run. Each default argument is left out once.
void CallTheDecoder(Input& input, RecordSink& records, ReportSink& reports, const Limits& limits,
                    Bytes bytes) {
  Gives<Input>(Input::Open("", limits));
  Gives<Input>(Input::FromMemory(bytes, "", limits));
  input = Input::FromMemory(bytes, "");
  Gives<std::string>(input.Name());
  Gives<std::optional<std::uint64_t>>(input.Size());
  Gives<Limits>(input.GetLimits());
  input.OnProgress(Input::ProgressCallback([](std::uint64_t, std::optional<std::uint64_t>) {}));
  input.OnChunk([](Bytes) {});
  Gives<Bytes>(input.Next());
  Gives<std::vector<Diagnostic>>(input.Diagnostics());
  CaptureReader capture(records, limits);
  capture.Feed(bytes);
  capture.Finish();
  Gives<std::uint64_t>(capture.RecordOffset());
  ReportReader(reports).Feed(bytes);
  ReportReader report(reports, limits);
  report.Finish();
  Gives<bool>(report.FoundReport());
  Gives<std::string>(report.ExplainAbsence());
  Collector collector(
      {}, Collector::OpenOutput([](const Application&) { return std::make_unique<NoOutput>(); }));
  Gives<CollectorStatus>(collector.Status());
  Gives<std::vector<std::string>>(collector.TakeWarnings());
  collector.Finish();
  collector.Finish([](int) {});
  Gives<std::span<const ProblemInfo>>(AllProblems());
  Gives<std::string>(Describe(Diagnostic{}));
  Gives<std::string>(ReleaseOf(""));
  Gives<bool>(Label() == Label() && Entity() == Entity() && EventClass() == EventClass() &&
              Event() == Event() && Relationship() == Relationship() && Metadata() == Metadata());
}

void CallTheModel(Model& model, const Summary& summary, Input& input, std::span<Nanos> times,
                  std::span<const RunSample> runs) {
  Gives<Model>(Load(input));
  Gives<Model>(Load(input, {true}));
  Gives<Model>(Load("", {true}));
  Gives<Model>(ModelBuilder({false}).Finish());
  Gives<Model>(ReportModelBuilder(Limits()).Finish());
  Gives<Model>(Select(model, Selection()));
  Gives<std::span<const Execution>>(model.ExecutionsOf(model.inferences[InferenceId(0)]));
  Gives<Nanos>(model.CostOf(model.executions[0]) + model.Origin());
  model.Note({});
  Gives<bool>(model.IsWhole() && model.LostData() && model.layers.IdOf({}) < LayerId());
  Gives<bool>(Span().Started() && Span().Finished() && Span().End() == 0 && Span() == Span());
  Gives<double>(Counter().ValueOf({}));
  Gives<std::string_view>(model.text[model.text.Intern("")]);
  Gives<std::size_t>(model.text.size());
  Gives<std::string>(DisplayName(Layer()) + DisplayName(model, Network()));
  Gives<std::vector<TimeNode>>(BreakDownTime(model));
  Gives<std::vector<TimeNode>>(BreakDownTime(model, 1));
  Gives<Summary>(Summarize(model, {1, GroupBy::kKernel}));
  Gives<std::vector<Group>>(GroupCosts(model, summary, GroupBy::kBackend));
  Gives<std::uint32_t>(WarmupOf(model, Network(), std::nullopt));
  Gives<Stats>(ComputeStats(times));
  Gives<double>(Quantile(times, 0.5) + Quantile(std::span<double>(), 0.5));
  Gives<Histogram>(MakeHistogram(times));
  Gives<Table<NetworkSpread, Network>>(MeasureSpread(model, summary));
  Gives<std::vector<Explanation>>(ExplainInferences(model, summary, {}, 1));
  Gives<bool>(Thin(model, {1, 1}).KeepsAll());
  Gives<std::vector<std::size_t>>(ThinSamples(Counter(), 1));
  Gives<std::string>(FormatDuration(1.0) + FormatPercent(1.0) + FormatBytes(1) +
                     FormatCount(1, "") + FormatChange(1.0) + DisplayName(LayerComparison()));
  Gives<RunSample>(SampleRun(model, 1));
  Gives<Comparison>(Compare(runs, runs));
  Gives<Comparison>(Compare(runs, runs, ParseGateSettings("", ""), RunOrder::kPaired));
  Gives<double>(ParsePercentage("") + ParseTimeLimit(""));
  Gives<LayerRule>(ParseLayerThreshold(""));
}

void CallTheExporters(const Model& model, Input& input, std::ostream& out) {
  Gives<std::span<const ExportFormat>>(ExportFormats());
  Gives<std::span<const SummaryFormat>>(SummaryFormats());
  Gives<std::span<const DiffFormat>>(DiffFormats());
  Gives<const ExportFormat*>(ExportFormatForPath(""));
  Gives<const DiffFormat*>(DiffFormatForPath(""));
  Gives<Model>(Dump(input, DumpFormat::kText, out));
  WriteCheckText(model, Terminal(), out);
  WriteCheckJson(model, out);
  Gives<std::string>(Printable(""));
}

void CallTheRuntime(runtime::Graph& graph, runtime::Tensor& tensor, std::ostream& out) {
  using runtime::Tolerance;
  const runtime::TensorInfo& info = tensor.Info();
  writer::TimelineWriter timeline(writer::FileSink(""), writer::Options());
  const writer::Network network = timeline.DeclareNetwork({});
  const writer::Inference inference(network);
  const writer::Execution execution(inference, 0);
  const writer::Lifetime lifetime(timeline, timeline.DeclareEntity({}));
  timeline.Mark(network.Id() + inference.Id(), "");
  timeline.Sample(0, 1);
  Gives<bool>(timeline.Failed());
  Gives<std::vector<std::size_t>>(TopologicalOrder(graph));
  graph.Add("", runtime::Softmax(), {0}, runtime::DeclaredOutput());
  runtime::Interpreter interpreter(runtime::ParseNetwork("", "", {}), {});
  interpreter = runtime::Interpreter(graph);
  Gives<std::vector<runtime::TensorInfo>>(interpreter.Inputs());
  Gives<std::uint64_t>(interpreter.TensorBytes() + info.Bytes() + info.shape.Elements());
  Gives<std::vector<runtime::ConstTensorView>>(interpreter.Run(runtime::Operands()));
  Gives<bool>(!QuerySupport(runtime::Mean(), {}, InferOutput(runtime::Addition(), {})));
  Gives<std::optional<std::string>>(FindDifference(tensor, tensor.MutableView(), Tolerance()));
  Gives<std::span<const runtime::BundledNetwork>>(runtime::BundledNetworks());
  Gives<std::vector<float>>(runtime::Tensor(info).Values());
  Gives<double>(runtime::Tensor::OfInt32({1}, {1}).View().At(0));
  Gives<bool>(RandomTensor(info, 1).Info() == RandomTensor(info, 1, 1).Info());
  runtime::Shape shape;
  shape.Append(1);
  shape[shape.Rank() - 1] = shape.Sizes()[0];
  out << runtime::ParseLayout("") << runtime::ParseDataType("") << info.quantization << shape
      << info << tensor << ToString(info.type) << ToString(info.layout) << ToString(shape)
      << ToString(info.quantization) << ToString(info) << ToString(tensor);
  runtime::TestEngine engine(graph, runtime::Shapes::kDynamic);
  engine.AddInput(shape, {1});
  engine.AddInputTensor(tensor);
  engine.AddExpectedOutput(tensor);
  engine.Reset();
  out << engine.Compare(Tolerance::Absolute(1)) << engine.Compare(Tolerance::Steps(1));
}

TEST(ReleasedCalls, ReadJoinSummariseAndExport) {
  Input capture = Input::Open(test::FixturePath("captures/simple.bin"));
  Input report = Input::Open(test::FixturePath("reports/simple.json"));
  EXPECT_EQ(capture.Kind(), InputKind::kCapture);
  EXPECT_EQ(report.Kind(), InputKind::kText);
  ModelBuilder from_capture;
  CaptureReader reader(from_capture);
  ReadCapture(capture, reader, from_capture);
  ReportModelBuilder from_report;
  ReadReports(report, from_report);
  const Model reported = from_report.Finish();
  EXPECT_EQ(reported.census.reports, 1);
  const Model model = JoinReport(from_capture.Finish(), reported);
  const Summary summary = Summarize(model);
  const LayerSummary& slowest = summary.networks[0].layers[summary.networks[0].ranking[0]];
  EXPECT_EQ(model.layers[slowest.layer].op, "Normalization");
  EXPECT_EQ(slowest.cost.total, 344425);
  std::ostringstream out;
  FindSummaryFormat("json")->write(model, summary, {}, out);
  FindExportFormat("tree")->write(model, {}, out);
  EXPECT_NE(out.str().find(R"("duration_ns":554919)"), std::string::npos);
}

TEST(ReleasedCalls, SinksOfTheCallersOwn) {
  CountingSink records;
  CaptureReader reader(records);
  reader.Feed(test::BytesOf(test::ReadFixture("captures/simple.bin")));
  // The network's start, and both ends of 3 inferences and of 3 layers in each.
  EXPECT_EQ(records.events, 1 + 2 * 3 * (1 + 3));
  KeepingSink reports;
  Input input = Input::Open(test::FixturePath("reports/console.log"));
  ReadReports(input, reports);
  EXPECT_EQ(reports.reports.size(), 4);
}

// Such a caller knows none of the fields that were added since.
TEST(ReleasedCalls, AModelThatTheCallerFilled) {
  Model model;
  const NetworkId network = model.networks.Add({1, model.processes.Add({})});
  const LayerId layer = model.layers.Add({2, network, "only", "CpuRef"});
  model.networks[network].layers = {layer};
  const WorkloadId workload = model.workloads.Add({3, layer, model.text.Intern("CpuRef")});
  for (std::uint32_t i = 0; i < 4; ++i) {
    const Nanos start = 1000 * Nanos{i};
    const InferenceId inference =
        model.inferences.Add({10 + i, {start, 900}, network, {}, i, i, 1});
    model.networks[network].inferences.push_back(inference);
    model.executions.Add({20 + i, {start, 100 * Nanos{i}}, workload, layer, inference});
  }
  const Summary summary = Summarize(model);
  EXPECT_EQ(summary.networks[0].layers[0].cost.median, 200);
  EXPECT_EQ(summary.networks[0].layers[0].share, 1);
  EXPECT_EQ(SampleRun(model).networks[0].layers[0].time.median, 200);
}

TEST(ReleasedCalls, TheGateChecksABudget) {
  const std::vector runs = {SampleRun(Load(test::FixturePath("captures/mobile.bin")))};
  const Comparison comparison = Compare({}, runs, {.budgets = {ParseBudget("median=1ms")}});
  EXPECT_EQ(comparison.verdict, GateVerdict::kRegression);
  std::ostringstream out;
  FindDiffFormat("json")->write(comparison, {}, out);
  EXPECT_NE(out.str().find("inferlap.diff/1"), std::string::npos);
}

TEST(ReleasedCalls, TheRuntimeComputesAndRecords) {
  runtime::Graph graph;
  const std::size_t input = graph.Add("in", runtime::Input{{{2}}});
  graph.Add("out", runtime::Output(), {graph.Add("relu", runtime::Activation(), {input})});
  runtime::TestEngine engine(graph);
  engine.AddInput({-1, 2});
  engine.AddExpectedOutput({2}, {0, 2});
  EXPECT_TRUE(engine.Infer());
  EXPECT_TRUE(engine.Compare());

  std::ostringstream out;
  writer::TimelineWriter timeline(writer::StreamSink(out));
  graph = runtime::ParseNetwork(runtime::FindBundledNetwork("mean")->text(), "mean");
  EXPECT_EQ(Profile(graph, {.runs = 2}, timeline).inferences, 2);
  timeline.Flush();
  const std::string bytes = out.str();
  Input capture = Input::FromMemory(test::BytesOf(bytes), "capture");
  EXPECT_EQ(Load(capture).inferences.size(), 2);
}

TEST(ReleasedCalls, NamesThatProgramsCompare) {
  EXPECT_EQ(InfoOf(Problem::kLostPackets).code, "lost-packets");
  EXPECT_EQ(NameOf(Severity::kWarning), "warning");
  EXPECT_EQ(NameOf(kTimeline), "timeline");
  EXPECT_EQ(NameOf(LinkKind::kData), "data");
  EXPECT_EQ(NameOf(GateVerdict::kPass), "pass");
  EXPECT_EQ(NameOf(ChangeVerdict::kSame), "same");
  EXPECT_EQ(NameOf(BudgetStatistic::kP99), "p99");
  EXPECT_EQ(NameOf(runtime::Operator(runtime::Mean())), runtime::Mean::kName);
  EXPECT_EQ(fmt::format("{}", runtime::DataType::kUint8), "uint8");
  EXPECT_EQ(TextAsUtf8(std::string_view("\xff\xfe{\0", 4), "JSON"), "{");
}

}  // namespace inferlap::release
