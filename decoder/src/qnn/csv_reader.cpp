// Reads the rows of QNN's CSV file.
#include <algorithm>
#include <array>

#include "inferlap/decoder/qnn/events.hpp"
#include "tables/cells.hpp"
#include "tables/columns.hpp"
#include "tables/readers.hpp"

namespace inferlap::qnn {

using namespace tables;

namespace {

constexpr auto kEventTitles =
    std::to_array<std::string_view>({"Msg Timestamp", "Message", "Time", "Unit of Measurement",
                                     "Timing Source", "Event Level", "Event Identifier"});

std::optional<CsvHeader> ParseEventsHeader(std::string_view line) {
  return CsvHeader::Parse(line, {',', kEventTitles, "Event Identifier"});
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
      profile_.found = true;
      header_ = std::move(header);
      if (const auto missing = header_->DescribeMissing(
              {"Message", "Time", "Unit of Measurement", "Event Identifier"})) {
        NoteLine(Problem::kDamagedProfile, *missing);
        header_.reset();
      }
    } else if (header_) {
      ReadRow(line, *header_);
    }
  }

  void ReadRow(std::string_view line, const CsvHeader& header) {
    const std::optional<std::vector<std::string>> cells = header.SplitRow(line);
    if (!cells) return NoteLine(Problem::kDamagedProfile, kAmbiguousRow);
    const auto cell = [&](std::string_view title) {
      return std::string(header.CellOf(*cells, title));
    };
    Row row{Offset(), cell("Message"), ParseCount(cell("Time")), cell("Unit of Measurement"),
            cell("Event Identifier")};
    if (header.ColumnOf("Event Identifier") >= cells->size() || row.message.empty()) {
      return NoteBadRow();
    }
    if (!row.value && (row.unit == "US" || row.unit == "CYCLES")) return NoteBadRow();
    in_inference_ = row.message == "NODE" || (in_inference_ && row.message != "EXECUTE");
    Charge(sizeof(Row) + row.message.size() + row.unit.size() + row.identifier.size());
    profile_.rows.push_back(std::move(row));
  }

  void End() override {
    if (in_inference_) NoteLine(Problem::kCutOff, "is the last, but its inference has not ended");
  }

  Profile& profile_;
  std::optional<CsvHeader> header_;
  bool in_inference_ = false;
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
