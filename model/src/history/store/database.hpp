// Wraps SQLite's C interface, so that handles are freed and errors name the file and the cause.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace inferlap::history {

class Database;

// Text reaches SQLite only as a parameter, never as a part of the SQL.
class Statement {
 public:
  Statement(const Database& database, std::string_view sql);

  // Starts the statement again, with a value for each parameter.
  template <typename... Values>
  Statement& With(const Values&... values) {
    Reset();
    (Bind(values), ...);
    return *this;
  }
  // Each sets the next parameter.
  void Bind(std::string_view text);
  void Bind(double number);
  void Bind(std::nullopt_t);
  void Bind(std::integral auto number) { BindInteger(static_cast<std::int64_t>(number)); }
  template <typename Value>
  void Bind(const std::optional<Value>& value) {
    value ? Bind(*value) : Bind(std::nullopt);
  }

  // Steps to the next row, and returns whether there is one.
  bool Next();
  // Runs it to its end, and returns how many rows it changed.
  std::size_t Run();

  [[nodiscard]] std::int64_t Integer(int column) const;
  [[nodiscard]] double Number(int column) const;  // NaN for null.
  [[nodiscard]] std::string Text(int column) const;

 private:
  void Reset();
  void BindInteger(std::int64_t number);

  const Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int bound_ = 0;
};

class Database {
 public:
  // Opens the file without reading it. If there is none and `may_create` is set, it makes an empty
  // one.
  Database(const std::string& path, bool may_create);
  // Opens a database in memory.
  Database();

  // Reads the file's first bytes directly. That takes no lock and cannot change anything.
  [[nodiscard]] std::string FirstBytes(int count) const;

  void Execute(const char* sql) const;
  template <typename... Values>
  [[nodiscard]] Statement Query(std::string_view sql, const Values&... values) const {
    Statement statement(*this, sql);
    statement.With(values...);
    return statement;
  }
  // The first column of the first row, if there is one.
  template <typename... Values>
  [[nodiscard]] std::optional<std::int64_t> Find(std::string_view sql,
                                                 const Values&... values) const {
    Statement statement = Query(sql, values...);
    return statement.Next() ? std::optional(statement.Integer(0)) : std::nullopt;
  }
  // The id of the row that was inserted last.
  [[nodiscard]] std::int64_t LastId() const;

  [[nodiscard]] const std::string& Path() const { return path_; }
  [[nodiscard]] sqlite3* Handle() const { return handle_.get(); }
  // Throws Error unless `status` is SQLite's for success.
  void Check(int status) const;
  [[noreturn]] void ThrowDamaged(std::string_view detail) const;

 private:
  void Open(const std::string& file, int flags);

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

// Holds the right to write, and undoes everything unless Commit is called.
class Transaction {
 public:
  explicit Transaction(const Database& database);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void Commit() { database_.Execute("COMMIT"); }

 private:
  const Database& database_;
};

}  // namespace inferlap::history
