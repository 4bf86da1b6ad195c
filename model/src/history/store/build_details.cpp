// Checks what users say about a build.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "history/store/database.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/history_store.hpp"

namespace inferlap {

std::string ParseBuildTime(std::string_view text) {
  // SQLite would also take "12:00", "now", a Julian day and the 31st of February. Eight digits are
  // more likely a date without its hyphens than a moment in 1970.
  constexpr std::string_view kConvert = R"sql(
    SELECT CASE
      WHEN ?1 NOT GLOB '*[^0-9]*' AND length(?1) IN (9, 10)
        THEN strftime('%Y-%m-%dT%H:%M:%SZ', ?1, 'unixepoch')
      WHEN date(substr(?1, 1, 10), '+0 days') = substr(?1, 1, 10)
        THEN strftime('%Y-%m-%dT%H:%M:%SZ', iif(?1 GLOB '*:*[+-][0-9][0-9][0-9][0-9]',
          substr(?1, 1, length(?1) - 2) || ':' || substr(?1, -2), ?1))
    END)sql";
  const history::Database database;
  history::Statement converted = database.Query(kConvert, text);
  std::string time = converted.Next() ? converted.Text(0) : "";
  if (time.empty()) {
    throw Error(
        fmt::format("\"{}\" is not a time such as 2026-03-01, 2026-03-01T10:30:00+01:00 or "
                    "1772357400",
                    text));
  }
  return time;
}

bool IsWebLink(std::string_view link) {
  const auto is_blank = [](unsigned char c) { return c <= ' ' || c == 0x7F; };
  return (link.starts_with("https://") || link.starts_with("http://")) && !link.ends_with("://") &&
         std::none_of(link.begin(), link.end(), is_blank);
}

}  // namespace inferlap
