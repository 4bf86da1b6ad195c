// The fields and enum values of release 0.1's public types. Each may only gain more at its end.
#include <gtest/gtest.h>

#include <bit>
#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "inferlap/decoder/capture_reader.hpp"
#include "inferlap/decoder/collector.hpp"
#include "inferlap/decoder/encoding.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/decoder/input.hpp"
#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/problems.hpp"
#include "inferlap/decoder/records.hpp"
#include "inferlap/decoder/report.hpp"
#include "inferlap/decoder/report_reader.hpp"
#include "inferlap/decoder/wire.hpp"
#include "inferlap/exporters/diff_formats.hpp"
#include "inferlap/exporters/export.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "inferlap/exporters/terminal.hpp"
#include "inferlap/model/breakdown.hpp"
#include "inferlap/model/builder.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate.hpp"
#include "inferlap/model/gate_settings.hpp"
#include "inferlap/model/join.hpp"
#include "inferlap/model/latency.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/model.hpp"
#include "inferlap/model/report_builder.hpp"
#include "inferlap/model/selection.hpp"
#include "inferlap/model/stats.hpp"
#include "inferlap/model/summary.hpp"
#include "inferlap/model/table.hpp"
#include "inferlap/model/text_pool.hpp"
#include "inferlap/model/thinning.hpp"
#include "inferlap/model/units.hpp"
#include "inferlap/runtime/compare.hpp"
#include "inferlap/runtime/format.hpp"
#include "inferlap/runtime/graph.hpp"
#include "inferlap/runtime/interpreter.hpp"
#include "inferlap/runtime/network_file.hpp"
#include "inferlap/runtime/operators.hpp"
#include "inferlap/runtime/profile.hpp"
#include "inferlap/runtime/tensor.hpp"
#include "inferlap/runtime/test_engine.hpp"
#include "inferlap/writer/sink.hpp"
#include "inferlap/writer/timeline_writer.hpp"

namespace inferlap {
namespace {

template <typename Enum>
constexpr bool CountFromZero(std::initializer_list<Enum> values) {
  int expected = 0;
  for (const Enum value : values) {
    if (static_cast<int>(value) != expected++) return false;
  }
  return true;
}

template <typename Type>
struct Exactly {
  template <std::same_as<Type> Wanted>
  operator Wanted() const;
};

template <typename Type, typename Owner>
constexpr Type Owner::*Field(Type Owner::*member) {
  return member;
}

// Whether a caller's `Owner{a, b}` still fills these fields. The offsets show a field that was put
// between two, unless it fits their padding, and then the types in the braces no longer match.
template <typename Owner, typename... Types>
bool StartsWith(Types Owner::*... members) {
  static_assert(requires { Owner{Exactly<Types>()...}; });
  std::size_t end = 0;
  const auto follows = [&end](std::size_t offset, std::size_t size, std::size_t alignment) {
    const bool adjacent = offset >= end && offset < end + alignment;
    end = offset + size;
    return adjacent;
  };
  return (follows(std::bit_cast<std::size_t>(members), sizeof(Types), alignof(Types)) && ...);
}

}  // namespace

static_assert(CountFromZero({InputKind::kCapture, InputKind::kText}));
static_assert(CountFromZero({Problem::kCutOff,
                             Problem::kBadCompression,
                             Problem::kUnknownPacket,
                             Problem::kUnknownMessage,
                             Problem::kPadding,
                             Problem::kDamagedBytes,
                             Problem::kMissingHead,
                             Problem::kTranslatedNewlines,
                             Problem::kNoTimeline,
                             Problem::kLostPackets,
                             Problem::kUnfinished,
                             Problem::kMissingStart,
                             Problem::kUndeclared,
                             Problem::kUnknownAttribution,
                             Problem::kConflictingLabel,
                             Problem::kConflictingTimes,
                             Problem::kConflictingOwners,
                             Problem::kEndBeforeStart,
                             Problem::kImplausibleTimes,
                             Problem::kCycle,
                             Problem::kCutOffReport,
                             Problem::kDamagedReport,
                             Problem::kRealignedValues,
                             Problem::kUnknownKernels,
                             Problem::kMissingValues,
                             Problem::kDroppedValues,
                             Problem::kUnusableStarts,
                             Problem::kPartialJoin}));
static_assert(CountFromZero({Severity::kInfo, Severity::kWarning}));
static_assert(CountFromZero({ReportForm::kJson, ReportForm::kTable}));
static_assert(CountFromZero({GateVerdict::kPass, GateVerdict::kRegression,
                             GateVerdict::kInconclusive}));
static_assert(CountFromZero({ChangeVerdict::kSame, ChangeVerdict::kSlower, ChangeVerdict::kFaster,
                             ChangeVerdict::kAdded, ChangeVerdict::kRemoved,
                             ChangeVerdict::kUnclear}));
static_assert(CountFromZero({BudgetStatistic::kMedian, BudgetStatistic::kP99}));
static_assert(CountFromZero({RunOrder::kUnrelated, RunOrder::kPaired}));
static_assert(CountFromZero({GroupBy::kLayer, GroupBy::kOperator, GroupBy::kBackend,
                             GroupBy::kKernel}));
static_assert(CountFromZero({InferenceDetail::kNone, InferenceDetail::kOutline,
                             InferenceDetail::kFull}));
static_assert(CountFromZero({DumpFormat::kText, DumpFormat::kJsonLines}));

TEST(ReleasedFields, OfDecoder) {
  EXPECT_TRUE(StartsWith(
      Field<std::string>(&CollectorOptions::socket), Field<bool>(&CollectorOptions::any_user),
      Field<std::optional<std::vector<std::string>>>(&CollectorOptions::counters),
      Field<std::chrono::microseconds>(&CollectorOptions::period),
      Field<std::chrono::microseconds>(&CollectorOptions::delay),
      Field<std::chrono::microseconds>(&CollectorOptions::patience),
      Field<std::size_t>(&CollectorOptions::buffer_bytes)));
  EXPECT_TRUE(StartsWith(Field<std::uint32_t>(&Application::pid),
                         Field<std::string>(&Application::process),
                         Field<std::string>(&Application::software)));
  EXPECT_TRUE(StartsWith(Field<std::uint64_t>(&CollectorStatus::applications),
                         Field<std::uint64_t>(&CollectorStatus::connected),
                         Field<std::uint64_t>(&CollectorStatus::inferences),
                         Field<std::uint64_t>(&CollectorStatus::written_bytes),
                         Field<std::size_t>(&CollectorStatus::peak_buffer_bytes),
                         Field<std::uint64_t>(&CollectorStatus::stalls),
                         Field<std::optional<std::string>>(&CollectorStatus::failure)));
  EXPECT_TRUE(StartsWith(
      Field<std::size_t>(&Limits::packet_bytes), Field<std::size_t>(&Limits::label_bytes),
      Field<std::size_t>(&Limits::nesting), Field<std::size_t>(&Limits::layers),
      Field<std::uint64_t>(&Limits::decompressed_bytes), Field<std::uint64_t>(&Limits::expansion),
      Field<std::uint64_t>(&Limits::memory_bytes)));
  EXPECT_TRUE(
      StartsWith(Field<Problem>(&ProblemInfo::problem), Field<std::string_view>(&ProblemInfo::code),
                 Field<Severity>(&ProblemInfo::severity), Field<bool>(&ProblemInfo::loses_data),
                 Field<std::string_view>(&ProblemInfo::meaning),
                 Field<std::string_view>(&ProblemInfo::advice)));
  EXPECT_TRUE(StartsWith(Field<Problem>(&Diagnostic::problem),
                         Field<std::uint64_t>(&Diagnostic::count),
                         Field<std::optional<std::uint64_t>>(&Diagnostic::offset),
                         Field<std::string>(&Diagnostic::detail)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Label::guid), Field<std::string_view>(&Label::text)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Entity::guid)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&EventClass::guid), Field<Guid>(&EventClass::name)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Event::guid), Field<std::uint64_t>(&Event::time),
                         Field<std::uint64_t>(&Event::thread)));
  EXPECT_TRUE(StartsWith(Field<LinkKind>(&Relationship::kind), Field<Guid>(&Relationship::guid),
                         Field<Guid>(&Relationship::head), Field<Guid>(&Relationship::tail),
                         Field<Guid>(&Relationship::attribute)));
  EXPECT_TRUE(
      StartsWith(Field<Guid>(&RecordRun::Owner::head), Field<Guid>(&RecordRun::Owner::attribute)));
  EXPECT_TRUE(StartsWith(Field<std::uint64_t>(&RecordRun::Mark::time),
                         Field<Guid>(&RecordRun::Mark::event_class)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&RecordRun::entity), Field<Guid>(&RecordRun::value),
                         Field<Guid>(&RecordRun::key),
                         Field<std::array<RecordRun::Owner, 2>>(&RecordRun::owners),
                         Field<std::array<RecordRun::Mark, 2>>(&RecordRun::marks),
                         Field<std::uint64_t>(&RecordRun::thread)));
  EXPECT_TRUE(StartsWith(
      Field<std::uint64_t>(&Packet::offset), Field<wire::PacketType>(&Packet::type),
      Field<std::uint32_t>(&Packet::payload_bytes), Field<std::uint32_t>(&Packet::header_bytes)));
  EXPECT_TRUE(StartsWith(
      Field<bool>(&Metadata::big_endian), Field<std::uint32_t>(&Metadata::version),
      Field<std::uint32_t>(&Metadata::max_packet_bytes), Field<std::uint32_t>(&Metadata::pid),
      Field<std::string>(&Metadata::info), Field<std::string>(&Metadata::hardware),
      Field<std::string>(&Metadata::software), Field<std::string>(&Metadata::process)));
  EXPECT_TRUE(StartsWith(Field<std::uint32_t>(&MessageDeclaration::id),
                         Field<std::string>(&MessageDeclaration::name),
                         Field<std::string>(&MessageDeclaration::display_name),
                         Field<std::string>(&MessageDeclaration::argument_types),
                         Field<std::string>(&MessageDeclaration::argument_names)));
  EXPECT_TRUE(StartsWith(Field<std::uint8_t>(&MessageDirectory::stream_version),
                         Field<std::uint8_t>(&MessageDirectory::guid_bytes),
                         Field<std::uint8_t>(&MessageDirectory::thread_id_bytes),
                         Field<std::vector<MessageDeclaration>>(&MessageDirectory::messages)));
  EXPECT_TRUE(StartsWith(
      Field<std::uint16_t>(&CounterDeclaration::uid),
      Field<std::uint16_t>(&CounterDeclaration::last_uid), Field<bool>(&CounterDeclaration::delta),
      Field<double>(&CounterDeclaration::multiplier), Field<std::string>(&CounterDeclaration::name),
      Field<std::string>(&CounterDeclaration::description),
      Field<std::string>(&CounterDeclaration::unit),
      Field<std::string>(&CounterDeclaration::category),
      Field<std::string>(&CounterDeclaration::device),
      Field<std::string>(&CounterDeclaration::set)));
  EXPECT_TRUE(StartsWith(Field<bool>(&CounterDirectory::legacy_layout),
                         Field<std::vector<CounterDeclaration>>(&CounterDirectory::counters)));
  EXPECT_TRUE(StartsWith(Field<std::uint32_t>(&CounterSelection::period_us),
                         Field<std::optional<Guid>>(&CounterSelection::job),
                         Field<std::vector<std::uint16_t>>(&CounterSelection::uids)));
  EXPECT_TRUE(StartsWith(Field<std::uint16_t>(&CounterValues::Value::uid),
                         Field<std::uint32_t>(&CounterValues::Value::value)));
  EXPECT_TRUE(StartsWith(Field<std::uint64_t>(&CounterValues::time),
                         Field<std::optional<Guid>>(&CounterValues::job),
                         Field<bool>(&CounterValues::after_job),
                         Field<std::vector<CounterValues::Value>>(&CounterValues::values)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&ReportMeasurement::name),
                         Field<std::uint64_t>(&ReportMeasurement::offset),
                         Field<std::vector<std::int64_t>>(&ReportMeasurement::values)));
  EXPECT_TRUE(StartsWith(
      Field<std::string>(&ReportEvent::name), Field<std::uint64_t>(&ReportEvent::offset),
      Field<std::optional<Guid>>(&ReportEvent::guid), Field<std::string>(&ReportEvent::device),
      Field<std::vector<ReportMeasurement>>(&ReportEvent::measurements),
      Field<std::vector<ReportEvent>>(&ReportEvent::children)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&ReportDetails::Tensor::role),
                         Field<std::string>(&ReportDetails::Tensor::shape),
                         Field<std::string>(&ReportDetails::Tensor::data_type)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&ReportDetails::Parameter::key),
                         Field<std::string>(&ReportDetails::Parameter::value)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&ReportDetails::name),
                         Field<std::uint64_t>(&ReportDetails::offset),
                         Field<std::optional<Guid>>(&ReportDetails::guid),
                         Field<std::vector<ReportDetails::Tensor>>(&ReportDetails::tensors),
                         Field<std::vector<ReportDetails::Parameter>>(&ReportDetails::parameters)));
  EXPECT_TRUE(StartsWith(
      Field<ReportForm>(&Report::form), Field<std::uint64_t>(&Report::offset),
      Field<std::uint64_t>(&Report::line), Field<bool>(&Report::whole),
      Field<std::uint64_t>(&Report::bytes), Field<std::vector<ReportDetails>>(&Report::details),
      Field<std::vector<ReportEvent>>(&Report::sections), Field<bool>(&Report::damaged)));
  EXPECT_TRUE(StartsWith(Field<std::uint64_t>(&LoggedVersion::offset),
                         Field<std::string>(&LoggedVersion::version)));
  EXPECT_TRUE(StartsWith(Field<std::uint64_t>(&LoggedPhase::offset),
                         Field<std::string_view>(&LoggedPhase::name),
                         Field<std::int64_t>(&LoggedPhase::duration)));
  EXPECT_TRUE(StartsWith(
      Field<std::uint64_t>(&LoggedFallback::offset), Field<std::string>(&LoggedFallback::op),
      Field<std::string>(&LoggedFallback::backend), Field<std::string>(&LoggedFallback::reason)));
}

TEST(ReleasedFields, OfModel) {
  EXPECT_TRUE(StartsWith(Field<std::string>(&TimeNode::name), Field<Nanos>(&TimeNode::self),
                         Field<std::vector<TimeNode>>(&TimeNode::parts)));
  EXPECT_TRUE(StartsWith(Field<bool>(&BuildOptions::keep_records),
                         Field<Limits>(&BuildOptions::limits),
                         Field<std::uint64_t>(&BuildOptions::expected_bytes)));
  EXPECT_TRUE(StartsWith(Field<std::uint64_t>(&Distribution::count),
                         Field<double>(&Distribution::median), Field<double>(&Distribution::p99),
                         Field<std::vector<double>>(&Distribution::quantiles),
                         Field<std::vector<double>>(&Distribution::run_medians)));
  EXPECT_TRUE(
      StartsWith(Field<double>(&ChangeInterval::low), Field<double>(&ChangeInterval::high)));
  EXPECT_TRUE(StartsWith(
      Field<ChangeVerdict>(&Difference::verdict), Field<Distribution>(&Difference::before),
      Field<Distribution>(&Difference::after), Field<std::optional<double>>(&Difference::change),
      Field<std::optional<ChangeInterval>>(&Difference::interval),
      Field<bool>(&Difference::corrected), Field<bool>(&Difference::of_fastest),
      Field<double>(&Difference::threshold), Field<std::optional<double>>(&Difference::detectable),
      Field<bool>(&Difference::suspect), Field<bool>(&Difference::fails)));
  EXPECT_TRUE(StartsWith(
      Field<std::string>(&LayerComparison::name),
      Field<std::uint32_t>(&LayerComparison::occurrence), Field<std::string>(&LayerComparison::op),
      Field<std::string>(&LayerComparison::backend_before),
      Field<std::string>(&LayerComparison::backend_after),
      Field<std::vector<std::size_t>>(&LayerComparison::inputs),
      Field<Difference>(&LayerComparison::time),
      Field<std::optional<double>>(&LayerComparison::delta),
      Field<std::optional<double>>(&LayerComparison::share), Field<bool>(&LayerComparison::moved),
      Field<bool>(&LayerComparison::fell_back), Field<bool>(&LayerComparison::ignored)));
  EXPECT_TRUE(StartsWith(Field<std::size_t>(&PowerStep::runs),
                         Field<std::optional<double>>(&PowerStep::layer),
                         Field<std::optional<double>>(&PowerStep::inference)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&NetworkComparison::name),
                         Field<Difference>(&NetworkComparison::inference),
                         Field<std::vector<LayerComparison>>(&NetworkComparison::layers),
                         Field<std::vector<std::size_t>>(&NetworkComparison::ranking),
                         Field<std::optional<double>>(&NetworkComparison::layer_detectable),
                         Field<std::vector<PowerStep>>(&NetworkComparison::more_runs)));
  EXPECT_TRUE(StartsWith(Field<std::size_t>(&BudgetCheck::network),
                         Field<std::optional<std::size_t>>(&BudgetCheck::layer),
                         Field<BudgetStatistic>(&BudgetCheck::statistic),
                         Field<double>(&BudgetCheck::limit),
                         Field<std::optional<double>>(&BudgetCheck::measured),
                         Field<GateVerdict>(&BudgetCheck::verdict)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&GateMessage::code),
                         Field<std::string>(&GateMessage::message)));
  EXPECT_TRUE(StartsWith(Field<GateVerdict>(&Comparison::verdict),
                         Field<std::vector<std::string>>(&Comparison::base_runs),
                         Field<std::vector<std::string>>(&Comparison::new_runs),
                         Field<bool>(&Comparison::paired), Field<double>(&Comparison::threshold),
                         Field<std::vector<NetworkComparison>>(&Comparison::networks),
                         Field<std::vector<BudgetCheck>>(&Comparison::budgets),
                         Field<std::vector<GateMessage>>(&Comparison::failures),
                         Field<std::vector<GateMessage>>(&Comparison::obstacles),
                         Field<std::vector<GateMessage>>(&Comparison::notes)));
  EXPECT_TRUE(StartsWith(Field<std::uint64_t>(&TimeSample::count),
                         Field<double>(&TimeSample::fastest), Field<double>(&TimeSample::median),
                         Field<double>(&TimeSample::p90), Field<double>(&TimeSample::p99),
                         Field<std::vector<double>>(&TimeSample::sorted)));
  EXPECT_TRUE(
      StartsWith(Field<std::string>(&LayerSample::name), Field<bool>(&LayerSample::named),
                 Field<std::string>(&LayerSample::op), Field<std::string>(&LayerSample::backend),
                 Field<std::vector<std::size_t>>(&LayerSample::inputs),
                 Field<TimeSample>(&LayerSample::time), Field<double>(&LayerSample::steady),
                 Field<double>(&LayerSample::steady_error), Field<bool>(&LayerSample::queue_time)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&NetworkSample::name), Field<bool>(&NetworkSample::ran),
                         Field<TimeSample>(&NetworkSample::inference),
                         Field<std::vector<LayerSample>>(&NetworkSample::layers)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&RunSample::name),
                         Field<std::vector<NetworkSample>>(&RunSample::networks),
                         Field<std::vector<Fallback>>(&RunSample::fallbacks),
                         Field<std::vector<Diagnostic>>(&RunSample::losses)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&LayerRule::pattern),
                         Field<std::optional<double>>(&LayerRule::threshold),
                         Field<std::optional<bool>>(&LayerRule::ignore)));
  EXPECT_TRUE(StartsWith(Field<std::optional<std::string>>(&Budget::pattern),
                         Field<BudgetStatistic>(&Budget::statistic),
                         Field<double>(&Budget::limit)));
  EXPECT_TRUE(StartsWith(Field<double>(&GateSettings::threshold),
                         Field<std::optional<double>>(&GateSettings::inference_threshold),
                         Field<double>(&GateSettings::min_impact),
                         Field<bool>(&GateSettings::allow_fallback),
                         Field<std::optional<std::uint32_t>>(&GateSettings::warmup),
                         Field<std::vector<LayerRule>>(&GateSettings::rules),
                         Field<std::vector<Budget>>(&GateSettings::budgets)));
  EXPECT_TRUE(StartsWith(Field<Nanos>(&Histogram::low), Field<Nanos>(&Histogram::high),
                         Field<std::vector<std::uint64_t>>(&Histogram::bins),
                         Field<std::uint64_t>(&Histogram::above)));
  EXPECT_TRUE(StartsWith(Field<Histogram>(&NetworkSpread::inferences),
                         Field<std::vector<Histogram>>(&NetworkSpread::layers),
                         Field<std::vector<InferenceId>>(&NetworkSpread::slowest)));
  EXPECT_TRUE(StartsWith(Field<LayerId>(&Explanation::Part::layer),
                         Field<Nanos>(&Explanation::Part::cost),
                         Field<Nanos>(&Explanation::Part::added)));
  EXPECT_TRUE(StartsWith(Field<InferenceId>(&Explanation::inference),
                         Field<Nanos>(&Explanation::excess),
                         Field<std::vector<Explanation::Part>>(&Explanation::parts),
                         Field<Nanos>(&Explanation::rest)));
  EXPECT_TRUE(StartsWith(Field<bool>(&LoadOptions::keep_records)));
  EXPECT_TRUE(StartsWith(Field<Nanos>(&Span::start), Field<Nanos>(&Span::duration)));
  EXPECT_TRUE(StartsWith(Field<TextId>(&Property::key), Field<TextId>(&Property::value)));
  EXPECT_TRUE(
      StartsWith(Field<std::string>(&StartupPhase::name), Field<Nanos>(&StartupPhase::duration)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&Fallback::op), Field<std::string>(&Fallback::backend),
                         Field<std::string>(&Fallback::reason),
                         Field<std::uint64_t>(&Fallback::count)));
  EXPECT_TRUE(StartsWith(Field<std::optional<std::uint32_t>>(&Process::pid),
                         Field<std::string>(&Process::name), Field<std::string>(&Process::runtime),
                         Field<std::vector<StartupPhase>>(&Process::startup),
                         Field<std::vector<Fallback>>(&Process::fallbacks)));
  EXPECT_TRUE(StartsWith(Field<ProcessId>(&Thread::process),
                         Field<std::optional<std::uint64_t>>(&Thread::id)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Network::id), Field<ProcessId>(&Network::process),
                         Field<std::string>(&Network::name),
                         Field<std::vector<LayerId>>(&Network::layers),
                         Field<std::vector<InferenceId>>(&Network::inferences),
                         Field<std::vector<Property>>(&Network::properties),
                         Field<bool>(&Network::starts_are_placed)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&TensorDescription::role),
                         Field<std::string>(&TensorDescription::shape),
                         Field<std::string>(&TensorDescription::data_type)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Layer::id), Field<NetworkId>(&Layer::network),
                         Field<std::string>(&Layer::name), Field<std::string>(&Layer::backend),
                         Field<std::string>(&Layer::op),
                         Field<std::vector<LayerId>>(&Layer::inputs),
                         Field<std::vector<TensorDescription>>(&Layer::tensors),
                         Field<std::vector<Property>>(&Layer::properties)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Workload::id), Field<LayerId>(&Workload::layer),
                         Field<TextId>(&Workload::backend), Field<bool>(&Workload::id_is_made_up)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Inference::id), Field<Span>(&Inference::span),
                         Field<NetworkId>(&Inference::network), Field<ThreadId>(&Inference::thread),
                         Field<std::uint32_t>(&Inference::number),
                         Field<std::uint32_t>(&Inference::first_execution),
                         Field<std::uint32_t>(&Inference::execution_count)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Execution::id), Field<Span>(&Execution::span),
                         Field<WorkloadId>(&Execution::workload), Field<LayerId>(&Execution::layer),
                         Field<InferenceId>(&Execution::inference),
                         Field<ThreadId>(&Execution::thread)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&Kernel::name), Field<std::string>(&Kernel::launch),
                         Field<LayerId>(&Kernel::layer), Field<bool>(&Kernel::on_gpu)));
  EXPECT_TRUE(StartsWith(Field<KernelId>(&KernelRun::kernel),
                         Field<ExecutionId>(&KernelRun::execution), Field<Span>(&KernelRun::span)));
  EXPECT_TRUE(StartsWith(Field<TextId>(&Overhead::name), Field<InferenceId>(&Overhead::inference),
                         Field<ExecutionId>(&Overhead::execution), Field<Span>(&Overhead::span),
                         Field<bool>(&Overhead::waits_for_gpu)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&OtherEntity::id), Field<ProcessId>(&OtherEntity::process),
                         Field<TextId>(&OtherEntity::name), Field<TextId>(&OtherEntity::type),
                         Field<std::optional<Guid>>(&OtherEntity::parent),
                         Field<Span>(&OtherEntity::span), Field<ThreadId>(&OtherEntity::thread),
                         Field<std::vector<Property>>(&OtherEntity::properties)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Instant::id), Field<Nanos>(&Instant::time),
                         Field<ThreadId>(&Instant::thread), Field<TextId>(&Instant::event_class),
                         Field<std::optional<Guid>>(&Instant::entity)));
  EXPECT_TRUE(StartsWith(Field<Nanos>(&CounterSample::time),
                         Field<std::uint32_t>(&CounterSample::raw),
                         Field<std::optional<Guid>>(&CounterSample::job)));
  EXPECT_TRUE(StartsWith(Field<ProcessId>(&Counter::process), Field<std::uint16_t>(&Counter::uid),
                         Field<std::string>(&Counter::name),
                         Field<std::string>(&Counter::description),
                         Field<std::string>(&Counter::unit), Field<std::string>(&Counter::category),
                         Field<double>(&Counter::multiplier), Field<bool>(&Counter::delta),
                         Field<std::vector<CounterSample>>(&Counter::samples)));
  EXPECT_TRUE(StartsWith(
      Field<std::uint64_t>(&Census::packets), Field<std::uint64_t>(&Census::labels),
      Field<std::uint64_t>(&Census::entities), Field<std::uint64_t>(&Census::event_classes),
      Field<std::uint64_t>(&Census::relationships), Field<std::uint64_t>(&Census::events),
      Field<std::uint64_t>(&Census::reports)));
  EXPECT_TRUE(StartsWith(Field<Guid>(&Timeline::KeptLabel::guid),
                         Field<TextId>(&Timeline::KeptLabel::text)));
  EXPECT_TRUE(StartsWith(Field<std::vector<Timeline::KeptLabel>>(&Timeline::labels),
                         Field<std::vector<Entity>>(&Timeline::entities),
                         Field<std::vector<EventClass>>(&Timeline::event_classes),
                         Field<std::vector<Event>>(&Timeline::events),
                         Field<std::vector<Relationship>>(&Timeline::relationships)));
  EXPECT_TRUE(StartsWith(
      Field<std::string>(&Model::name), Field<TextPool>(&Model::text),
      Field<Table<Process>>(&Model::processes), Field<Table<Thread>>(&Model::threads),
      Field<Table<Network>>(&Model::networks), Field<Table<Layer>>(&Model::layers),
      Field<Table<Workload>>(&Model::workloads), Field<Table<Inference>>(&Model::inferences),
      Field<Table<Execution>>(&Model::executions), Field<Table<Kernel>>(&Model::kernels),
      Field<std::vector<KernelRun>>(&Model::kernel_runs),
      Field<std::vector<Overhead>>(&Model::overheads), Field<Table<OtherEntity>>(&Model::others),
      Field<std::vector<Instant>>(&Model::instants), Field<std::vector<Counter>>(&Model::counters),
      Field<Table<Nanos, Execution>>(&Model::costs),
      Field<Table<Timeline, Process>>(&Model::timelines), Field<Census>(&Model::census),
      Field<std::vector<Diagnostic>>(&Model::diagnostics)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&Selection::network),
                         Field<std::uint32_t>(&Selection::first),
                         Field<std::optional<std::uint32_t>>(&Selection::end)));
  EXPECT_TRUE(StartsWith(
      Field<std::uint64_t>(&Stats::count), Field<Nanos>(&Stats::total), Field<Nanos>(&Stats::min),
      Field<Nanos>(&Stats::max), Field<double>(&Stats::median), Field<double>(&Stats::mean),
      Field<double>(&Stats::p90), Field<double>(&Stats::p99), Field<double>(&Stats::stddev)));
  EXPECT_TRUE(StartsWith(Field<std::optional<std::uint32_t>>(&SummaryOptions::warmup),
                         Field<GroupBy>(&SummaryOptions::by)));
  EXPECT_TRUE(StartsWith(Field<LayerId>(&LayerSummary::layer), Field<Stats>(&LayerSummary::wall),
                         Field<Stats>(&LayerSummary::cost), Field<Stats>(&LayerSummary::kernels),
                         Field<double>(&LayerSummary::share),
                         Field<std::optional<Nanos>>(&LayerSummary::first)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&OverheadSummary::name),
                         Field<bool>(&OverheadSummary::waits_for_gpu),
                         Field<Stats>(&OverheadSummary::time)));
  EXPECT_TRUE(StartsWith(
      Field<NetworkId>(&NetworkSummary::network), Field<std::uint32_t>(&NetworkSummary::warmup),
      Field<std::uint64_t>(&NetworkSummary::finished), Field<Stats>(&NetworkSummary::inferences),
      Field<std::optional<Nanos>>(&NetworkSummary::first), Field<Stats>(&NetworkSummary::kernels),
      Field<std::vector<LayerSummary>>(&NetworkSummary::layers),
      Field<std::vector<std::size_t>>(&NetworkSummary::ranking),
      Field<std::vector<OverheadSummary>>(&NetworkSummary::overheads)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&Group::name), Field<Stats>(&Group::cost),
                         Field<std::size_t>(&Group::layers), Field<double>(&Group::per_inference),
                         Field<double>(&Group::share)));
  EXPECT_TRUE(StartsWith(Field<std::size_t>(&CounterSummary::counter),
                         Field<double>(&CounterSummary::min), Field<double>(&CounterSummary::max),
                         Field<double>(&CounterSummary::mean), Field<double>(&CounterSummary::last),
                         Field<std::optional<double>>(&CounterSummary::total)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&Finding::Figure::name),
                         Field<double>(&Finding::Figure::value)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&Finding::code), Field<std::string>(&Finding::message),
                         Field<std::string>(&Finding::advice), Field<NetworkId>(&Finding::network),
                         Field<std::vector<LayerId>>(&Finding::layers),
                         Field<std::vector<Finding::Figure>>(&Finding::evidence)));
  EXPECT_TRUE(StartsWith(Field<GroupBy>(&Summary::by),
                         Field<Table<NetworkSummary, Network>>(&Summary::networks),
                         Field<std::vector<Group>>(&Summary::groups),
                         Field<std::vector<CounterSummary>>(&Summary::counters),
                         Field<std::vector<Finding>>(&Summary::findings)));
  EXPECT_TRUE(StartsWith(Field<std::size_t>(&ThinningLimits::inferences),
                         Field<std::size_t>(&ThinningLimits::spans)));
  EXPECT_TRUE(StartsWith(Field<std::vector<InferenceId>>(&Thinning::by_interest),
                         Field<Table<InferenceDetail, Inference>>(&Thinning::details),
                         Field<std::size_t>(&Thinning::outlined),
                         Field<std::size_t>(&Thinning::full),
                         Field<std::size_t>(&Thinning::loose_stride)));
}

TEST(ReleasedFields, OfExporters) {
  EXPECT_TRUE(StartsWith(Field<std::optional<std::size_t>>(&DiffStyle::top),
                         Field<Terminal>(&DiffStyle::terminal)));
  EXPECT_TRUE(StartsWith(
      Field<std::string_view>(&DiffFormat::name), Field<std::string_view>(&DiffFormat::extension),
      Field<void (*)(const Comparison&, const DiffStyle&, std::ostream&)>(&DiffFormat::write)));
  EXPECT_TRUE(StartsWith(Field<bool>(&ExportOptions::flows),
                         Field<std::optional<std::uint32_t>>(&ExportOptions::warmup)));
  EXPECT_TRUE(StartsWith(
      Field<std::string_view>(&ExportFormat::name),
      Field<std::string_view>(&ExportFormat::extensions),
      Field<std::string_view>(&ExportFormat::description),
      Field<void (*)(const Model&, const ExportOptions&, std::ostream&)>(&ExportFormat::write)));
  EXPECT_TRUE(StartsWith(Field<std::optional<std::size_t>>(&SummaryStyle::top),
                         Field<Terminal>(&SummaryStyle::terminal)));
  EXPECT_TRUE(
      StartsWith(Field<std::string_view>(&SummaryFormat::name),
                 Field<void (*)(const Model&, const Summary&, const SummaryStyle&, std::ostream&)>(
                     &SummaryFormat::write)));
  EXPECT_TRUE(StartsWith(Field<bool>(&Terminal::colour), Field<std::size_t>(&Terminal::columns)));
}

namespace wire {

static_assert(CountFromZero({MessageId::kLabel, MessageId::kEntity, MessageId::kEventClass,
                             MessageId::kRelationship, MessageId::kEvent}));
static_assert(CountFromZero({LinkKind::kRetention, LinkKind::kExecution, LinkKind::kData,
                             LinkKind::kLabel}));
static_assert(CountFromZero({Word::kName, Word::kType, Word::kIndex, Word::kBackendId, Word::kChild,
                             Word::kExecutionOf, Word::kProcessId, Word::kLayer, Word::kWorkload,
                             Word::kNetwork, Word::kConnection, Word::kInference,
                             Word::kWorkloadExecution, Word::kStartOfLife, Word::kEndOfLife}));

TEST(ReleasedFields, OfWire) {
  EXPECT_TRUE(StartsWith(Field<std::string_view>(&WellKnownLabel::text),
                         Field<std::uint64_t>(&WellKnownLabel::guid)));
}

}  // namespace wire

namespace runtime {

static_assert(CountFromZero({Tolerance::Kind::kMantissaBits, Tolerance::Kind::kAbsolute,
                             Tolerance::Kind::kSteps}));
static_assert(CountFromZero({Shapes::kStatic, Shapes::kDynamic}));
static_assert(CountFromZero({Activation::Function::kSigmoid, Activation::Function::kTanh,
                             Activation::Function::kLinear, Activation::Function::kRelu,
                             Activation::Function::kBoundedRelu, Activation::Function::kSoftRelu,
                             Activation::Function::kLeakyRelu, Activation::Function::kAbs,
                             Activation::Function::kSqrt, Activation::Function::kSquare,
                             Activation::Function::kElu, Activation::Function::kHardSwish}));
static_assert(CountFromZero({Normalization::Channels::kAcross, Normalization::Channels::kWithin}));
static_assert(CountFromZero({Pooling2d::Method::kMax, Pooling2d::Method::kAverage,
                             Pooling2d::Method::kL2}));
static_assert(CountFromZero({DataType::kFloat32, DataType::kUint8, DataType::kInt16,
                             DataType::kInt32}));
static_assert(CountFromZero({Layout::kUnknown, Layout::kNchw, Layout::kNhwc}));

TEST(ReleasedFields, OfRuntime) {
  EXPECT_TRUE(
      StartsWith(Field<Tolerance::Kind>(&Tolerance::kind), Field<double>(&Tolerance::amount)));
  EXPECT_TRUE(StartsWith(Field<std::optional<Quantization>>(&DeclaredOutput::quantization),
                         Field<std::optional<Shape>>(&DeclaredOutput::shape),
                         Field<std::optional<DataType>>(&DeclaredOutput::type)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&Layer::name), Field<Operator>(&Layer::op),
                         Field<std::vector<std::size_t>>(&Layer::inputs),
                         Field<DeclaredOutput>(&Layer::output)));
  EXPECT_TRUE(StartsWith(Field<std::vector<Layer>>(&Graph::layers)));
  EXPECT_TRUE(StartsWith(Field<Shapes>(&InterpreterOptions::shapes),
                         Field<std::uint64_t>(&InterpreterOptions::max_tensor_bytes),
                         Field<writer::TimelineWriter*>(&InterpreterOptions::timeline)));
  EXPECT_TRUE(StartsWith(Field<std::optional<Layout>>(&NetworkOptions::layout),
                         Field<std::optional<DataType>>(&NetworkOptions::type),
                         Field<std::uint64_t>(&NetworkOptions::seed),
                         Field<std::uint64_t>(&NetworkOptions::max_tensor_bytes)));
  EXPECT_TRUE(StartsWith(Field<std::string_view>(&BundledNetwork::name),
                         Field<std::string_view>(&BundledNetwork::description),
                         Field<std::string (*)()>(&BundledNetwork::text)));
  EXPECT_TRUE(
      StartsWith(Field<std::uint32_t>(&Size2d::height), Field<std::uint32_t>(&Size2d::width)));
  EXPECT_TRUE(
      StartsWith(Field<std::uint32_t>(&Margins::top), Field<std::uint32_t>(&Margins::bottom),
                 Field<std::uint32_t>(&Margins::left), Field<std::uint32_t>(&Margins::right)));
  EXPECT_TRUE(StartsWith(Field<TensorInfo>(&Input::info)));
  EXPECT_TRUE(StartsWith(Field<Tensor>(&Constant::value)));
  EXPECT_TRUE(StartsWith(Field<Activation::Function>(&Activation::function),
                         Field<float>(&Activation::a), Field<float>(&Activation::b)));
  EXPECT_TRUE(StartsWith(Field<std::optional<Size2d>>(&BatchToSpaceNd::block_shape),
                         Field<Margins>(&BatchToSpaceNd::crops)));
  EXPECT_TRUE(StartsWith(Field<Tensor>(&Filter::weights),
                         Field<std::optional<Tensor>>(&Filter::bias),
                         Field<Size2d>(&Filter::stride), Field<Size2d>(&Filter::dilation),
                         Field<Margins>(&Filter::padding)));
  EXPECT_TRUE(StartsWith(Field<Filter>(&Convolution2d::filter)));
  EXPECT_TRUE(StartsWith(Field<Filter>(&DepthwiseConvolution2d::filter)));
  EXPECT_TRUE(StartsWith(Field<Tensor>(&FullyConnected::weights),
                         Field<std::optional<Tensor>>(&FullyConnected::bias)));
  EXPECT_TRUE(
      StartsWith(Field<std::vector<std::int32_t>>(&Mean::axes), Field<bool>(&Mean::keep_dims)));
  EXPECT_TRUE(StartsWith(Field<Normalization::Channels>(&Normalization::channels),
                         Field<std::uint32_t>(&Normalization::size),
                         Field<float>(&Normalization::alpha), Field<float>(&Normalization::beta),
                         Field<float>(&Normalization::k)));
  EXPECT_TRUE(
      StartsWith(Field<Pooling2d::Method>(&Pooling2d::method), Field<Size2d>(&Pooling2d::window),
                 Field<Size2d>(&Pooling2d::stride), Field<Margins>(&Pooling2d::padding),
                 Field<bool>(&Pooling2d::count_padding), Field<bool>(&Pooling2d::round_up)));
  EXPECT_TRUE(StartsWith(Field<float>(&Softmax::beta), Field<std::int32_t>(&Softmax::axis)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&Support::reason)));
  EXPECT_TRUE(StartsWith(Field<std::uint32_t>(&ProfileOptions::runs),
                         Field<std::uint32_t>(&ProfileOptions::threads),
                         Field<std::uint64_t>(&ProfileOptions::seed),
                         Field<std::uint64_t>(&ProfileOptions::max_tensor_bytes),
                         Field<std::function<void(double)>>(&ProfileOptions::on_progress)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&OutputRange::layer),
                         Field<TensorInfo>(&OutputRange::info), Field<double>(&OutputRange::lowest),
                         Field<double>(&OutputRange::highest)));
  EXPECT_TRUE(StartsWith(Field<std::uint64_t>(&ProfileResult::inferences),
                         Field<std::vector<OutputRange>>(&ProfileResult::outputs)));
  EXPECT_TRUE(
      StartsWith(Field<float>(&Quantization::scale), Field<std::int32_t>(&Quantization::offset)));
  EXPECT_TRUE(StartsWith(Field<Shape>(&TensorInfo::shape), Field<DataType>(&TensorInfo::type),
                         Field<Layout>(&TensorInfo::layout),
                         Field<Quantization>(&TensorInfo::quantization)));
  EXPECT_TRUE(StartsWith(Field<TensorInfo>(&ConstTensorView::info),
                         Field<std::span<const std::byte>>(&ConstTensorView::bytes)));
  EXPECT_TRUE(StartsWith(Field<TensorInfo>(&TensorView::info),
                         Field<std::span<std::byte>>(&TensorView::bytes)));
}

}  // namespace runtime

namespace writer {

TEST(ReleasedFields, OfWriter) {
  EXPECT_TRUE(StartsWith(Field<std::string>(&Property::key), Field<std::string>(&Property::value)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&LayerDescription::name),
                         Field<std::string>(&LayerDescription::op),
                         Field<std::string>(&LayerDescription::backend),
                         Field<std::vector<std::size_t>>(&LayerDescription::inputs),
                         Field<bool>(&LayerDescription::workload_per_inference),
                         Field<std::vector<Property>>(&LayerDescription::properties)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&NetworkDescription::name),
                         Field<std::vector<LayerDescription>>(&NetworkDescription::layers)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&EntityDescription::name),
                         Field<std::string>(&EntityDescription::type),
                         Field<std::optional<Guid>>(&EntityDescription::parent),
                         Field<std::vector<Property>>(&EntityDescription::properties)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&CounterDescription::name),
                         Field<std::string>(&CounterDescription::description),
                         Field<std::string>(&CounterDescription::unit),
                         Field<double>(&CounterDescription::multiplier),
                         Field<bool>(&CounterDescription::delta)));
  EXPECT_TRUE(StartsWith(Field<std::string>(&Options::process_name),
                         Field<std::vector<CounterDescription>>(&Options::counters),
                         Field<std::size_t>(&Options::buffer_bytes)));
}

}  // namespace writer

}  // namespace inferlap
