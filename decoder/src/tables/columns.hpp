// Finds the columns of a table by their titles, since a spreadsheet may have added, moved or
// removed some, and may have changed the separator.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace inferlap::tables {

// The titles of a table's columns. Capitals, blanks and underscores in a title make no difference.
class Titles {
 public:
  void Add(std::string_view title);

  [[nodiscard]] std::size_t Count() const { return titles_.size(); }
  [[nodiscard]] bool IsUntitled(std::size_t column) const { return titles_[column].empty(); }
  // Returns kNowhere if no column has that title.
  [[nodiscard]] std::size_t ColumnOf(std::string_view title) const;
  [[nodiscard]] bool Has(std::string_view title) const { return ColumnOf(title) < Count(); }
  // The cell under that title, without blanks around it. It is empty if the row has none.
  [[nodiscard]] std::string_view CellOf(std::span<const std::string> row,
                                        std::string_view title) const;
  // Names the first of these columns that is missing, in words that follow "line 7 ".
  [[nodiscard]] std::optional<std::string> DescribeMissing(
      std::initializer_list<std::string_view> needed) const;

 private:
  std::vector<std::string> titles_;
};

// A CSV table as its runtime writes it.
struct CsvLayout {
  char separator;
  std::span<const std::string_view> titles;
  // The runtimes quote nothing, and the cells of this column may contain the separator.
  std::string_view unquoted_title;
  std::string_view optional_title;  // Only some releases or options write this one.
};

class CsvHeader : public Titles {
 public:
  // A line is a header if it has at least half of the layout's titles.
  static std::optional<CsvHeader> Parse(std::string_view line, const CsvLayout& layout);

  // Splits a row, and puts together a name that its own separators divided. Returns nothing if the
  // row has too many cells and the columns are not the runtime's own, because then any of the
  // cells could be the rest of the name.
  [[nodiscard]] std::optional<std::vector<std::string>> SplitRow(std::string_view line) const;

 private:
  CsvHeader(std::string_view line, char separator, const CsvLayout& layout);

  char separator_;
  char runtime_separator_;
  std::size_t unquoted_column_ = 0;
  // The number of the runtime's columns, if they come first and are unchanged.
  std::optional<std::size_t> runtime_columns_;
  // A spreadsheet gives a divided name more columns, which have no titles. This is where they end.
  std::size_t end_of_overflow_ = 0;
};

// Says why SplitRow returned nothing, in words that follow "line 7 ".
inline constexpr std::string_view kAmbiguousRow =
    "has more cells than the table has titles. The columns are not those that the runtime writes, "
    "so it is unclear which cells belong to the layer's name";

// The lines among which a header is looked for, since a heading may have been put above the table.
std::vector<std::string_view> FirstLines(std::string_view head);
// Whether the line has only empty cells, or is the fence around a table pasted from Markdown.
bool IsEmptyRow(std::string_view line);

}  // namespace inferlap::tables
