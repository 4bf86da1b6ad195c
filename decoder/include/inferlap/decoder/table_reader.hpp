// What the readers of small profiles share. Such a profile is a table of layers, perhaps in a long
// log, and its reader keeps the records until the input ends. All times are in nanoseconds.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/decoder/bytes.hpp"
#include "inferlap/decoder/problems.hpp"

namespace inferlap::tables {

// The figures that a benchmark program prints about a series of times.
struct Statistics {
  std::optional<std::uint64_t> count;
  std::optional<double> mean;
  std::optional<double> min;
  std::optional<double> median;
  std::optional<double> p90;
  std::optional<double> p99;
  std::optional<double> max;
  std::optional<double> stddev;

  [[nodiscard]] bool HasTime() const { return mean || median; }
};

struct Phase {
  std::string name;
  double duration = 0;
};

// What a benchmark program reports about one of its runs, apart from the layers.
struct RunFacts {
  std::uint64_t offset = 0;
  std::string model;
  std::string release;
  std::vector<Phase> start_up;
  std::optional<double> first_inference;
  Statistics latency;
  std::map<std::string, std::string> settings;  // Such as "device".
};

// The base of each runtime's records.
struct Records {
  bool found = false;  // The input is this runtime's.
  // If it is not, this says what the input seems to be, in words that follow its name.
  std::string absence;
  std::vector<Diagnostic> problems;  // There is at most one of each kind.
};

// Fills the records that it was made with. Its functions throw only LimitError.
class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  virtual void Feed(Bytes chunk) = 0;
  virtual void Finish() = 0;
};

}  // namespace inferlap::tables
