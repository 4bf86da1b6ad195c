// Keeps text from an input text, in every format. All results are valid UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace inferlap {

// Replaces bytes that are not UTF-8 with U+FFFD.
std::string ValidUtf8(std::string_view text);
// With its quotes. Also escapes 0x7F, which fails Perfetto's load, and what a terminal would obey.
std::string JsonString(std::string_view text);
// Quoted where needed. Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string CsvField(std::string_view text);
// Safe in a paragraph or a table cell, where it makes no markup, link or mention.
std::string MarkdownText(std::string_view text);
// Safe as XML or HTML content, and inside a quoted attribute.
std::string XmlText(std::string_view text);

}  // namespace inferlap
