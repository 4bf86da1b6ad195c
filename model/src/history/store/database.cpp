#include "history/store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <system_error>

#include "inferlap/decoder/error.hpp"

namespace inferlap::history {
namespace {

constexpr int kLockTimeoutSeconds = 300;

}  // namespace

Statement::Statement(const Database& database, std::string_view sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  database.Check(sqlite3_prepare_v2(database.Handle(), sql.data(), static_cast<int>(sql.size()),
                                    &handle, nullptr));
  handle_.reset(handle);
}

void Statement::Reset() {
  sqlite3_reset(handle_.get());
  bound_ = 0;
}

void Statement::Bind(std::string_view text) {
  database_.Check(sqlite3_bind_text64(handle_.get(), ++bound_, text.empty() ? "" : text.data(),
                                      text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::Bind(double number) {
  database_.Check(sqlite3_bind_double(handle_.get(), ++bound_, number));
}

void Statement::Bind(std::nullopt_t /*null*/) {
  database_.Check(sqlite3_bind_null(handle_.get(), ++bound_));
}

void Statement::BindInteger(std::int64_t number) {
  database_.Check(sqlite3_bind_int64(handle_.get(), ++bound_, number));
}

bool Statement::Next() {
  const int status = sqlite3_step(handle_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.Check(status);
  return status == SQLITE_ROW;
}

std::size_t Statement::Run() {
  while (Next()) {
  }
  return static_cast<std::size_t>(sqlite3_changes(database_.Handle()));
}

std::int64_t Statement::Integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

double Statement::Number(int column) const {
  sqlite3_value* value = sqlite3_column_value(handle_.get(), column);
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL) return NAN;
  const double number = sqlite3_value_double(value);
  constexpr double kLargest = 1e19;
  if ((type != SQLITE_INTEGER && type != SQLITE_FLOAT) || std::abs(number) > kLargest) {
    database_.ThrowDamaged(fmt::format("a value of {} is not a usable number",
                                       sqlite3_column_name(handle_.get(), column)));
  }
  return number;
}

std::string Statement::Text(int column) const {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), column));
  return text == nullptr ? "" : std::string(text, sqlite3_column_bytes(handle_.get(), column));
}

Database::Database(const std::string& path, bool may_create)
    : path_(path), handle_(nullptr, sqlite3_close_v2) {
  // Even a reader opens the file for writing if it may, so that SQLite can undo what a killed
  // writer left half done. The path is made absolute, so that it is not taken for ":memory:" or for
  // a URI.
  Open(std::filesystem::absolute(path), may_create ? SQLITE_OPEN_CREATE : 0);
  sqlite3_busy_timeout(Handle(), kLockTimeoutSeconds * 1000);
}

Database::Database() : handle_(nullptr, sqlite3_close_v2) { Open(":memory:", 0); }

void Database::Open(const std::string& file, int flags) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &handle,
                                     flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  Check(status);
}

// It reads through SQLite's own descriptor, because closing a second one would drop the process's
// locks.
std::string Database::FirstBytes(int count) const {
  sqlite3_file* file = nullptr;
  Check(sqlite3_file_control(Handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
  // SQLite gives the size of a file of one byte as 0.
  std::string bytes(std::min<std::uintmax_t>(std::filesystem::file_size(path_), count), '\0');
  const int status = file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), 0);
  // Another process has just undone the first add.
  if (status == SQLITE_IOERR_SHORT_READ) return {};
  if (status != SQLITE_OK) throw Error(fmt::format("{}: {}", path_, sqlite3_errstr(status)));
  return bytes;
}

void Database::Execute(const char* sql) const {
  Check(sqlite3_exec(Handle(), sql, nullptr, nullptr, nullptr));
}

std::int64_t Database::LastId() const { return sqlite3_last_insert_rowid(Handle()); }

void Database::Check(int status) const {
  if (status == SQLITE_OK) return;
  std::string cause = sqlite3_errmsg(Handle());
  // The SQL is fixed, so it can fail only where the tables are not as they were made.
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR) {
    ThrowDamaged(cause);
  }
  if (status == SQLITE_BUSY) {
    cause = fmt::format("another program has kept the store locked for {} s", kLockTimeoutSeconds);
  } else if (status == SQLITE_READONLY) {
    cause = "the store or its folder is read-only";
  } else if (const int number = sqlite3_system_errno(Handle());
             number != 0 && (status == SQLITE_IOERR || status == SQLITE_CANTOPEN)) {
    cause += ": " + std::generic_category().message(number);
  }
  throw Error(fmt::format("{}: {}. Nothing was changed", path_, cause));
}

void Database::ThrowDamaged(std::string_view detail) const {
  throw Error(fmt::format("{}: the store is damaged: {}", path_, detail));
}

Transaction::Transaction(const Database& database) : database_(database) {
  database.Execute("BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
  if (sqlite3_get_autocommit(database_.Handle()) != 0) return;
  // If this fails too, whoever opens the store next undoes the work.
  sqlite3_exec(database_.Handle(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace inferlap::history
