#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "inferlap/decoder/qnn/events.hpp"
#include "tables/cells.hpp"
#include "tables/readers.hpp"

namespace inferlap::qnn {

using namespace tables;

namespace {

constexpr std::string_view kFirstTitle = "Msg Timestamp";
constexpr std::size_t kIdentifierColumn = 6;

class EventsCsvReader final : public LineReader {
 public:
  EventsCsvReader(Profile& profile, const Limits& limits)
      : LineReader(profile, limits, {}), profile_(profile) {}

 private:
  [[nodiscard]] bool InTable() const override { return true; }

  void Read(std::string_view line) override {
    if (line.find_first_not_of("\";,\t ") == kNowhere) return;
    if (const std::size_t title = line.find(kFirstTitle); title != kNowhere) {
      const std::size_t at = line.find_first_of(",;\t", title);
      separator_ = at == kNowhere ? ',' : line[at];
      const std::vector<std::string> titles = SplitCells(line, separator_);
      columns_ = titles.size();
      profile_.found = columns_ > kIdentifierColumn && Trim(titles[1]) == "Message" &&
                       Trim(titles[kIdentifierColumn]) == "Event Identifier";
    } else if (profile_.found) {
      ReadRow(SplitCells(line, separator_));
    }
  }

  void ReadRow(const std::vector<std::string>& cells) {
    if (cells.size() <= kIdentifierColumn) return NoteBadRow();
    // Nothing is quoted, so cells beyond the header's are parts of the identifier.
    const auto first = cells.begin() + kIdentifierColumn;
    const auto extra = static_cast<std::ptrdiff_t>(cells.size() - std::min(cells.size(), columns_));
    Row row{Offset(), std::string(Trim(cells[1])), ParseCount(cells[2]),
            std::string(Trim(cells[3])),
            fmt::to_string(fmt::join(first, first + 1 + extra, std::string_view(&separator_, 1)))};
    row.identifier = std::string(Trim(row.identifier));
    if (!row.value && (row.unit == "US" || row.unit == "CYCLES")) return NoteBadRow();
    in_run_ = row.message == "NODE" || (in_run_ && row.message != "EXECUTE");
    Charge(sizeof(Row) + row.message.size() + row.unit.size() + row.identifier.size());
    profile_.rows.push_back(std::move(row));
  }

  void End() override {
    if (in_run_) NoteLine(Problem::kCutOff, "is the last of an inference that does not end");
  }

  Profile& profile_;
  char separator_ = ',';
  std::size_t columns_ = 0;
  bool in_run_ = false;
};

}  // namespace

std::unique_ptr<Reader> NewCsvReader(Profile& profile, const Limits& limits) {
  return std::make_unique<EventsCsvReader>(profile, limits);
}

bool BeginsLikeCsv(Bytes head) {
  const std::string_view rest = After(AsText(head).substr(0, 1024), kFirstTitle).value_or("");
  return Contains(rest.substr(0, rest.find('\n')), "Unit of Measurement");
}

}  // namespace inferlap::qnn
