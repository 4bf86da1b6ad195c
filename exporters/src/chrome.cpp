// The Trace Event Format, which Perfetto, Chrome's DevTools and speedscope open.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <vector>

#include "formats.hpp"
#include "text/buffer.hpp"
#include "text/escape.hpp"
#include "trace/trace.hpp"

namespace inferlap {
namespace {

// Microseconds, from integers. Perfetto truncates what it parses, so that 1.001 would become
// 1000 ns; a fourth decimal of 1 keeps the nanosecond exact.
struct Micros {
  Nanos nanos;
};

Buffer& operator<<(Buffer& out, Micros time) {
  out << time.nanos / 1000;
  const auto rest = static_cast<unsigned>(time.nanos % 1000);
  if (rest == 0) return out;
  const auto digit = [](unsigned value) { return static_cast<char>('0' + value % 10); };
  const std::array decimals{'.', digit(rest / 100), digit(rest / 10), digit(rest), '1'};
  return out << std::string_view(decimals.data(), decimals.size());
}

class ChromeSink final : public trace::Sink {
 public:
  ChromeSink(Buffer& out, bool numbers_inferences)
      : out_(out), numbers_inferences_(numbers_inferences) {}

  void OnProcess(std::uint32_t pid, std::string_view name) override {
    Begin('M') << R"("pid":)" << pid << R"(,"name":"process_name","args":{"name":)"
               << JsonString(name) << "}}";
  }

  void OnTrack(const trace::Track& track) override {
    const std::string& ids = track_ids_[track.tid] =
        fmt::format(R"("pid":{},"tid":{},)", track.pid, track.tid);
    Begin('M') << ids << R"("name":"thread_name","args":{"name":)" << JsonString(track.Name())
               << "}}";
  }

  void OnKind(const trace::SliceKind& kind) override {
    std::vector<std::string> arguments;
    arguments.reserve(kind.arguments.size());
    for (const trace::Argument& argument : kind.arguments) {
      arguments.push_back(JsonString(argument.key) + ':' + JsonString(argument.value));
    }
    kinds_.push_back(fmt::format(R"(,"name":{},"cat":"{}","args":{{{})", JsonString(kind.name),
                                 CategoryOf(kind.role), fmt::join(arguments, ",")));
  }

  void OnSlice(const trace::Slice& slice) override {
    const bool finished = slice.duration != kNoTime;
    BeginAt(finished ? 'X' : 'B', slice.tid, slice.start);
    if (finished) out_ << R"(,"dur":)" << Micros{slice.duration};
    const std::string& kind = kinds_[slice.kind];
    out_ << kind;
    if (slice.inference_number && numbers_inferences_) {
      out_ << (kind.ends_with('{') ? "" : ",") << R"("number":)" << *slice.inference_number;
    }
    out_ << "}}";
    // A slice has room for one bind_id, and a layer may have many connections. Events of their own
    // bind to the slice that encloses them instead.
    for (const trace::Flow& flow : slice.flows_in) WriteFlow('f', slice, flow);
    for (const trace::Flow& flow : slice.flows_out) WriteFlow('s', slice, flow);
  }

  void OnInstant(std::uint32_t tid, std::uint32_t kind, Nanos time) override {
    BeginAt('i', tid, time) << R"(,"s":"t")" << kinds_[kind] << "}}";
  }

  void OnCounter(std::uint32_t pid, const Counter& counter, Nanos origin) override {
    const std::string names =
        fmt::format(R"(,"name":{},"args":{{{}:)", JsonString(counter.name),
                    JsonString(counter.unit.empty() ? "value" : counter.unit));
    for (const CounterSample& sample : counter.samples) {
      Begin('C') << R"("pid":)" << pid << R"(,"ts":)" << Micros{sample.time - origin} << names
                 << fmt::to_string(counter.ValueOf(sample)) << "}}";
    }
  }

 private:
  Buffer& Begin(char phase) {
    if (!first_) out_ << ',';
    first_ = false;
    return out_ << "\n{\"ph\":\"" << phase << "\",";
  }

  Buffer& BeginAt(char phase, std::uint32_t tid, Nanos time) {
    if (tid != last_tid_) last_ids_ = track_ids_.at(last_tid_ = tid);
    return Begin(phase) << last_ids_ << R"("ts":)" << Micros{time};
  }

  // DevTools binds a flow only to slices of its category, and both its ends must have the same.
  void WriteFlow(char phase, const trace::Slice& slice, const trace::Flow& flow) {
    BeginAt(phase, slice.tid, slice.start)
        << R"(,"name":")" << (flow.is_launch ? "launch" : "connection") << R"(","cat":")"
        << CategoryOf(trace::Role::kLayer) << R"(","bp":"e","id":)" << flow.id << '}';
  }

  Buffer& out_;
  bool numbers_inferences_;
  bool first_ = true;
  std::vector<std::string> kinds_;
  std::unordered_map<std::uint32_t, std::string> track_ids_;
  std::uint32_t last_tid_ = 0;
  std::string_view last_ids_;
};

void WriteTraceEvents(const Model& model, const ExportOptions& options, bool numbers_inferences,
                      std::ostream& out) {
  Buffer buffer(out);
  buffer << R"({"displayTimeUnit":"ns","otherData":{"origin_ns":")" << model.Origin()
         << R"("},"traceEvents":[)";
  ChromeSink sink(buffer, numbers_inferences);
  trace::LayOut(model, {.connections = options.flows}, sink);
  (buffer << "\n]}\n").Flush();
}

}  // namespace

void WriteChrome(const Model& model, const ExportOptions& options, std::ostream& out) {
  WriteTraceEvents(model, options, /*numbers_inferences=*/true, out);
}

// speedscope makes a slice's arguments part of its name, so it cannot merge numbered inferences.
void WriteSpeedscope(const Model& model, const ExportOptions& options, std::ostream& out) {
  WriteTraceEvents(model, options, /*numbers_inferences=*/false, out);
}

}  // namespace inferlap
