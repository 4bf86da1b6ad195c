#include "history/store/schema.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <system_error>

#include "inferlap/decoder/error.hpp"

namespace inferlap::history {
namespace {

constexpr std::int64_t kApplicationId = 0x494C4150;  // "ILAP".
// A release that changes the tables raises this, and must still open every earlier version.
constexpr std::int64_t kStoreVersion = 1;

// `sqlite3 STORE .schema` shows the comments.
constexpr const char* kTables = R"sql(
CREATE TABLE series ( -- One model on one machine.
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
CREATE TABLE builds (
  id INTEGER PRIMARY KEY, -- It rises in the order in which builds were added.
  series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
  name TEXT NOT NULL, -- As given with --build.
  time TEXT, -- In UTC, as 2026-03-01T09:30:00Z.
  link TEXT,
  UNIQUE (series_id, name)
);
CREATE TABLE labels (
  build_id INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (build_id, key)
) WITHOUT ROWID;
CREATE TABLE runs ( -- One input.
  id INTEGER PRIMARY KEY,
  build_id INTEGER NOT NULL REFERENCES builds ON DELETE CASCADE,
  name TEXT NOT NULL, -- Of the file, without its folder.
  runtime TEXT,
  digest TEXT NOT NULL, -- Of its measurements.
  UNIQUE (build_id, digest)
);
CREATE INDEX runs_by_digest ON runs (digest);
CREATE TABLE losses ( -- Why measurements may be missing from a run.
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  code TEXT NOT NULL, -- As `inferlap check` gives it.
  count INTEGER NOT NULL,
  detail TEXT
);
CREATE INDEX losses_by_run ON losses (run_id);
CREATE TABLE fallbacks ( -- Operators that a back end refused, as the run's log told it.
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  operator TEXT NOT NULL,
  backend TEXT NOT NULL,
  reason TEXT NOT NULL,
  count INTEGER NOT NULL
);
CREATE INDEX fallbacks_by_run ON fallbacks (run_id);
CREATE TABLE graphs ( -- A list of layers. All runs that have the same list share it.
  id INTEGER PRIMARY KEY,
  digest TEXT NOT NULL UNIQUE
);
CREATE TABLE layers (
  graph_id INTEGER NOT NULL REFERENCES graphs ON DELETE CASCADE,
  position INTEGER NOT NULL, -- From 0, in the order in which they run.
  name TEXT NOT NULL,
  stable_name TEXT, -- Without counters and hashes, where it has any.
  name_is_generated INTEGER NOT NULL,
  operator TEXT,
  backend TEXT,
  inputs TEXT NOT NULL, -- A JSON array of positions.
  shapes TEXT,
  data_types TEXT,
  kernels TEXT,
  backend_kind TEXT, -- unknown, reference, default or tuned.
  role TEXT, -- computes, moves-data, bookkeeping or opaque.
  is_inserted INTEGER, -- By the runtime, so that it is in no model file.
  time_is_queueing INTEGER NOT NULL, -- It is that of queueing work for a device, or of waiting.
  PRIMARY KEY (graph_id, position)
) WITHOUT ROWID;
CREATE TABLE networks ( -- One network in one run. Times are over its inferences after the warm-up.
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  graph_id INTEGER NOT NULL REFERENCES graphs,
  name TEXT NOT NULL,
  ran INTEGER NOT NULL, -- Also if only in the warm-up.
  first_ns INTEGER, -- The first inference, which is cold.
  between_min_ns INTEGER, -- These two are of an inference's time less that of its layers.
  between_median_ns INTEGER,
  count INTEGER NOT NULL,
  average_ns INTEGER, -- Only from a profile of averages, which has none of the next eight.
  min_ns INTEGER, p25_ns INTEGER, median_ns INTEGER, p75_ns INTEGER,
  p90_ns INTEGER, p95_ns INTEGER, p99_ns INTEGER, max_ns INTEGER
);
CREATE INDEX networks_by_run ON networks (run_id);
CREATE INDEX networks_by_graph ON networks (graph_id);
CREATE TABLE layer_times ( -- A layer's own cost in one inference, over the inferences of one run.
  network_id INTEGER NOT NULL REFERENCES networks ON DELETE CASCADE,
  position INTEGER NOT NULL, -- Of the layer in the network's graph.
  usual_ns INTEGER NOT NULL, -- The 25th percentile, without the machine's ups and downs in the run.
  usual_error_ns INTEGER NOT NULL, -- The standard error of that.
  slow_ns INTEGER NOT NULL, -- Like usual_ns, but the 80th percentile.
  count INTEGER NOT NULL,
  average_ns INTEGER, -- Only from a profile of averages, which has none of the next eight.
  min_ns INTEGER, p25_ns INTEGER, median_ns INTEGER, p75_ns INTEGER,
  p90_ns INTEGER, p95_ns INTEGER, p99_ns INTEGER, max_ns INTEGER,
  PRIMARY KEY (network_id, position)
) WITHOUT ROWID;

CREATE VIEW inference_history AS
SELECT s.name AS series, b.id AS build_order, b.name AS build, b.time, r.id AS run_id,
  r.name AS run, n.id AS network_id, n.name AS network, n.first_ns, n.count, n.average_ns,
  n.min_ns, n.p25_ns, n.median_ns, n.p75_ns, n.p90_ns, n.p95_ns, n.p99_ns, n.max_ns
FROM series s JOIN builds b ON b.series_id = s.id JOIN runs r ON r.build_id = b.id
  JOIN networks n ON n.run_id = r.id;
CREATE VIEW layer_history AS
SELECT s.name AS series, b.id AS build_order, b.name AS build, b.time, r.id AS run_id,
  r.name AS run, n.id AS network_id, n.name AS network,
  l.position, l.name AS layer, l.operator, l.backend, t.usual_ns, t.count, t.average_ns,
  t.min_ns, t.p25_ns, t.median_ns, t.p75_ns, t.p90_ns, t.p95_ns, t.p99_ns, t.max_ns
FROM series s JOIN builds b ON b.series_id = s.id JOIN runs r ON r.build_id = b.id
  JOIN networks n ON n.run_id = r.id JOIN layer_times t ON t.network_id = n.id
  JOIN layers l ON l.graph_id = n.graph_id AND l.position = t.position;
)sql";

void CheckIdentity(const std::string& path, std::int64_t application, std::int64_t version) {
  if (application != kApplicationId || version < 1) {
    throw Error(fmt::format(
        "{}: this file is an SQLite database, but not a history store. It was left untouched",
        path));
  }
  if (version > kStoreVersion) {
    throw Error(
        fmt::format("{}: the store is of version {}, from a newer inferlap, and this inferlap "
                    "reads only up to version {}. The store was left untouched",
                    path, version, kStoreVersion));
  }
}

// Looks only at the file's bytes, because SQLite may write into or beside any database that it
// reads.
void CheckHeader(const Database& database) {
  constexpr int kHeaderBytes = 100;
  constexpr std::size_t kUserVersionOffset = 60;
  constexpr std::size_t kApplicationIdOffset = 68;
  const std::string header = database.FirstBytes(kHeaderBytes);
  if (header.empty()) return;
  if (header.size() < kHeaderBytes || !header.starts_with("SQLite format 3")) {
    throw Error(
        fmt::format("{}: this file is not a history store, and was left untouched. A store is an "
                    "uncompressed SQLite file. On the command line, name the store before the runs",
                    database.Path()));
  }
  const auto number_at = [&](std::size_t offset) {
    std::int64_t number = 0;
    for (const char byte : header.substr(offset, 4)) {
      number = number << 8 | static_cast<unsigned char>(byte);
    }
    return number;
  };
  CheckIdentity(database.Path(), number_at(kApplicationIdOffset), number_at(kUserVersionOffset));
}

}  // namespace

std::unique_ptr<Database> OpenStoreFile(const std::string& path, bool may_create) {
  if (path == "-" || path.empty())
    throw Error("a history store must be a named file, and cannot be standard input");
  std::error_code failure;
  const auto type = std::filesystem::status(path, failure).type();
  if (type == std::filesystem::file_type::not_found) {
    if (!may_create) return nullptr;
  } else if (type != std::filesystem::file_type::regular) {
    throw Error(fmt::format(
        "{}: {}", path, failure ? failure.message() : "a history store must be a regular file"));
  }
  auto database = std::make_unique<Database>(path, may_create);
  CheckHeader(*database);
  // With cache_spill off, the page that marks the file as a store is always the first to be
  // written.
  database->Execute(
      "PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON; PRAGMA cache_spill = OFF;"
      "PRAGMA temp_store = MEMORY");
  return database;
}

bool HasTables(const Database& database) {
  const std::int64_t application = database.Find("PRAGMA application_id").value_or(0);
  if (application == 0 && !database.Find("SELECT 1 FROM sqlite_master")) return false;
  CheckIdentity(database.Path(), application, database.Find("PRAGMA user_version").value_or(0));
  return true;
}

void CreateTables(const Database& database) {
  database.Execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                               kApplicationId, kStoreVersion, kTables)
                       .c_str());
}

}  // namespace inferlap::history
