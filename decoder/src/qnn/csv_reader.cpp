// Reads the rows of QNN's CSV file.
#include <algorithm>

#include "inferlap/decoder/qnn/events.hpp"
#include "tables/cells.hpp"
#include "tables/readers.hpp"

namespace inferlap::qnn {

using namespace tables;

namespace {

std::optional<CsvHeader> ParseEventsHeader(std::string_view line) {
  return ParseCsvHeader(line, "Unit of Measurement", "Event Identifier");
}

class EventsCsvReader final : public LineReader {
 public:
  EventsCsvReader(Profile& profile, const Limits& limits)
      : LineReader(profile, limits, {}), profile_(profile) {}

 private:
  [[nodiscard]] bool InTable() const override { return true; }

  void Read(std::string_view line) override {
    if (IsEmptyRow(line)) return;
    if (std::optional<CsvHeader> header = ParseEventsHeader(line)) {
      header_ = std::move(*header);
      profile_.found = true;
      if (header_.ColumnOf("Message") == kNowhere || header_.ColumnOf("Time") == kNowhere) {
        NoteLine(Problem::kDamagedProfile, R"(lacks the column "Message" or "Time")");
      }
    } else if (profile_.found) {
      ReadRow(SplitCells(line, header_.separator));
    }
  }

  void ReadRow(std::vector<std::string> cells) {
    const std::size_t name = header_.ColumnOf("Event Identifier");
    if (name >= cells.size()) return NoteBadRow();
    // Nothing is quoted, so cells beyond the header's are parts of the identifier.
    if (cells.size() > header_.titles.size()) {
      JoinCells(cells, name, cells.size() - header_.titles.size(), header_.separator);
    }
    const auto cell = [&](std::string_view title) {
      const std::size_t column = header_.ColumnOf(title);
      return std::string(column < cells.size() ? Trim(cells[column]) : "");
    };
    Row row{Offset(), cell("Message"), ParseCount(cell("Time")), cell("Unit of Measurement"),
            cell("Event Identifier")};
    if (!row.value && (row.unit == "US" || row.unit == "CYCLES")) return NoteBadRow();
    in_run_ = row.message == "NODE" || (in_run_ && row.message != "EXECUTE");
    Charge(sizeof(Row) + row.message.size() + row.unit.size() + row.identifier.size());
    profile_.rows.push_back(std::move(row));
  }

  void End() override {
    if (in_run_) NoteLine(Problem::kCutOff, "is the last of an inference that does not end");
  }

  Profile& profile_;
  CsvHeader header_;
  bool in_run_ = false;
};

}  // namespace

std::unique_ptr<Reader> NewCsvReader(Profile& profile, const Limits& limits) {
  return std::make_unique<EventsCsvReader>(profile, limits);
}

bool BeginsLikeCsv(Bytes head) {
  const std::vector<std::string_view> lines = FirstLines(AsText(head));
  return std::any_of(lines.begin(), lines.end(),
                     [](std::string_view line) { return ParseEventsHeader(line).has_value(); });
}

}  // namespace inferlap::qnn
