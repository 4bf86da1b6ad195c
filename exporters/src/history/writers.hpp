// One function for each row of HistoryFormats.
#pragma once

#include "inferlap/exporters/history_formats.hpp"
#include "text/json_writer.hpp"

namespace inferlap::history {

void WriteTable(const History& history, const HistoryStyle& style, std::ostream& out);
void WriteJson(const History& history, const HistoryStyle& style, std::ostream& out);
void WriteCsv(const History& history, const HistoryStyle& style, std::ostream& out);
void WriteMarkdown(const History& history, const HistoryStyle& style, std::ostream& out);
void WritePage(const History& history, const HistoryStyle& style, std::ostream& out);

// The key "builds", which the page and both JSON documents share.
void AddBuilds(JsonWriter& json, const std::vector<Build>& builds);

}  // namespace inferlap::history
