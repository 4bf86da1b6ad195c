#include "inferlap/decoder/armnn/report_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "armnn/report/event_table.hpp"
#include "armnn/report/json_scanner.hpp"
#include "armnn/report/line_joiner.hpp"
#include "armnn/report/log_reader.hpp"
#include "armnn/report/log_unwrapper.hpp"
#include "armnn/report/syntax.hpp"
#include "inferlap/decoder/encoding.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap {

// Hands each line to the report that is being read, or else to the reader of the log.
class ReportReader::Router final : public report::LineSink {
 public:
  Router(ReportSink& sink, const Limits& limits)
      : sink_(sink),
        limits_(limits),
        reserve_(std::min(limits.label_bytes, std::size_t{1} << 26) + 1024),
        lines_(*this, 4 * reserve_),
        log_(sink),
        joiner_(mended_, open_),
        unwrapper_(joiner_, 4 * reserve_) {}

  // An Input has decoded its text already, but a caller may feed a file's own bytes.
  void Feed(std::string_view bytes) {
    if (!begun_) {
      first_bytes_ += bytes;
      if (first_bytes_.size() < kUtf8Mark.size()) return;
      begun_ = true;
      bytes = first_bytes_;
      if (HasUtf16Mark(bytes)) utf16_.emplace();
      text::Skip(bytes, kUtf8Mark);
    }
    utf16_ ? lines_.Feed(utf16_->Decode(bytes)) : lines_.Feed(bytes);
  }

  void Finish() {
    lines_.Finish();
    unwrapper_.Finish();
    joiner_.Finish();
    EndReport(lines_.Here());
    log_.Flush();
  }

  // From its first line on, so that no other format need be sought in the rest.
  [[nodiscard]] bool FoundReport() const { return found_ || open_.json || open_.table; }
  [[nodiscard]] bool SawRuntime() const { return log_.SawRuntime(); }
  [[nodiscard]] std::string ExplainAbsence() const { return log_.ExplainAbsence(); }

  // Most lines are of a few usual kinds. The others may first have to be mended.
  std::size_t OnLine(const report::Line& line) override {
    if (!line.begins || !line.ends) return joiner_.OnLine(line);
    const bool is_usual = open_.json && joiner_.HoldsNothing() &&
                          open_.json->TakeUsualLine(open_.prefix.Strip(line.text), line);
    if (!is_usual) {
      unwrapper_.Take(line, open_.json.has_value());
    } else if (open_.json->Done()) {
      EndReport(line.place);
    }
    return 0;
  }

 private:
  static constexpr std::string_view kHoleInWords = "a stretch of the file is blank";

  struct MendedLines final : report::LineSink {
    explicit MendedLines(Router& to) : router(to) {}
    std::size_t OnLine(const report::Line& line) override { return router.ReadLine(line); }
    Router& router;
  };

  std::size_t ReadLine(const report::Line& line) {
    const std::size_t reserve = line.ends ? 0 : reserve_;
    std::string_view rest = line.begins ? open_.prefix.Strip(line.text) : line.text;
    const bool is_whole = line.begins && line.ends;
    if (open_.json && open_.json->IsPiece() && report::FindJsonStart(rest, true))
      EndReport(line.place);
    std::string_view hole = FromHoleOn(rest);
    if (open_.table && !hole.empty()) open_.table->NoteLoss(line.place, kHoleInWords);
    if (is_whole && open_.table && hole.empty() && open_.table->AddRow(rest, line.place)) return 0;
    // The later windows of a foreign line are foreign too.
    if (line.begins) in_foreign_line_ = false;
    do {
      if (open_.json && !in_foreign_line_) {
        if (hole.size() > rest.size()) hole = FromHoleOn(rest);
        ReadJson(rest, hole, line, reserve);
      }
    } while (rest.size() > reserve && ReadForeign(rest, line, reserve));
    return line.text.size() - rest.size();
  }

  // Storage that was never written reads as zeros, or on flash as ones. Empty if there is none.
  static std::string_view FromHoleOn(std::string_view text) {
    constexpr std::size_t kLeastBytes = 64;
    static const std::string zeros(kLeastBytes, '\0');
    static const std::string ones(kLeastBytes, '\xFF');
    return text.substr(std::min({text.find(zeros), text.find(ones), text.size()}));
  }

  // `hole` is the end of `rest`.
  void ReadJson(std::string_view& rest, std::string_view hole, const report::Line& line,
                std::size_t reserve) {
    rest.remove_suffix(hole.size());
    open_.json->Scan(rest, line, hole.empty() ? reserve : 0);
    const bool meets_hole = !hole.empty() && !report::FindJsonStart(rest, false);
    rest = {rest.data(), rest.size() + hole.size()};
    if (open_.json->Done() || (meets_hole && !open_.json->Interrupt(hole, line, kHoleInWords))) {
      EndReport(line.place);
    }
  }

  // Takes text that is no part of the current report. Returns whether a new one begins in it.
  bool ReadForeign(std::string_view& rest, const report::Line& line, std::size_t reserve) {
    std::optional<report::JsonStart> start = report::FindJsonStart(rest, !open_.json);
    if (!start && !found_ && !open_.json && !open_.table) start = report::FindPieceStart(rest);
    in_foreign_line_ = !start;
    if (!start) {
      if (line.begins) ReadLogLine(rest, line);
      rest.remove_prefix(rest.size() - reserve);
      return false;
    }
    const std::size_t column = rest.data() - line.text.data() + start->key;
    const report::Place place{line.place.offset + column, line.place.line};
    EndReport(place);
    std::string_view before = report::TrimRight(line.text.substr(0, line.begins ? column : 0));
    if (before.ends_with('{')) before.remove_suffix(1);
    open_.prefix = report::LinePrefix(before);
    open_.json.emplace(sink_, limits_, place, start->beginning);
    rest.remove_prefix(start->body);
    return true;
  }

  void ReadLogLine(std::string_view text, const report::Line& line) {
    if (const std::size_t column = line.text.find(report::kTableHeader);
        column != report::kNowhere) {
      EndReport(line.place);
      if (std::exchange(next_table_repeats_, false)) return;
      open_.prefix = report::LinePrefix(line.text.substr(0, column));
      open_.table.emplace(sink_, limits_, line.place);
    } else if (open_.table && report::Contains(text, report::kTableEnd)) {
      EndReport(line.place, true);
    } else if (report::Contains(text, report::kTableRepeat)) {
      next_table_repeats_ = true;
    } else {
      log_.Read(text, line.place);
    }
  }

  void EndReport(report::Place end, bool saw_table_end = false) {
    std::optional<Report> ended;
    if (open_.json) ended = open_.json->Finish();
    if (open_.table) ended = open_.table->Finish(end, saw_table_end);
    if (!ended) return;
    open_.json.reset();
    open_.table.reset();
    found_ = true;
    log_.Flush();
    const Diagnostic cut{Problem::kCutOffReport, 1, end.offset,
                         fmt::format("the report that begins on line {} has no end", ended->line)};
    const bool whole = ended->whole;
    sink_.OnReport(std::move(*ended));
    if (!whole) sink_.OnProblem(cut);
  }

  ReportSink& sink_;
  Limits limits_;
  std::size_t reserve_;  // Enough of a long line to see the end of any token.
  report::LineSplitter lines_;
  report::LogReader log_;
  report::OpenReport open_;
  MendedLines mended_{*this};
  report::LineJoiner joiner_;
  report::LogUnwrapper unwrapper_;
  std::string first_bytes_;
  std::optional<Utf16Decoder> utf16_;
  bool begun_ = false;
  bool in_foreign_line_ = false;
  bool next_table_repeats_ = false;
  bool found_ = false;
};

ReportReader::ReportReader(ReportSink& sink, const Limits& limits)
    : router_(std::make_unique<Router>(sink, limits)) {}

ReportReader::~ReportReader() = default;

void ReportReader::Feed(Bytes chunk) { router_->Feed(AsText(chunk)); }

void ReportReader::Finish() { router_->Finish(); }

bool ReportReader::FoundReport() const { return router_->FoundReport(); }

bool ReportReader::SawRuntime() const { return router_->SawRuntime(); }

std::string ReportReader::ExplainAbsence() const { return router_->ExplainAbsence(); }

void ReadReports(Input& input, ReportSink& sink) {
  ReportReader reader(sink, input.GetLimits());
  for (Bytes chunk = input.Next(); !chunk.empty(); chunk = input.Next()) reader.Feed(chunk);
  reader.Finish();
  if (!reader.FoundReport()) {
    throw Error(fmt::format("{} {}", input.Name(), reader.ExplainAbsence()));
  }
  for (const Diagnostic& diagnostic : input.Diagnostics()) sink.OnProblem(diagnostic);
}

}  // namespace inferlap
