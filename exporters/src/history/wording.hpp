// The sentences and tables that the terminal, Markdown and the page share.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "inferlap/exporters/history_formats.hpp"
#include "text/text_table.hpp"

namespace inferlap::history {

// "Series default: 30 runs of 10 builds, from b01 to b10".
std::string DescribeSeries(const History& history);
// "2 changes were found. The newest starts at b07." Or that there are none.
std::string Conclusion(const History& history);
// How to read the times of this network.
std::string Explanation(const NetworkHistory& network);

// ", new shapes and kernels", or nothing.
std::string DescribeDifferences(const HistoryChange& change);

// What happened at a build, other than a change of time.
struct Remark {
  std::size_t build = 0;
  std::size_t network = 0;
  std::optional<std::size_t> layer;
  std::string sentence;
  bool is_of_machine = false;
};

// By build.
std::vector<Remark> RemarksOf(const History& history);

struct Excerpt {
  TextTable table;
  std::string left_out;          // Such as "12 more layers"; empty if the table has all.
  std::set<std::size_t> builds;  // Those that it names.
};

// Each table is empty if there is nothing to put in it.
Excerpt ChangeTable(const History& history, const HistoryStyle& style);
Excerpt RemarkTable(const History& history, const HistoryStyle& style);
Excerpt LayerTable(const History& history, std::size_t network, const HistoryStyle& style);

}  // namespace inferlap::history
