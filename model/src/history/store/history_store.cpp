#include "inferlap/model/history_store.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "history/store/database.hpp"
#include "history/store/rows.hpp"
#include "history/store/schema.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap {
namespace history {
namespace {

// The ids of a series' newest builds, oldest first.
std::vector<std::int64_t> BuildIds(const Database& database, const std::string& series,
                                   std::optional<std::size_t> last) {
  constexpr std::size_t kAll = std::numeric_limits<std::int64_t>::max();
  Statement row = database.Query(
      "SELECT b.id FROM builds b JOIN series s ON s.id = b.series_id WHERE s.name = ? "
      "ORDER BY b.id DESC LIMIT ?",
      series, std::min(last.value_or(kAll), kAll));
  std::vector<std::int64_t> ids;
  while (row.Next()) ids.push_back(row.Integer(0));
  std::reverse(ids.begin(), ids.end());
  return ids;
}

std::int64_t BuildId(const Database& database, const std::string& series,
                     const std::string& build) {
  const auto id = database.Find(
      "SELECT b.id FROM builds b JOIN series s ON s.id = b.series_id "
      "WHERE s.name = ? AND b.name = ?",
      series, build);
  if (id) return *id;
  throw Error(fmt::format(R"({}: series "{}" has no build "{}")", database.Path(), series, build));
}

// No statement here writes unless something differs, so that adding again leaves the file as it is.
std::int64_t WriteBuild(const Database& database, const std::string& series, const Build& build) {
  database.Query("INSERT OR IGNORE INTO series (name) VALUES (?)", series).Run();
  database
      .Query(
          "INSERT OR IGNORE INTO builds (series_id, name) "
          "SELECT id, ?2 FROM series WHERE name = ?1",
          series, build.id)
      .Run();
  const std::int64_t id = BuildId(database, series, build.id);
  if (!build.time.empty()) {
    database.Query("UPDATE builds SET time = ?2 WHERE id = ?1 AND time IS NOT ?2", id, build.time)
        .Run();
  }
  if (!build.link.empty()) {
    database.Query("UPDATE builds SET link = ?2 WHERE id = ?1 AND link IS NOT ?2", id, build.link)
        .Run();
  }
  Statement label(database,
                  "INSERT INTO labels VALUES (?1, ?2, ?3) "
                  "ON CONFLICT (build_id, key) DO UPDATE SET value = ?3 WHERE value IS NOT ?3");
  for (const auto& [key, value] : build.labels) label.With(id, key, value).Run();
  return id;
}

void FinishRemoval(const Database& database, Transaction& transaction) {
  database.Execute(
      "DELETE FROM series WHERE id NOT IN (SELECT series_id FROM builds);"
      "DELETE FROM graphs WHERE id NOT IN (SELECT graph_id FROM networks)");
  transaction.Commit();
  // New builds use free pages again, so a few are not worth rewriting the file for.
  constexpr std::int64_t kFreePart = 5;
  try {
    if (database.Find("PRAGMA freelist_count").value_or(0) * kFreePart >
        database.Find("PRAGMA page_count")) {
      database.Execute("VACUUM");
    }
  } catch (const Error&) {
    // VACUUM needs room for a second copy. If it fails, the builds are still removed.
  }
}

}  // namespace
}  // namespace history

HistoryStore::HistoryStore(const std::string& path, Access access)
    : path_(path), database_(history::OpenStoreFile(path, false)) {
  if (!database_) {
    if (access == Access::kCreate) return;
    throw Error(fmt::format("{}: there is no such store; `inferlap history add` makes one", path));
  }
  database_->Execute("BEGIN");
  if (!history::HasTables(*database_)) {
    database_.reset();
  } else if (access != Access::kRead) {
    database_->Execute("COMMIT");
  }
}

HistoryStore::~HistoryStore() = default;

std::vector<AddedRun> HistoryStore::Add(const std::string& series, const Build& build,
                                        std::span<const RunRecord> runs) {
  if (series.empty()) throw Error("the name of a series cannot be empty");
  if (build.id.empty()) throw Error("the id of a build cannot be empty");
  if (runs.empty()) throw Error("a build needs at least one run");
  if (!build.link.empty() && !IsWebLink(build.link)) {
    throw Error(fmt::format("\"{}\" is not an http or https address without spaces", build.link));
  }
  if (!database_) database_ = history::OpenStoreFile(path_, true);
  history::Transaction transaction(*database_);
  if (!history::HasTables(*database_)) history::CreateTables(*database_);
  const std::int64_t id = history::WriteBuild(*database_, series, build);
  std::vector<AddedRun> added;
  for (const RunRecord& run : runs) {
    if (database_->Find("SELECT 1 FROM runs WHERE build_id = ? AND digest = ?", id, run.digest)) {
      added.emplace_back();
      continue;
    }
    added.push_back({true, BuildWithRun(series, run.digest)});
    history::WriteRun(*database_, id, run);
  }
  transaction.Commit();
  return added;
}

std::size_t HistoryStore::Remove(const std::string& series, std::span<const std::string> builds) {
  if (!database_) throw Error(fmt::format("{}: the store is empty", path_));
  history::Transaction transaction(*database_);
  std::vector<std::int64_t> ids;
  for (const std::string& build : builds)
    ids.push_back(history::BuildId(*database_, series, build));
  history::Statement remove(*database_, "DELETE FROM builds WHERE id = ?");
  std::size_t removed = 0;
  for (const std::int64_t id : ids) removed += remove.With(id).Run();
  history::FinishRemoval(*database_, transaction);
  return removed;
}

std::size_t HistoryStore::Prune(const std::optional<std::string>& series,
                                std::optional<std::size_t> keep,
                                const std::optional<std::string>& before) {
  if (!database_) return 0;
  history::Transaction transaction(*database_);
  history::Statement remove(*database_, "DELETE FROM builds WHERE id = ? AND (? OR time < ?)");
  std::size_t removed = 0;
  for (const std::string& name : series ? std::vector{*series} : SeriesNames()) {
    const std::vector<std::int64_t> ids = history::BuildIds(*database_, name, {});
    for (std::size_t i = 0; i < ids.size(); ++i) {
      removed += remove.With(ids[i], keep && ids.size() - i > *keep, before).Run();
    }
  }
  history::FinishRemoval(*database_, transaction);
  return removed;
}

std::vector<std::string> HistoryStore::SeriesNames() const {
  std::vector<std::string> names;
  if (!database_) return names;
  history::Statement row(*database_, "SELECT name FROM series ORDER BY id");
  while (row.Next()) names.push_back(row.Text(0));
  return names;
}

std::string HistoryStore::ChooseSeries(const std::optional<std::string>& name) const {
  const std::vector<std::string> names = SeriesNames();
  if (names.empty()) throw Error(fmt::format("{}: the store has no builds yet", path_));
  std::string wanted = name.value_or(std::string(kDefaultSeries));
  if (std::find(names.begin(), names.end(), wanted) != names.end()) return wanted;
  if (!name && names.size() == 1) return names.front();
  throw Error(fmt::format(R"({}: {}. Its series are "{}")", path_,
                          name ? fmt::format("the store has no series \"{}\"", *name)
                               : "choose a series of the store with --series",
                          fmt::join(names, "\", \"")));
}

std::vector<Build> HistoryStore::Builds(const std::string& series,
                                        std::optional<std::size_t> last) const {
  std::vector<Build> builds;
  if (!database_) return builds;
  history::Statement row(*database_,
                         "SELECT name, time, link, (SELECT count(*) FROM runs WHERE build_id = ?1) "
                         "FROM builds WHERE id = ?1");
  history::Statement label(*database_, "SELECT key, value FROM labels WHERE build_id = ?");
  for (const std::int64_t id : history::BuildIds(*database_, series, last)) {
    row.With(id).Next();
    Build& build = builds.emplace_back(Build{.id = row.Text(0),
                                             .time = row.Text(1),
                                             .link = row.Text(2),
                                             .runs = static_cast<std::size_t>(row.Integer(3))});
    // The file may have been edited by other means.
    if (!IsWebLink(build.link)) build.link.clear();
    for (label.With(id); label.Next();) build.labels[label.Text(0)] = label.Text(1);
  }
  return builds;
}

SeriesTimes HistoryStore::Times(const std::string& series, std::optional<std::size_t> last) const {
  SeriesTimes times{.name = series, .builds = Builds(series, last)};
  if (database_) history::ReadTimes(*database_, history::BuildIds(*database_, series, last), times);
  return times;
}

std::string HistoryStore::BuildWithRun(const std::string& series, const std::string& digest) const {
  if (!database_) return {};
  history::Statement row = database_->Query(
      "SELECT b.name FROM runs r CROSS JOIN builds b ON b.id = r.build_id "
      "JOIN series s ON s.id = b.series_id WHERE r.digest = ? AND s.name = ? ORDER BY r.id DESC",
      digest, series);
  return row.Next() ? row.Text(0) : "";
}

std::vector<RunSample> HistoryStore::Samples(const std::string& series,
                                             const std::string& build) const {
  if (!database_) throw Error(fmt::format("{}: the store is empty", path_));
  return history::ReadSamples(*database_, history::BuildId(*database_, series, build));
}

}  // namespace inferlap
